// Which inputs each output reads, straight from the definition.
#pragma once

#include <vector>

#include "common/problem.hpp"

namespace pool::test {

// An output reading a real input along one axis.
struct Tap {
  int64_t input;
  int64_t output;
  int64_t number;
};

std::vector<Tap> taps_of_output(const Axis& axis, int64_t output);
std::vector<Tap> taps_on_input(const Axis& axis, int64_t input);
// Taps on real elements or on declared padding.
int64_t padded_tap_count(const Axis& axis, int64_t output);

}  // namespace pool::test
