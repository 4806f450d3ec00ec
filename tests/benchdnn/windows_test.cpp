#include "windows.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace bench {
namespace {

// With one bit for each element, a sum tells exactly which elements went into it.
void expect_sums_over_taps(const Axis& axis) {
  std::vector<int64_t> inputs(axis.input), outputs(axis.output);
  std::vector<int64_t> gathered(axis.output), scattered(axis.input);
  for (int64_t input = 0; input < axis.input; ++input) inputs[input] = int64_t{1} << input;
  for (int64_t output = 0; output < axis.output; ++output) {
    outputs[output] = int64_t{1} << output;
    for (int64_t tap = 0; tap < axis.kernel; ++tap) {
      const int64_t input = output * axis.stride - axis.padding + tap * (axis.dilation + 1);
      if (input < 0 || input >= axis.input) continue;
      gathered[output] += inputs[input];
      scattered[input] += outputs[output];
    }
  }
  Shape shape;
  shape.axes[1] = axis;
  Windows<int64_t> windows(shape);
  windows.gather(inputs);
  windows.scatter(outputs);
  ASSERT_EQ(inputs, gathered);
  ASSERT_EQ(outputs, scattered);
}

TEST(Windows, HoldTheirTapsInEverySmallGeometry) {
  for (int number = 0; number < 11 * 3 * 6 * 4 * 3 * 8 && !HasFailure(); ++number) {
    int rest = number;
    const auto take = [&](int count) { return std::exchange(rest, rest / count) % count; };
    SCOPED_TRACE(number);
    expect_sums_over_taps({.input = 1 + take(11),
                           .output = 1 + 7 * take(3),
                           .kernel = 1 + take(6),
                           .stride = 1 + take(4),
                           .dilation = take(3),
                           .padding = take(8)});
  }
}

}  // namespace
}  // namespace bench
