// The kinds of call that PyTorch's own kernels do as fast as libpool.
#pragma once

#include "pool/pool.h"

namespace pool::torch {

bool is_left_for_speed(const pool_desc_t& desc, const pool_tensor_t& unpooled,
                       const pool_tensor_t& pooled);

}  // namespace pool::torch
