// The arithmetic of each post-op, in place on `count` floats. Nothing past them is touched.
#pragma once

#include "common/post_ops.hpp"
#include "cpu/kernels/general/vectors.hpp"

POOL_BEGIN_GENERAL_CODE

void apply_unary(const PostOp& post_op, float* values, int64_t count);

// Value i meets data[(phase + i) % period]. If that wraps around, `period` is at least a vector,
// and `data` goes on repeating for one vector past it.
struct RepeatingOperand {
  const float* data;
  int64_t period = INT64_MAX;
  int64_t phase = 0;
};

void apply_binary(Operation operation, float* values, const RepeatingOperand& operand,
                  int64_t count);

void apply_select(float* values, const float* operand, const float* condition, int64_t count);

POOL_END_GENERAL_CODE
