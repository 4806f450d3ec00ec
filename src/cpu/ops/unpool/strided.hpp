// Unpooling between layouts whose pixels lie at fixed strides, when no index leaves its own plane.
#pragma once

#include "cpu/ops/unpool/unpool.hpp"

namespace pool {

// For a valid unpooling whose input is not empty, and buffers that are apart. Returns false, having
// written nothing, if the layouts or the indices are of another kind.
bool try_strided_unpool(const Unpool& unpool, const Buffers& buffers, const Threads& threads);

}  // namespace pool
