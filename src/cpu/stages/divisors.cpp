// Divisors, and the two methods whose work is to divide.
#include "cpu/stages/context.hpp"

namespace pool {
namespace {

using namespace dimension;

void set_row_divisors(Context& context, const Box& outputs, Area& area) {
  const Geometry& geometry = context.geometry;
  if (!geometry.divisor_varies(depth, outputs[depth]) &&
      !geometry.divisor_varies(height, outputs[height])) {
    area.divisor *= geometry.divisor_factor(depth, outputs[depth].begin) *
                    geometry.divisor_factor(height, outputs[height].begin);
    return;
  }
  auto* table = static_cast<double*>(context.table_at(context.scratch.row_divisors));
  area.row_divisors = table;
  area.row_count = size_of(outputs[depth]) * size_of(outputs[height]);
  Box& known = context.divided_box;
  if (known[depth] == outputs[depth] && known[height] == outputs[height]) return;
  known[depth] = outputs[depth], known[height] = outputs[height];
  for (int64_t plane = outputs[depth].begin; plane < outputs[depth].end; ++plane) {
    const double factor = geometry.divisor_factor(depth, plane);
    for (int64_t row = outputs[height].begin; row < outputs[height].end; ++row) {
      *table++ = factor * geometry.divisor_factor(height, row);
    }
  }
}

}  // namespace

double StageJob::divisor_without(AxisSet axes) const {
  const Geometry& geometry = context.geometry;
  if (!is_last() || context.schedule.pipeline.divides_first()) return 1;
  double divisor = geometry.constant_divisor;
  for (const int number : spatial) {
    const int64_t output = geometry.is_forward ? tile[number].begin : 0;
    if (!has(axes, number)) divisor *= geometry.divisor_factor(number, output);
  }
  return divisor;
}

void set_column_divisors(Context& context, const Box& outputs, int64_t packing, Area& area) {
  const Geometry& geometry = context.geometry;
  const Range columns = outputs[width];
  if (!geometry.divisor_varies(width, columns)) {
    area.line.even_divisor = geometry.divisor_factor(width, columns.begin);
    return;
  }
  const Range even = intersection(geometry.even_outputs(width), columns);
  auto* table = static_cast<float*>(context.table_at(context.scratch.column_divisors));
  area.line.even = {even.begin - columns.begin, even.end - columns.begin};
  area.line.even_divisor = geometry.even_factor(width);
  area.line.column_divisors = table;
  const Range entries = {0, packing > 1 ? size_of(outputs[channel]) : 1};
  Box& known = context.divided_box;
  if (known[width] == columns && known[channel] == entries) return;
  known[width] = columns, known[channel] = entries;
  const int64_t size = size_of(columns) * entries.end + scratch_margin / int64_t{sizeof(float)};
  std::fill_n(table, size, static_cast<float>(area.line.even_divisor));
  for (const Range border : {Range{columns.begin, even.begin}, Range{even.end, columns.end}}) {
    for (int64_t column = border.begin; column < border.end; ++column) {
      const auto factor = static_cast<float>(geometry.divisor_factor(width, column));
      std::fill_n(table + (column - columns.begin) * entries.end, entries.end, factor);
    }
  }
}

void run_pick(const StageJob& job) {
  Context& context = job.context;
  const Geometry& geometry = context.geometry;
  const bool divides = geometry.is_forward || job.step.method == Method::divide;
  Box outputs = job.to.box;
  if (job.step.pads) outputs[width] = job.from.box[width];
  if (volume_of(sizes_of(outputs)) == 0) return;
  Area area = job.blank_area();
  area.to += job.to.distance(width, outputs[width].begin);
  area.length = job.to.size(channel);
  Line& line = area.line;
  line.outputs = size_of(outputs[width]);
  line.stride = has(job.step.axes, width) ? geometry.axis(width).stride : 1;
  line.step = {1, job.from.strides[width] * line.stride, job.to.strides[width], 0};
  if (job.from.strides[width] == area.length && line.step.to == area.length) {
    const int64_t pixels = context.lowered.vector_lanes() / area.length;
    line.packing = line.stride > 1 ? pixels : area.length <= most_packed_channels ? 2 : 1;
  }
  if (divides) {
    area.divisor = geometry.constant_divisor;
    set_row_divisors(context, outputs, area);
    set_column_divisors(context, outputs, line.packing, area);
  }
  LoopNest nest;
  if (line.stride == 1 && line.column_divisors == nullptr && area.row_divisors == nullptr) {
    const Tap tap = {0, 0};
    area.taps = &tap;
    area.tap_count = 1;
    area.divisor *= line.even_divisor;
    nest.add(job.loop_over(channel));
    nest.add({line.outputs, line.step.from, line.step.to, 0});
    for (int number = height; number >= 0; --number) nest.add(job.loop_over(number));
    return run_listed_windows(context, Role::last, nest, area);
  }
  for (int number = height; number >= 0; --number) nest.add(job.loop_over(number));
  context.run(context.find(Pass::pick, Role::last), area, nest);
}

}  // namespace pool
