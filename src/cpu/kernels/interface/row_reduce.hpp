// The kernels whose lanes lie along a window, which is one row.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// state[to] = reduce(element[from + i] for i < row_length), whose indices count from `index`.
//
// It writes states, never results.
struct RowReduceArguments : Sweep {
  int64_t row_length = 1;
};
POOL_DECLARE_KERNEL(row_reduce, RowReduceArguments);

// The same for a row of one element up to `longest_single_row` vectors, as in the global pooling of
// small planes. The innermost loop has four turns or more, whose states are contiguous.
POOL_DECLARE_KERNEL(single_row_reduce, RowReduceArguments);
inline constexpr int64_t longest_single_row = 64;

}  // namespace pool
