// A problem bound to the kernel that will run it.
#pragma once

#include <optional>

#include "common/problem.hpp"
#include "cpu/kernel.hpp"
#include "cpu/run/recording.hpp"

namespace pool {

// Immutable, so any number of threads may execute one. Copying is cheap.
class Plan {
 public:
  // Validates the problem and takes the cheapest kernel of the effective instruction set.
  explicit Plan(Problem problem);

  // The same problem on a given kernel, if that takes it. With reference_kernel it always does.
  std::optional<Plan> with_kernel(const Kernel& kernel) const;

  // For a plan that will run many times, before it first does. Small ones then start sooner. The
  // recording must be blank, and outlive the plan and its copies.
  void record(Recording& recording);

  // Refuses null buffers of tensors that are not empty, and outputs that overlap another buffer,
  // before anything is written. `thread_limit` 0 means default_thread_count().
  void execute(const Buffers& buffers, int thread_limit = 0) const;

  const Problem& problem() const { return problem_; }
  const Kernel& kernel() const { return *kernel_; }
  const Schedule& schedule() const { return schedule_; }

 private:
  bool choose(std::span<const Kernel> candidates, bool explains);
  void take_reference();

  Problem problem_;
  const Kernel* kernel_ = nullptr;
  Schedule schedule_;
};

}  // namespace pool
