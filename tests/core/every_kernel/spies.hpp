// Runs a schedule on tables that stand in for the real ones, and tell of each call of a pass.
#pragma once

#include <functional>

#include "core/every_kernel/cells.hpp"
#include "cpu/plan/schedule.hpp"

namespace pool::test {

class Spies {
 public:
  using Listener = std::function<void(const Slot&, const Area&)>;

  explicit Spies(const Routines& routines);
  Spies(const Spies&) = delete;
  Spies& operator=(const Spies&) = delete;

  // The listener is called in place of each pass.
  void run(const Problem& problem, Schedule schedule, const Buffers& buffers,
           const Listener& listener) const;

 private:
  PassTable tables_[pass_count] = {};
  Routines routines_;
};

}  // namespace pool::test
