// The kernels whose lanes lie along a window's rows.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// state[to] = reduce(element[from + row.offset + i] for each row, and i < row_length).
//
// It writes states, never results, and needs a row length of at least 1.
struct RowReduceArguments : Sweep {
  const Tap* rows = nullptr;
  int64_t row_count = 0;
  int64_t row_length = 1;

  template <class Visit>
  void for_each_list(const Visit& visit) {
    visit(rows, 0, row_count);
  }
};
POOL_DECLARE_KERNEL(row_reduce, RowReduceArguments);

// The same for one row of at most `longest_single_row` vectors, as in the global pooling of small
// planes. The innermost loop has four turns or more, whose states are contiguous.
POOL_DECLARE_KERNEL(single_row_reduce, RowReduceArguments);
inline constexpr int64_t longest_single_row = 64;

}  // namespace pool
