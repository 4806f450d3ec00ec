#include "cpu/stages/divisors.hpp"

#include "common/arithmetic.hpp"

namespace pool {

using namespace dimension;

int64_t column_table_bytes(const Geometry& geometry, int64_t columns, int64_t entries) {
  return geometry.divisor_varies(width)
             ? saturating_multiply(columns, entries * int64_t{sizeof(float)})
             : 0;
}

ColumnDivisors column_divisors(const StageJob& job, Range columns, int64_t entries) {
  const Geometry& geometry = job.context.geometry;
  if (!geometry.divisor_varies(width, columns))
    return {.even_divisor = geometry.divisor_factor(width, columns.begin)};
  const Range even = intersection(geometry.even_outputs(width), columns);
  auto* const table = static_cast<float*>(job.context.table_at(job.scratch.column_table));
  const ColumnDivisors divisors = {
      .even = {even.begin - columns.begin, even.end - columns.begin},
      .even_divisor = geometry.even_factor(width),
      .entries = table,
      .entry_count = size_of(columns) * entries + scratch_margin / int64_t{sizeof(float)}};
  Box& known = job.context.divided_box;
  if (known[width] == columns && known[channel].end == entries) return divisors;
  known[width] = columns, known[channel].end = entries;
  std::fill_n(table, divisors.entry_count, static_cast<float>(divisors.even_divisor));
  for (const Range border : {Range{columns.begin, even.begin}, Range{even.end, columns.end}}) {
    for (int64_t column = border.begin; column < border.end; ++column) {
      const auto factor = static_cast<float>(geometry.divisor_factor(width, column));
      std::fill_n(table + (column - columns.begin) * entries, entries, factor);
    }
  }
  return divisors;
}

int64_t row_table_bytes(const Geometry& geometry, const Sizes& outputs) {
  if (!geometry.divisor_varies(depth) && !geometry.divisor_varies(height)) return 0;
  return saturating_multiply(saturating_multiply(outputs[depth], outputs[height]), sizeof(double));
}

const double* row_divisors(const StageJob& job, const Box& outputs) {
  const Geometry& geometry = job.context.geometry;
  auto* const table = static_cast<double*>(job.context.table_at(job.scratch.row_table));
  Box& known = job.context.divided_box;
  if (known[depth] == outputs[depth] && known[height] == outputs[height]) return table;
  known[depth] = outputs[depth], known[height] = outputs[height];
  double* entry = table;
  for (int64_t plane = outputs[depth].begin; plane < outputs[depth].end; ++plane) {
    const double factor = geometry.divisor_factor(depth, plane);
    for (int64_t row = outputs[height].begin; row < outputs[height].end; ++row)
      *entry++ = factor * geometry.divisor_factor(height, row);
  }
  return table;
}

}  // namespace pool
