// Sums up the results of a run.
#pragma once

#include <string>
#include <vector>

#include "run.hpp"

namespace bench {

struct Row {
  const Problem* problem;
  Result result;
};

// A dash for NaN.
std::string figure(double value, int decimals = 2);

// A line for each kind of problem, and one for all. Prints nothing if nothing was timed.
void print_means(const std::vector<Row>& rows, size_t rival, const std::string& rival_name,
                 size_t kind_width);

// For the problems that came from logs: the time of all their calls, as logged and as replayed.
void print_replay(const std::vector<Row>& rows, size_t rival, const std::string& rival_name);

// How many problems were skipped for each reason.
void print_skipped(const std::vector<Row>& rows);

// The worst few losses, in a form that runs them again.
void print_slowest(const std::vector<Row>& rows, size_t rival);

}  // namespace bench
