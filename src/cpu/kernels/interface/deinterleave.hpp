// The kernels for short strided windows on rows of single-channel pixels.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// result[to + o] = reduce(element[from + row.offset + p] for each row, and the positions p from
// `start + o * stride` to `kernel` further that lie in [0, inputs)) / (divisor * column's).
//
// The kernel is 2 or 3 at stride 2, 3 at 3, or 4 at 4. There is at least one row. Only the first
// and the last window are clipped, and the first by at most `kernel - stride`.
struct DeinterleaveArguments : Sweep {
  const Tap* rows = nullptr;
  int64_t row_count = 0;
  int64_t inputs = 0;
  int64_t outputs = 0;
  int64_t start = 0;
  int64_t kernel = 2;
  int64_t stride = 2;
  double divisor = 1;
  ColumnDivisors columns;
  int64_t prefetch_distance = 0;  // 0 for none

  template <class Visit>
  void for_each_list(const Visit& visit) {
    visit(rows, 0, row_count);
    visit(columns.entries, 0, columns.entry_count);
  }
};
POOL_DECLARE_KERNEL(deinterleave, DeinterleaveArguments);

// The same at stride 2 for as many rows as the kernel is wide, whose offsets stay in registers.
POOL_DECLARE_KERNEL(square_deinterleave, DeinterleaveArguments);

}  // namespace pool
