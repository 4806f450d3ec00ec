// What must be compared with the reference. A cell is one compiled function, in one variant of its
// kernel, at one class of length.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "core/every_kernel/variants.hpp"

namespace pool::test {

// A place in the tables of an instruction set.
struct Slot {
  const AnyKernel* kernel;
  int reducer;
  Role role;
};

struct Cell {
  const Variant* variant;
  Length length;

  auto operator<=>(const Cell&) const = default;
};

struct Function {
  // None if its kernel has no variants listed.
  std::vector<Cell> cells() const;
  std::optional<Cell> cell_of(const Operands& call) const;

  std::string describe() const;
  std::string describe(const Cell& cell) const;

  Isa isa;
  AnyKernelFunction address;
  std::vector<Slot> slots;  // reducers that come out equal in a role share a function
};

// The distinct functions in the tables.
std::vector<Function> functions_of(Isa isa);

}  // namespace pool::test
