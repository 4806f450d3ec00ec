#include "parser/random_layers.hpp"

#include <array>

namespace bench {
namespace {

bool is_plausible(const Shape& shape) {
  int64_t elements = (shape.channels + 15) / 16 * 16;
  int64_t taps = elements;
  for (const Axis& axis : shape.axes) {
    if (axis.kernel > axis.input) return false;
    elements *= axis.input;
    taps *= axis.output * axis.kernel;
  }
  return elements <= RandomLayers::max_elements && taps <= RandomLayers::max_taps;
}

}  // namespace

int64_t RandomLayers::uniform(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(bits_() % static_cast<uint64_t>(high - low + 1));
}

// Weighs a value by its reciprocal, without floating point, whose functions differ by platform.
int64_t RandomLayers::log_uniform(int64_t low, int64_t high) {
  while (true) {
    const int64_t value = uniform(low, high);
    if (uniform(1, value) <= low) return value;
  }
}

// Any window and stride may come, but those that networks favour come more often.
Axis RandomLayers::draw_window() {
  Axis axis;
  axis.kernel = one_in(3) ? uniform(2, 3) : log_uniform(2, 13);
  const std::array<int64_t, 4> strides = {1, 2, axis.kernel, uniform(1, axis.kernel)};
  axis.stride = strides[uniform(0, 3)];
  const bool overlaps = axis.stride < axis.kernel;
  if (overlaps && !one_in(3)) axis.padding = (axis.kernel - 1) / 2;
  return axis;
}

Shape RandomLayers::draw_shape(int spatial_rank, bool is_global) {
  Shape shape;
  shape.spatial_rank = spatial_rank;
  shape.channels = one_in(2) ? 8 * log_uniform(1, 128) : log_uniform(1, 1024);
  const bool sides_differ = one_in(2);
  const bool windows_differ = one_in(4);
  int64_t side = 0;
  Axis window;
  for (int index = 3 - spatial_rank; index < 3; ++index) {
    const bool is_first = index == 3 - spatial_rank;
    if (is_first || sides_differ) side = log_uniform(6, spatial_rank == 1 ? 4000 : 200);
    if (is_first || windows_differ) window = draw_window();
    Axis& axis = shape.axes[index];
    axis = is_global ? Axis{.kernel = side} : window;
    axis.input = side;
    axis.output = (side + 2 * axis.padding - axis.kernel) / axis.stride + 1;
  }
  return shape;
}

Layer RandomLayers::next() {
  // Drawn once, so that the bounds on size do not make 3D rarer or global windows commoner.
  constexpr std::array ranks = {1, 2, 2, 2, 3};
  const int spatial_rank = ranks[uniform(0, 4)];
  const bool is_global = one_in(8);
  const auto algorithm = static_cast<Algorithm>(uniform(0, 2));
  while (true) {
    const Shape shape = draw_shape(spatial_rank, is_global);
    if (is_plausible(shape)) return {shape, algorithm};
  }
}

}  // namespace bench
