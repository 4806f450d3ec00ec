#include "core/taps.hpp"

#include <algorithm>

namespace pool::test {
namespace {

void add_if_tap(const Axis& axis, int64_t input, int64_t output, std::vector<Tap>& taps) {
  const int64_t distance = input - (output * axis.stride - axis.pad_before);
  if (distance >= 0 && distance % axis.dilation == 0 && distance / axis.dilation < axis.kernel) {
    taps.push_back({input, output, distance / axis.dilation});
  }
}

}  // namespace

std::vector<Tap> taps_of_output(const Axis& axis, int64_t output) {
  std::vector<Tap> taps;
  if (axis.adaptive) {
    for (int64_t input = output * axis.input / axis.output;
         input * axis.output < (output + 1) * axis.input; ++input) {
      taps.push_back({input, output, 0});
    }
    return taps;
  }
  const int64_t start = output * axis.stride - axis.pad_before;
  const int64_t end = std::min(axis.input, start + axis.kernel * axis.dilation);
  for (int64_t input = std::max<int64_t>(start, 0); input < end; ++input) {
    add_if_tap(axis, input, output, taps);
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
  const int64_t reach = input + axis.pad_before - axis.kernel * axis.dilation;
  const int64_t end = std::min(axis.output, (input + axis.pad_before) / axis.stride + 1);
  for (int64_t output = std::max<int64_t>(reach / axis.stride, 0); output < end; ++output) {
    add_if_tap(axis, input, output, taps);
  }
  return taps;
}

int64_t padded_tap_count(const Axis& axis, int64_t output) {
  if (axis.adaptive) return std::ssize(taps_of_output(axis, output));
  const int64_t last = axis.pad_before + axis.input + axis.pad_after - 1 - output * axis.stride;
  return last < 0 ? 0 : std::min(axis.kernel, last / axis.dilation + 1);
}

}  // namespace pool::test
