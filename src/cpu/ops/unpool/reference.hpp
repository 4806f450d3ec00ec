// The definition of unpooling, one element at a time.
#pragma once

#include "cpu/ops/unpool/unpool.hpp"

namespace pool {

// For a valid unpooling and buffers that are apart. Refuses an index outside the output before
// anything is written.
void unpool_by_definition(const Unpool& unpool, const Buffers& buffers);

}  // namespace pool
