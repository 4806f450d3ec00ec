#pragma once

#include <cmath>
#include <deque>
#include <string>
#include <vector>

#include "library.hpp"
#include "parser/problem.hpp"
#include "primitive.hpp"

namespace bench {

// The library under test, then those that are only timed beside it.
using Libraries = std::deque<Library>;

struct RunOptions {
  bool check = false;
  bool time_execution = false;
  bool time_creation = false;
  double budget_seconds = 0;
  int threads = 1;
  std::vector<std::string> skipped_kernels;  // how the names of rivals not worth timing start
  KernelFilter kernel_filter;

  bool is_timed() const { return time_execution || time_creation; }
};

enum class Outcome { unchecked, passed, skipped, failed };

// Another library's part in a problem.
struct Rival {
  std::string kernel;  // empty where it refuses
  double time = NAN;
};

// Times are in seconds, and NaN where nothing was timed.
struct Result {
  Outcome outcome = Outcome::unchecked;
  std::string reason;
  std::string kernel;
  double time = NAN;
  double limit = NAN;
  std::vector<Rival> rivals;  // at least one, so that reports have their columns without --vs

  double share() const { return limit / time; }
  double ratio(const Rival& rival) const { return rival.time / time; }
  double share(const Rival& rival) const { return limit / rival.time; }
};

// Describes the first wrong element, or returns an empty string.
std::string run_and_check(const Problem& problem, const Execution& execution, Tensors& tensors);

size_t rival_count(const Libraries& libraries);

// Checks the first library, and times it beside the others.
Result run_problem(const Problem& problem, const Libraries& libraries, const RunOptions& options);

}  // namespace bench
