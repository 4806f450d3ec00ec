// A problem bound to the implementation that will run it.
#pragma once

#include <optional>

#include "common/problem.hpp"
#include "cpu/exec/replay.hpp"
#include "cpu/ops/reference.hpp"

namespace pool {

// Immutable, so any number of threads may execute one. Copying is cheap.
class Plan {
 public:
  // Validates the problem and takes the cheapest implementation of the effective instruction set.
  explicit Plan(Problem problem);

  // The same problem on a given one, if that takes it. With the reference it always does.
  std::optional<Plan> with_implementation(const Implementation& implementation) const;

  // For a plan that will run many times, before it first does. Small ones then start sooner. The
  // replay must be blank, and outlive the plan and its copies.
  void record(Replay& replay);

  // Refuses null buffers of tensors that are not empty, and outputs that overlap another buffer,
  // before anything is written.
  void execute(const Buffers& buffers, const Threads& threads = {}) const;

  // Refuses what execute() would, for callers who execute later.
  void check(const Buffers& buffers) const;

  // For callers who schedule the work themselves. Parts may run at once, in any order.
  int64_t part_count() const;
  void execute_part(const Buffers& buffers, int64_t part) const;

  const Problem& problem() const { return problem_; }
  const Implementation& implementation() const { return *implementation_; }
  const Schedule& schedule() const { return schedule_; }

  // The bytes from each tensor's first element to its last, counted from its base address.
  struct Reach {
    Range input, output, indices;
  };
  const Reach& reach() const { return reach_; }

 private:
  bool choose(std::span<const Implementation> candidates, bool explains);
  void take_reference();

  Problem problem_;
  Reach reach_;
  const Implementation* implementation_ = nullptr;
  Schedule schedule_;
};

}  // namespace pool
