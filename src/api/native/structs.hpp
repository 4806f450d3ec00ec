// Reading and writing the caller's structs, which may come from another release's header.
#pragma once

#include "common/tensor.hpp"
#include "pool/pool.h"

namespace pool::native {

// These check the struct's size and its enum values. `name` is the argument's name in messages.
pool_desc_t read_desc(const pool_desc_t* desc);
pool_execution_t read_execution(const pool_execution_t* execution);
Tensor read_tensor(const pool_tensor_t* tensor, const char* name);  // of the caller's rank

// Describes a dense tensor like a valid `given`, with other sizes.
void write_tensor_like(const pool_tensor_t* given, std::span<const int64_t> sizes,
                       pool_tensor_t* result);

}  // namespace pool::native
