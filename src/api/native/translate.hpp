// From a pool_desc_t, already read, to what the core executes. Tensors have the caller's rank.
#pragma once

#include "api/native/structs.hpp"
#include "common/problem.hpp"
#include "cpu/ops/unpool/unpool.hpp"
#include "pool/pool.h"

namespace pool::native {

Dims infer_output_sizes(const pool_desc_t& desc, const Layout& input);

// For POOL_FORWARD and POOL_BACKWARD.
Problem to_problem(const pool_desc_t& desc, const Tensor& input, const Tensor& output);
// For POOL_UNPOOL.
Unpool to_unpool(const pool_desc_t& desc, const Tensor& input, const Tensor& output);

}  // namespace pool::native
