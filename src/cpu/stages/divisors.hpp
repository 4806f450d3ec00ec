// Tables of the divisors that differ from window to window.
#pragma once

#include "cpu/stages/context.hpp"

namespace pool {

// `entries` is how many each pixel gets: one, or one for each channel.
int64_t column_table_bytes(const Geometry& geometry, int64_t columns, int64_t entries);
ColumnDivisors column_divisors(const StageJob& job, Range columns, int64_t entries);

// The table of a box of outputs has an entry for each row of each plane.
int64_t row_table_bytes(const Geometry& geometry, const Sizes& outputs);
const double* row_divisors(const StageJob& job, const Box& outputs);

}  // namespace pool
