// How kernels cut long windows. A sum is never a chain of more than about a hundred additions,
// which keeps it within 1e-5 in f32, and a block's states fit in 12 KB of stack.
#pragma once

#include <cstdint>

namespace pool {

inline constexpr int64_t part_size = 32;  // vectors in one chain
inline constexpr int64_t most_parts = 64;

}  // namespace pool
