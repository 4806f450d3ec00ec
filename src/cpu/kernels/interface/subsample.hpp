// The kernels that turn states into results, one each, where pixels differ in their divisors or
// only some are kept.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// result[to + p * pixel.to + c] = state[from + p * pixel.from + c] / (divisor * row's * column's),
// for p < pixel.count and c < channels. Each turn of the loops is a row.
struct SubsampleArguments : Sweep {
  int64_t channels = 1;
  Loop pixel;
  double divisor = 1;
  // If not null, a further divisor for each row, used over and over.
  const double* row_divisors = nullptr;
  int64_t row_divisor_count = 0;
  ColumnDivisors columns;

  template <class Visit>
  void for_each_list(const Visit& visit) {
    visit(row_divisors, 0, row_divisor_count);
    visit(columns.entries, 0, columns.entry_count);
  }
};

// Lanes are channels.
POOL_DECLARE_KERNEL(subsample, SubsampleArguments);
// Lanes lie along the row, so the results' pixels must be dense. Where the states' are not, a
// vector holds two pixels or more, and `pixel.from / channels` vectors may be read past the end.
POOL_DECLARE_KERNEL(row_subsample, SubsampleArguments);

}  // namespace pool
