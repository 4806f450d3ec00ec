// What the tool can do, on that many random layers.
#pragma once

#include <string>

#include "support/random.hpp"

namespace pool::tuning {

// Fits the prices whose names match a pattern to this CPU, and tells what each of them is worth.
void fit_prices(test::Random& random, int count, const std::string& only, bool writes);

// Times each strategy, kernel and variant off, wherever that changes the calls of kernels.
void time_switches(test::Random& random, int count);

// Draws problems of every kind, and prints the kinds that are slowest for the bytes they must move.
void hunt_cliffs(test::Random& random, int count);

}  // namespace pool::tuning
