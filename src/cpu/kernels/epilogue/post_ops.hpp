// The arithmetic of each post-op, in place on `count` floats. Nothing past them is touched.
#pragma once

#include "cpu/kernels/interface/epilogue.hpp"
#include "cpu/kernels/simd/vectors.hpp"

POOL_BEGIN_VECTOR_CODE

void apply_unary(const PostOp& post_op, float* values, int64_t count);

void apply_binary(Operation operation, float* values, const RepeatingOperand& operand,
                  int64_t count);

void apply_select(float* values, const float* operand, const float* condition, int64_t count);

POOL_END_VECTOR_CODE
