// Judges a trial's outcome. These return what is wrong, or nothing.
#pragma once

#include <string>

#include "core/bounds.hpp"

namespace pool::test {

std::string check_value(const Bounds& bounds, const TensorData& actual, const Dims& position);

// Values may differ from the expected ones within their bounds, and nothing else may.
std::string compare(const Trial& trial, const Outcome& actual, const Outcome& expected);

}  // namespace pool::test
