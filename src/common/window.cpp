#include "common/window.hpp"

#include <algorithm>
#include <cinttypes>

#include "common/arithmetic.hpp"

namespace pool {
namespace {

// The steps of a given length needed to cover a distance; 0 if that is not positive.
int64_t steps_to_cover(int64_t distance, int64_t step) {
  if (distance <= 0) return 0;
  return step == 1 ? distance : divide_up(distance, step);
}

// The parts, out of `to`, that part `position` out of `from` touches.
Range rescale(int64_t position, int64_t from, int64_t to) {
  const __int128_t start = __int128_t{position} * to;
  return {static_cast<int64_t>(start / from), static_cast<int64_t>((start + to + from - 1) / from)};
}

}  // namespace

int64_t Axis::span() const { return (kernel - 1) * dilation + 1; }

Window Axis::window(int64_t output_position) const {
  if (adaptive) {
    const Range range = rescale(output_position, output, input);
    return {range.begin, range.end - range.begin, 0, range.end - range.begin};
  }
  const int64_t start = output_position * stride - pad_before;
  const auto taps_before = [&](int64_t position) {
    return std::min(kernel, steps_to_cover(position - start, dilation));
  };
  const int64_t first_tap = taps_before(0);
  const int64_t count = taps_before(input) - first_tap;
  return {count == 0 ? 0 : start + first_tap * dilation, count, first_tap,
          taps_before(input + pad_after)};
}

Range Axis::outputs_covering(int64_t input_position) const {
  if (adaptive) return rescale(input_position, input, output);
  const int64_t position = input_position + pad_before;
  return {std::min(output, steps_to_cover(position - span() + 1, stride)),
          std::min(output, steps_to_cover(position + 1, stride))};
}

Range Axis::interior() const {
  const int64_t begin = std::min(output, steps_to_cover(pad_before, stride));
  return {begin,
          std::clamp(steps_to_cover(input + pad_before - span() + 1, stride), begin, output)};
}

void validate(const Axis& axis, const char* name) {
  POOL_REQUIRE(axis.input >= 0 && axis.output >= 0, "the %s is negative", name);
  POOL_REQUIRE(axis.kernel > 0, "the kernel's %s must be positive, not %" PRId64, name,
               axis.kernel);
  POOL_REQUIRE(axis.stride > 0, "the stride along the %s must be positive, not %" PRId64, name,
               axis.stride);
  POOL_REQUIRE(axis.dilation > 0, "the dilation along the %s is too small", name);
  POOL_REQUIRE(axis.pad_before >= 0, "the padding before the %s is negative: %" PRId64, name,
               axis.pad_before);
  POOL_REQUIRE(!axis.adaptive || (axis.kernel == 1 && axis.stride == 1 && axis.dilation == 1 &&
                                  axis.pad_before == 0 && axis.pad_after == 0),
               "an adaptive %s takes no kernel, stride, dilation or padding", name);
  POOL_REQUIRE(std::max(axis.stride, axis.dilation) <= max_extent,
               "the stride or dilation along the %s is too large: the limit is 2^62 - 1", name);
  const char* const what = "the padded input or the windows' reach";
  checked_add(checked_add(axis.input, axis.pad_before, what), axis.pad_after, what);
  const int64_t last_tap = checked_multiply(axis.kernel - 1, axis.dilation, what);
  const int64_t last_start =
      checked_multiply(std::max<int64_t>(axis.output - 1, 0), axis.stride, what);
  checked_add(last_start, last_tap + 1, what);
}

}  // namespace pool
