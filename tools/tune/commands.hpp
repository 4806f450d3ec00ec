// What the tool can do, on that many random layers.
#pragma once

#include "support/random.hpp"

namespace pool::tuning {

// Fits the prices of the cost model to this CPU, and tells what each of them is worth.
void fit_prices(test::Random& random, int count, bool writes);

// Times each strategy, kernel and variant off, wherever that changes the calls of kernels.
void time_switches(test::Random& random, int count);

}  // namespace pool::tuning
