// The kernel for overlapping windows that reads each position along one axis once.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// A period is one stride of the line. The earliest open window closes with the period's taps from
// `first` up to `tail`. All later windows take those up to `end`.
struct WalkPeriod {
  int8_t first;
  int8_t tail;
  int8_t end;
  int8_t divisor;  // the number of the closing window's, or -1 if none closes
};

// result[to + o * step.to + i] = reduce(element[from + p * step.from + tap.offset + i] for the taps
// of the periods p that window o holds) / its divisor, for i < length.
//
// The length fills a vector, or is 8 floats. With indices, taps come in their order.
struct WalkArguments : VectorSweep {
  int64_t open_windows = 1;  // from one period to the next; 1 to `most_open_windows`
  Loop step;                 // from one period to the next
  const Tap* taps = nullptr;
  // A line is `leading` edges, then `inner_count` periods like `inner`, then the other edges.
  WalkPeriod inner = {};
  int64_t inner_count = 0;
  const WalkPeriod* edges = nullptr;
  int64_t leading = 0;
  int64_t edge_count = 0;
  // Divisor n is `divisor * (n + 1)`.
  double divisor = 1;

  template <class Visit>
  void for_each_list(const Visit& visit) {
    visit(taps, 0, inner.end);
    visit(edges, 0, edge_count);
  }
};
POOL_DECLARE_KERNEL(walk, WalkArguments);

inline constexpr int most_open_windows = 4;
inline constexpr int longest_walked_window = 16;

// Inner periods whose taps stay in registers: those of squares of 2 to 5 at stride 1, of 3 and 4 at
// stride 2, and of their rows alone.
struct FixedPeriod {
  int open_windows, head_taps, tail_taps;

  constexpr bool operator==(const FixedPeriod&) const = default;
};
inline constexpr FixedPeriod fixed_periods[] = {{1, 1, 0}, {1, 2, 0}, {1, 4, 0}, {2, 3, 0},
                                                {3, 4, 0}, {4, 5, 0}, {1, 3, 3}, {1, 8, 0}};
// The same for those.
POOL_DECLARE_KERNEL(fixed_walk, WalkArguments);

// How many lines go side by side, so that all their states fit in registers.
[[gnu::always_inline]] constexpr int walked_lines(Isa isa, int64_t vectors_in_a_line) {
  const int registers = isa == Isa::avx2 ? 12 : 28;
  return 4 * vectors_in_a_line <= registers ? 4 : 2;
}

}  // namespace pool
