// The kernels for short windows on planes. Lanes lie along the row.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// result[to + o] = reduce(element[from + row.offset + p] for each row, and each p of the positions
// `start + o * stride` up to that plus `kernel` that lie in [0, inputs)) / (divisor * the
// column's).
//
// Both rows are contiguous, and no window is empty.
struct PolyphaseArguments : Sweep {
  const Tap* rows = nullptr;
  int64_t row_count = 0;
  int64_t inputs = 0;
  int64_t outputs = 0;
  int64_t start = 0;
  int64_t kernel = 2;
  int64_t stride = 2;
  double divisor = 1;
  ColumnDivisors columns;
  int64_t prefetch_distance = 0;  // only `deinterleave` prefetches

  template <class Visit>
  void for_each_list(const Visit& visit) {
    visit(rows, 0, row_count);
    visit(columns.entries, 0, columns.entry_count);
  }
};

// A window is no shorter than the stride, and holds whole periods for under half of the lanes.
POOL_DECLARE_KERNEL(polyphase, PolyphaseArguments);
inline constexpr int longest_polyphase_stride = 4;

// For windows of 2 or 3 at stride 2. Only the last window may pass the row's end, and the first
// starts no earlier than `stride - kernel`.
POOL_DECLARE_KERNEL(deinterleave, PolyphaseArguments);

}  // namespace pool
