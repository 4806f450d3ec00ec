// Memory descriptors derived from another, which address the same buffer.
#pragma once

#include "api/onednn/memory_desc.hpp"

namespace pool::onednn {

// Each validates all its arguments.
MemoryDesc submemory(const Generation& generation, const MemoryDesc& parent, const int64_t* sizes,
                     const int64_t* offsets);
MemoryDesc reshaped(const Generation& generation, const MemoryDesc& original, int rank,
                    const int64_t* sizes);
// Axis i becomes axis permutation[i].
MemoryDesc permuted(const Generation& generation, const MemoryDesc& original,
                    const int* permutation);

}  // namespace pool::onednn
