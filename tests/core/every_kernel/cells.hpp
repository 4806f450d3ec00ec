// What must be compared with the reference. A cell is one compiled function, in one variant of its
// pass, at one class of length.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "cpu/kernels/interface/kernel.hpp"

namespace pool::test {

// In vectors: under one but not half, half, one, up to two, and four or more.
enum class Length : uint8_t { part, half, one, two, several };

// A place in the tables of an instruction set.
struct Slot {
  Pass pass;
  int reducer;
  Role role;
};

struct Cell {
  int function;
  int variant;
  Length length;

  auto operator<=>(const Cell&) const = default;
};

// The distinct functions in the tables, by number.
class Functions {
 public:
  explicit Functions(const Routines& routines);

  int count() const { return static_cast<int>(slots_.size()); }
  // Reducers that come out equal in a role share a function.
  const std::vector<Slot>& slots_of(int function) const { return slots_[function]; }
  int lanes_of(int function) const;

  // None if its pass has no variants listed.
  std::vector<Cell> cells_of(int function) const;
  std::optional<Cell> cell_of(const Slot& slot, const Area& area) const;

  std::string describe(int function) const;
  std::string describe(const Cell& cell) const;

 private:
  Reducer reducer_of(int function) const;

  const Routines& routines_;
  std::vector<std::vector<Slot>> slots_;
  int numbers_[pass_count][reducer_count][role_count] = {};
};

}  // namespace pool::test
