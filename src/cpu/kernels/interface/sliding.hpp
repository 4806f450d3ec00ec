// The kernels for windows that slide along one axis at stride 1, and share work with their
// neighbours.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// result[to + o * line.step.to + i] =
//     reduce(element[from + p * line.step.from + i] for each position p of output o) / divisor
struct SlidingArguments : VectorSweep {
  Line line;
  double divisor = 1;
};

// For short windows. It needs a length of at least a vector, 3 taps and 4 outputs.
POOL_DECLARE_KERNEL(small_sliding, SlidingArguments);
// For long windows, at any length, but for sums of integers.
POOL_DECLARE_KERNEL(van_herk, SlidingArguments);
// For those.
POOL_DECLARE_KERNEL(running_sum, SlidingArguments);
// For a length of 1, steps of 1, and windows that are longer than a vector.
POOL_DECLARE_KERNEL(row_van_herk, SlidingArguments);

}  // namespace pool
