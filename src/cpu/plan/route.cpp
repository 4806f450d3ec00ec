#include "cpu/plan/route.hpp"

#include <cmath>

namespace pool {

// A round costs its radix and about three taps more, so a radix of 3 to 6 is the cheapest.
Doubling doubling_for(int64_t kernel) {
  if (kernel <= 9) return {};
  const int levels = kernel <= 36 ? 1 : kernel <= 180 ? 2 : 3;
  return {levels, std::lround(std::pow(static_cast<double>(kernel), 1.0 / (levels + 1)))};
}

// An f32 sum of 128 terms is within 1e-5. Streaming has a cost for each row, which long ones repay.
int64_t most_taps_to_list(const Task& task, int64_t taps_in_a_row) {
  const bool may_drift = task.reducer().fold == Fold::add && task.reducer().work == DataType::f32;
  return may_drift || taps_in_a_row >= 32 ? 128 : most_listed_taps;
}

SpreadPass spread_pass_for(const Task& task, int64_t lanes, bool starts_even,
                           bool has_dense_pixels) {
  const Axis& axis = task.geometry.axis(dimension::width);
  const int64_t vector = task.vector_lanes();
  const bool is_short = axis.stride <= 2 &&
                        (axis.kernel == 3 || (axis.kernel == 2 && axis.stride == 2 && starts_even));
  const bool fills_vectors =
      lanes >= vector || (vector == 16 && 2 * lanes >= vector && axis.stride > 1);
  if (is_short && fills_vectors) return {true, true, false};
  if (is_short && !fills_vectors && has_dense_pixels)
    return {true, true, lanes == 1 || axis.stride == 1};
  return {!task.has_codes() || task.geometry.most_taps() <= 1, false,
          has_dense_pixels && 2 * lanes <= vector && axis.stride <= longest_packed_stride};
}

int64_t reach_of(const Geometry& geometry, int64_t positions) {
  const Axis& axis = geometry.axis(dimension::width);
  return (positions - 1) * axis.stride + axis.span();
}

Sizes sizes_after(const Geometry& geometry, const Step& step, Sizes sizes, const Sizes& tile) {
  for (const int number : dimension::spatial) {
    if (has(step.axes, number)) sizes[number] = tile[number];
  }
  if (step.pads) sizes[dimension::width] = reach_of(geometry, tile[dimension::width]);
  return sizes;
}

}  // namespace pool
