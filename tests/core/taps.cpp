#include "core/taps.hpp"

namespace pool::test {

std::vector<Tap> taps_of_output(const Axis& axis, int64_t output) {
  std::vector<Tap> taps;
  if (axis.adaptive) {
    for (int64_t input = output * axis.input / axis.output;
         input * axis.output < (output + 1) * axis.input; ++input) {
      taps.push_back({input, output, 0});
    }
    return taps;
  }
  for (int64_t number = 0; number < axis.kernel; ++number) {
    const int64_t input = output * axis.stride - axis.pad_before + number * axis.dilation;
    if (input >= 0 && input < axis.input) taps.push_back({input, output, number});
  }
  return taps;
}

std::vector<Tap> taps_on_input(const Axis& axis, int64_t input) {
  std::vector<Tap> taps;
  if (axis.adaptive) {
    for (int64_t output = input * axis.output / axis.input;
         output * axis.input < (input + 1) * axis.output; ++output) {
      taps.push_back({input, output, 0});
    }
    return taps;
  }
  for (int64_t number = axis.kernel - 1; number >= 0; --number) {
    const int64_t start = input + axis.pad_before - number * axis.dilation;
    if (start >= 0 && start % axis.stride == 0 && start / axis.stride < axis.output) {
      taps.push_back({input, start / axis.stride, number});
    }
  }
  return taps;
}

int64_t padded_tap_count(const Axis& axis, int64_t output) {
  if (axis.adaptive) return std::ssize(taps_of_output(axis, output));
  int64_t count = 0;
  for (int64_t number = 0; number < axis.kernel; ++number) {
    const int64_t input = output * axis.stride - axis.pad_before + number * axis.dilation;
    if (input < axis.input + axis.pad_after) ++count;
  }
  return count;
}

}  // namespace pool::test
