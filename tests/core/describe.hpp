// Problems as text, for failure messages.
#pragma once

#include <string>

#include "common/problem.hpp"

namespace pool::test {

std::string describe(const Dims& values, int count);
std::string describe(DataType type, const Layout& layout);
std::string describe(const Problem& problem);
// With all its digits.
std::string describe(double value);

}  // namespace pool::test
