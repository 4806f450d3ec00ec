#pragma once

#include <cmath>
#include <string>

#include "library.hpp"
#include "parser/problem.hpp"

namespace bench {

struct RunOptions {
  bool check = false;
  bool time_execution = false;
  bool time_creation = false;
  double budget_seconds = 0;
  int threads = 1;

  bool is_timed() const { return time_execution || time_creation; }
};

enum class Outcome { unchecked, passed, refused, failed };

// Times are in seconds, and NaN where nothing was timed.
struct Result {
  Outcome outcome = Outcome::unchecked;
  std::string reason;
  std::string kernel;
  std::string other_kernel;  // empty where the other library refuses
  double time = NAN;
  double other_time = NAN;
  double limit = NAN;

  double ratio() const { return other_time / time; }
  double share() const { return limit / time; }
  double other_share() const { return limit / other_time; }
};

// Checks `library` and times it beside `other`, which may be null.
Result run_problem(const Problem& problem, const Library& library, const Library* other,
                   const RunOptions& options);

}  // namespace bench
