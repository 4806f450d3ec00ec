#include "cpu/stages/stage.hpp"

#include <cmath>
#include <numeric>

#include "common/arithmetic.hpp"
#include "cpu/kernels/interface/catalogue.hpp"

namespace pool {

// A round costs its radix and about three taps more, so a radix of 3 to 6 is the cheapest.
Doubling doubling_for(int64_t kernel) {
  if (kernel <= 9) return {};
  const int levels = kernel <= 36 ? 1 : kernel <= 180 ? 2 : 3;
  return {levels, std::lround(std::pow(static_cast<double>(kernel), 1.0 / (levels + 1)))};
}

int64_t rows_doubled_at_once(const Doubling& doubling, const Sizes& padded) {
  constexpr int64_t elements = 2048;
  const int64_t row = saturating_multiply(padded[dimension::width], padded[dimension::channel]);
  const int64_t rows = std::max<int64_t>(elements / std::max<int64_t>(row, 1), 1);
  return doubling.levels > 0 && padded[dimension::height] > 8 * rows ? rows : 0;
}

int64_t most_taps_to_list(const Lowered& lowered, AxisSet axes, int64_t taps_in_a_row) {
  // Streaming has a cost for each row, which long ones repay.
  if (!sums_in_f32(lowered.reducer())) return taps_in_a_row >= 32 ? 128 : most_listed_taps;
  // A list is one chain of additions, which goes on in the steps for the other axes.
  int64_t additions = 0;
  for (const int number : dimension::spatial)
    additions += std::min<int64_t>(lowered.geometry.most_taps(number), 128);
  return axes == all_axes || additions <= most_chained_additions ? 128 : 32;
}

int64_t pixels_in_a_group(const Lowered& lowered) {
  const int64_t lanes = lowered.geometry.pixel_channels();
  const int64_t taps = lowered.geometry.most_taps(dimension::width);
  if (!lowered.geometry.is_forward || lanes == 1 || taps <= 128) return 1;
  const int bytes = traits(lowered.reducer().element).bytes;
  const int64_t vector = lowered.routines->vector_bytes / bytes;
  // Pixels that fill vectors well gain less, and only where every load straddles cache lines.
  const bool fills_well = 4 * lanes > 3 * vector || (bytes == 4 && lanes == 8);
  if (fills_well && (lowered.routines->vector_bytes < 64 || taps <= 1024)) return 1;
  // Where whole vectors would take too many pixels, a group ends in half of one.
  for (const int64_t filled : {vector, vector / 2}) {
    const int64_t group = filled / std::gcd(filled, lanes);
    if (group <= most_grouped_pixels && group * lanes <= most_grouped_elements &&
        taps >= shortest_row_in_groups * group && group * lanes >= vector)
      return group;
  }
  return 1;
}

SpreadPass spread_pass_for(const Lowered& lowered, int64_t lanes, bool starts_even,
                           bool has_dense_pixels) {
  const Axis& axis = lowered.geometry.axis(dimension::width);
  const int64_t vector = lowered.vector_lanes();
  const bool is_short =
      lowered.routines->find(Pass::spread_short, lowered.numerics.reducer, Role::whole) != nullptr &&
      axis.stride <= 2 &&
      (axis.kernel == 3 || (axis.kernel == 2 && axis.stride == 2 && starts_even));
  const bool fills_vectors =
      lanes >= vector || (vector == 16 && 2 * lanes >= vector && axis.stride > 1);
  if (is_short && fills_vectors) return {true, true, false};
  // A vector for each pixel is slower than packing four, which only the general pass can do at a
  // stride.
  const bool packs = lanes == 1 || axis.stride == 1;
  const bool is_general = !lowered.has_indices() || lowered.geometry.most_taps() <= 1;
  if (is_short && has_dense_pixels && (packs || !is_general || 4 * lanes > vector))
    return {true, true, packs};
  if (!lowered.has_indices() && is_main(lowered.reducer()) && axis.kernel <= 3 * axis.stride &&
      fills_whole_vectors(lowered, lanes) && 2 * vector % lanes == 0) {
    return {true, false, false, true};
  }
  return {is_general, false,
          has_dense_pixels && 2 * lanes <= vector && axis.stride <= longest_packed_stride};
}

// A sum gains until a fifth of the pairs' lanes repeat others. An extremum has less work to save,
// and loses it once pairs straddle cache lines.
bool takes_wide_stencil(const Lowered& lowered) {
  const int64_t lanes = lowered.geometry.pixel_channels();
  const int64_t pair = 2 * lowered.vector_lanes();
  const int64_t most_repeated = lowered.reducer().fold == Fold::add ? lanes / 4 : 0;
  return lowered.geometry.axis(dimension::width).kernel == 3 && !lowered.has_indices() && lanes >= pair &&
         round_up(lanes, pair) - lanes <= most_repeated;
}

bool fills_whole_vectors(const Lowered& lowered, int64_t lanes) {
  return lanes >= lowered.vector_lanes() || (lanes == 8 && lowered.vector_lanes() == 16);
}

int64_t scattered_channels(const Geometry& geometry) {
  const int64_t slowdown = geometry.source_axes[0] >= 0 ? 8 : 4;
  return slowdown * geometry.channels <= geometry.pixel_channels() ? geometry.channels : geometry.pixel_channels();
}

int64_t reach_of(const Geometry& geometry, int64_t positions) {
  const Axis& axis = geometry.axis(dimension::width);
  return (positions - 1) * axis.stride + axis.span();
}

Sizes sizes_after(const Geometry& geometry, const Stage& step, Sizes sizes, const Sizes& tile) {
  for (const int number : dimension::spatial) {
    if (has(step.axes, number)) sizes[number] = tile[number];
  }
  if (step.pads) sizes[dimension::width] = reach_of(geometry, tile[dimension::width]);
  return sizes;
}

}  // namespace pool
