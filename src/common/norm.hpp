// The definition of Lp and root mean square.
#pragma once

#include "common/problem.hpp"

namespace pool {

// One output of Lp or root mean square, in steps of the source's scale. No power overflows or
// vanishes on the way.
double norm_by_definition(const Problem& problem, const void* data, const Dims& output);

}  // namespace pool
