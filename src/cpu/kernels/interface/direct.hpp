// The kernels that reduce each result straight from its taps.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// result[to + i] = reduce(element[from + tap.offset + i] for each tap) / divisor, for i < length.
//
// A gradient's kernel takes an element only if its index is `index + tap.index`. Otherwise the
// innermost loop does not move the index.
struct DirectArguments : VectorSweep {
  const Tap* taps = nullptr;
  int64_t tap_count = 0;
  double divisor = 1;
  int64_t prefetch_distance = 0;  // 0 for none

  template <class Visit>
  void for_each_list(const Visit& visit) {
    visit(taps, 0, tap_count);
  }
};
POOL_DECLARE_KERNEL(direct, DirectArguments);

// The same, with the taps' offsets in registers. It needs a length of at least a vector and a count
// that `are_few`, and does not prefetch.
POOL_DECLARE_KERNEL(few_taps, DirectArguments);
[[gnu::always_inline]] constexpr bool are_few(int64_t taps) {
  return (taps >= 1 && taps <= 5) || taps == 8 || taps == 9;
}

// The same for any number of taps, which are the turns of three loops. The innermost comes first,
// and has more than one turn.
struct LargeWindowArguments : VectorSweep {
  Loop window[3];
  double divisor = 1;
  bool prefetches = false;
};
POOL_DECLARE_KERNEL(large_window, LargeWindowArguments);

}  // namespace pool
