// The kernel for adaptive windows along a row of narrow pixels.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// state[to + o * channels + c] = reduce(state[from + p * channels + c] for p from
// floor((remainder + o * inputs) / outputs) up to ceil((remainder + (o + 1) * inputs) / outputs)),
// for o < count.
//
// A pixel is half a vector at most. Both rows are in scratch, and are done in the order of memory.
struct AdaptiveRowArguments : Sweep {
  int64_t channels = 1;
  int64_t count = 0;
  int64_t inputs = 1;  // these two of the whole axis
  int64_t outputs = 1;
  int64_t remainder = 0;  // below `outputs`
};
POOL_DECLARE_KERNEL(adaptive_row, AdaptiveRowArguments);

}  // namespace pool
