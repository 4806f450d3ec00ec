// Shapes at the limits of the tuned kernels' rules, which evenly drawn sizes seldom reach.
#pragma once

#include "core/random_problem.hpp"

namespace pool::test {

Shape edge_shape(Random& random);

}  // namespace pool::test
