#include "cpu/stages/context.hpp"

namespace pool {

void StageJob::set_operands(Sweep& sweep) const {
  sweep.from_values = from.values;
  sweep.from_indices = from.indices;
  sweep.to_values = to.values;
  sweep.to_indices = to.indices;
  sweep.readable = from.readable;
  sweep.constants = context.constants;
  sweep.writes_results = !writes_states(role);
  sweep.has_byte_indices = sweep.writes_results && context.lowered.index_type == DataType::u8;
  sweep.from = from.first;
  sweep.to = to.first;
}

double StageJob::divisor_without(AxisSet axes) const {
  const Geometry& geometry = context.geometry;
  if (writes_states(role) || context.pipeline.divides_first) return 1;
  double divisor = geometry.constant_divisor;
  for (const int number : dimension::spatial) {
    const int64_t output = geometry.is_forward ? tile[number].begin : 0;
    if (!has(axes, number)) divisor *= geometry.divisor_factor(number, output);
  }
  return divisor;
}

Line StageJob::line_along(int number) const {
  const Geometry& geometry = context.geometry;
  return {.inputs = from.size(number),
          .outputs = to.size(number),
          .start = geometry.first_tap_of(number, tile[number].begin) - from.box[number].begin,
          .kernel = geometry.axis(number).kernel,
          .step = {1, from.strides[number], to.strides[number], geometry.index_step(number)}};
}

}  // namespace pool
