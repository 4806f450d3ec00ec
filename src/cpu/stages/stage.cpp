#include "cpu/stages/stage.hpp"

namespace pool {

bool is_offered(const Lowered& lowered, const AnyKernel& kernel, Role role) {
  const Numerics& numerics = lowered.numerics;
  // Means that overflowed are mended by `direct` alone.
  const int scaled = lowered.takes_roots() ? numerics.scaled_reducer : -1;
  return std::ranges::all_of(
      std::array{numerics.reducer, numerics.nan_reducer, scaled},
      [&](int reducer) { return reducer < 0 || kernel.is_offered(lowered.isa, reducer, role); });
}

bool is_stencil(const Geometry& geometry) {
  const Axis& rows = geometry.axis(dimension::height);
  const Axis& columns = geometry.axis(dimension::width);
  return has_unit_steps(rows) && has_unit_steps(columns) && rows.kernel == columns.kernel &&
         (rows.kernel == 3 || rows.kernel == 5);
}

AxisSet uneven_axes(const Geometry& geometry) {
  AxisSet axes = 0;
  for (const int number : dimension::spatial) {
    if (geometry.divisor_varies(number)) axes |= only(number);
  }
  return axes;
}

int64_t padded_width(const Geometry& geometry, int64_t outputs) {
  const Axis& axis = geometry.axis(dimension::width);
  return (outputs - 1) * axis.stride + axis.span();
}

Sizes sizes_after(const Geometry& geometry, const Stage& stage, Sizes sizes, const Sizes& tile) {
  for (const int number : dimension::spatial) {
    if (has(stage.axes, number)) sizes[number] = tile[number];
  }
  if (stage.pads) sizes[dimension::width] = padded_width(geometry, tile[dimension::width]);
  return sizes;
}

}  // namespace pool
