// Draws small problems that are likely to reach one slot of the tables at one length.
#pragma once

#include <optional>
#include <vector>

#include "core/every_kernel/cells.hpp"
#include "cpu/plan/schedule.hpp"
#include "support/random.hpp"

namespace pool::test {

struct AimedProblem {
  Problem problem;
  Schedule schedule;
  bool needs_second_attempt = false;  // on the reducer for NaN, to reach its kernel
};

class Aimer {
 public:
  Aimer(Isa isa, Random& random);

  // Nothing if the draw is refused, or takes another reducer.
  std::optional<AimedProblem> draw(const Slot& slot, const Cell& cell, Random& random) const;

 private:
  Isa isa_;
  // For each reducer, problems that take it. Their shapes are to be replaced.
  std::vector<Problem> examples_[reducer_count];
};

}  // namespace pool::test
