#include "cpu/stages/stage.hpp"

namespace pool {

bool is_offered(const Lowered& lowered, const AnyKernel& kernel, Role role) {
  const Numerics& numerics = lowered.numerics;
  return kernel.is_offered(lowered.isa, numerics.reducer, role) &&
         (numerics.nan_reducer < 0 || kernel.is_offered(lowered.isa, numerics.nan_reducer, role));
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
