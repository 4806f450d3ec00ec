// The kernels for gradients where each written position lies in one window.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// result[to + r * pixel_step + c] = gradient[from + c] / divisor, for r < repeats and c < channels.
// Of a maximum, it is the gradient where its index is `index + r`, and else 0.
struct BroadcastArguments : Sweep {
  int64_t channels = 1;
  int64_t repeats = 2;
  int64_t pixel_step = 1;
  double divisor = 1;
};

// For pixels of at least a vector, or of 8 floats.
POOL_DECLARE_KERNEL(broadcast, BroadcastArguments);
// For pixels of one vector or two, which stay in registers.
POOL_DECLARE_KERNEL(held_broadcast, BroadcastArguments);
// For a mean's dense pixels of at most half a vector, which together fill one.
POOL_DECLARE_KERNEL(row_broadcast, BroadcastArguments);

}  // namespace pool
