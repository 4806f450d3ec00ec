#include "core/every_kernel/cells.hpp"

#include <algorithm>

#include "cpu/lower/numerics.hpp"
#include "cpu/stages/table.hpp"

namespace pool::test {
namespace {

using enum Length;

std::optional<Length> class_of(int64_t length, int64_t lanes) {
  if (length < 1 || (length > 2 * lanes && length < 4 * lanes)) return std::nullopt;
  if (length < lanes) return 2 * length == lanes ? half : part;
  return length == lanes ? one : length <= 2 * lanes ? two : several;
}

template <class Enum>
std::string name_of(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<int>(value)];
}

Given given_to(const Function& function, Length length) {
  const Slot& slot = function.slots.front();
  const Reducer reducer = in_role(reducer_at(slot.reducer), slot.role);
  const int64_t lanes = vector_bytes_of(function.isa) / traits(reducer.work).bytes;
  return {reducer, static_cast<int>(lanes), length};
}

}  // namespace

std::vector<Function> functions_of(Isa isa) {
  std::vector<Function> functions;
  for (const AnyKernel* const kernel : all_kernels()) {
    for (int entry = 0; entry < reducer_count * role_count; ++entry) {
      const Slot slot = {kernel, entry / role_count, static_cast<Role>(entry % role_count)};
      const AnyKernelFunction address = kernel->find(isa, slot.reducer, slot.role);
      if (address == nullptr) continue;
      if (compares_halves(reducer_at(slot.reducer).fold) && !uses_half_arithmetic()) continue;
      const auto known = std::ranges::find(functions, address, &Function::address);
      if (known == functions.end()) {
        functions.push_back({isa, address, {slot}});
      } else {
        known->slots.push_back(slot);
      }
    }
  }
  return functions;
}

std::vector<Cell> Function::cells() const {
  std::vector<Cell> cells;
  for (const Variant& variant : all_variants()) {
    if (variant.kernel != slots.front().kernel) continue;
    for (const Length length : {part, half, one, two, several}) {
      const Given given = given_to(*this, length);
      // All that is under two lanes is half of them.
      if ((length != part || given.lanes > 2) && variant.can_be(given))
        cells.push_back({&variant, length});
    }
  }
  return cells;
}

std::optional<Cell> Function::cell_of(const Operands& call) const {
  const int lanes = given_to(*this, one).lanes;
  for (const Variant& variant : all_variants()) {
    if (variant.kernel != slots.front().kernel || !variant.takes(call)) continue;
    const std::optional<Length> length = class_of(variant.length_of(call), lanes);
    if (!length) break;
    if (variant.can_be(given_to(*this, *length))) return Cell{&variant, *length};
  }
  return std::nullopt;
}

std::string Function::describe() const {
  const Slot& slot = slots.front();
  const Reducer& reducer = reducer_at(slot.reducer);
  return std::string(isa_name(isa)) + ", " + slot.kernel->name + ", catalogue row " +
         std::to_string(slot.reducer) + " (" + traits(reducer.element).name + " in " +
         traits(reducer.work).name + " to " + traits(reducer.result).name + "), role " +
         name_of(slot.role, {"whole", "first", "middle", "last"});
}

std::string Function::describe(const Cell& cell) const {
  return describe() + ": " + cell.variant->name + ", on " +
         name_of(cell.length, {"part of a vector", "half a vector", "one vector",
                               "up to two vectors", "several vectors"});
}

}  // namespace pool::test
