// The kernels that write whole rows of a gradient, in order, from the rows that share in each.
#pragma once

#include <cstddef>

#include "cpu/kernels/interface/kernel.hpp"
#include "cpu/kernels/interface/polyphase.hpp"

namespace pool {

// A row of gradients that has a share in a written row, and the index of its windows' first column.
struct RowShare {
  int64_t offset;
  double weight;
  float short_weight;  // the same
  int32_t index;
};

struct GatherRow {
  int64_t to;
  int64_t lowest;  // of its shares' offsets
  int64_t highest;
  int32_t first;  // of its shares
  int32_t count;
};

// The windows along a row. Written position p lies in window w as its tap
// `first_position + p - w * stride`, if that is in [0, kernel).
struct GatherLine {
  int64_t windows = 0;
  int64_t positions = 0;
  int64_t first_position = 0;
  int64_t kernel = 1;
  int64_t stride = 1;
  Loop step;  // from one window to the next, and from one position to the next

  // The first position's place in its period, and the last window that starts by then.
  [[gnu::always_inline]] int64_t first_phase() const {
    return (first_position % stride + stride) % stride;
  }
  [[gnu::always_inline]] int64_t first_window() const {
    return (first_position - first_phase()) / stride;
  }
};

// result[to + row.to + p * step.to + c] = sum(gradient[from + share.offset + w * step.from + c] *
// weight for each share of the row, and each window w that holds p), for each row.
//
// A mean's weight is the share's times the column's. A maximum's is 1 where the gradient's index is
// the share's plus the tap, and else 0. The padding at each end is shorter than a window.
struct GatherArguments : Sweep {
  int64_t channels = 1;
  GatherLine line;
  const GatherRow* rows = nullptr;
  int64_t row_count = 0;
  const RowShare* shares = nullptr;
  Range even = {0, INT64_MAX};  // windows whose column weight is 1
  // Null if all are even. Else in the working type, with a margin at each end: one for each
  // gradient if lanes lie along the row, or one for each window.
  const std::byte* column_weights = nullptr;
  int64_t column_weight_bytes = 0;

  template <class Visit>
  void for_each_list(const Visit& visit) {
    visit(shares, 0, rows[row_count - 1].first + rows[row_count - 1].count);
    visit(rows, 0, row_count);
    visit(column_weights, -scratch_margin, column_weight_bytes + scratch_margin);
  }
};

// Lanes are channels. A maximum's windows must not overlap.
POOL_DECLARE_KERNEL(gather, GatherArguments);
// For windows that overlap, on pixels that fill a vector or are 8 floats. A maximum's window is 7
// wide at most, and a mean's position lies in as many windows of a row.
POOL_DECLARE_KERNEL(walk_gather, GatherArguments);
inline constexpr int most_walked_sums = 7;
// For planes, at a stride of 4 and of one more than the lanes at most. Windows overlap, by up to
// half a vector of periods. A maximum's are 5 wide at most.
POOL_DECLARE_KERNEL(polyphase_gather, GatherArguments);
inline constexpr int longest_matched_window = 5;
// Lanes lie along the row, whose pixels are dense and at most half a vector. A maximum's windows
// must not overlap.
POOL_DECLARE_KERNEL(row_gather, GatherArguments);
inline constexpr int64_t longest_row_gather_stride = 32;

// For windows of 3 at stride 1 or 2, and of 2 at stride 2 from an even first position. Lanes are
// channels. A pixel that fills no vector is dense, or 8 floats at stride 2.
POOL_DECLARE_KERNEL(short_gather, GatherArguments);
// The same with lanes along the row, whose pixels are dense, and single at stride 2.
POOL_DECLARE_KERNEL(short_row_gather, GatherArguments);

}  // namespace pool
