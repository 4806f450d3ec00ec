// What the tool can do, on that many random layers.
#pragma once

#include <string>

#include "support/random.hpp"

namespace pool::tuning {

struct FitOptions {
  std::string only = ".";  // a pattern for the names of the prices that may change
  bool writes = false;
  bool traces = false;  // these two for scripts/model-arm.sh
  std::string cycles_path;
};

// Fits prices to this CPU, and tells what each of them is worth.
void fit_prices(test::Random& random, int count, const FitOptions& options);

// Times each strategy, kernel and variant off, wherever that changes the calls of kernels.
void time_switches(test::Random& random, int count);

// Draws problems of every kind, and prints the kinds that are slowest for the bytes they must move.
void hunt_cliffs(test::Random& random, int count);

}  // namespace pool::tuning
