// Each thread's recent plans, run on PyTorch's threads.
#pragma once

#include "pool/pool.h"

namespace pool::torch {

// Null if the library refuses the problem, or has no vector loop for it. The plan lasts until this
// thread asks for another.
const pool_plan_t* find_plan(const pool_desc_t& desc, const pool_tensor_t& input,
                             const pool_tensor_t& output);

// False if nothing was written.
bool run_plan(const pool_plan_t* plan, const void* input, void* output, void* indices);

}  // namespace pool::torch
