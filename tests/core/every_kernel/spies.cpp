#include "core/every_kernel/spies.hpp"

#include <array>
#include <utility>

namespace pool::test {
namespace {

constexpr int slots_in_a_pass = reducer_count * role_count;

// A pass is a plain function, with no room for a context.
const Spies::Listener* current_listener = nullptr;

Slot slot_of(int number) {
  return {static_cast<Pass>(number / slots_in_a_pass), number / role_count % reducer_count,
          static_cast<Role>(number % role_count)};
}

[[gnu::noinline]] void tell(const Area& area, int number) {
  (*current_listener)(slot_of(number), area);
}

template <int Number>
void spy(const Area& area) {
  tell(area, Number);
}

template <int... Number>
constexpr std::array<AreaFunction, sizeof...(Number)> spies_for(
    std::integer_sequence<int, Number...> /*numbers*/) {
  return {spy<Number>...};
}

constexpr auto all_spies =
    spies_for(std::make_integer_sequence<int, pass_count * slots_in_a_pass>());

}  // namespace

Spies::Spies(const Routines& routines) : routines_(routines) {
  for (int number = 0; number < std::ssize(all_spies); ++number) {
    const auto [pass, reducer, role] = slot_of(number);
    if (routines.find(pass, reducer, role) != nullptr)
      tables_[static_cast<int>(pass)][reducer][static_cast<int>(role)] = all_spies[number];
  }
  for (int pass = 0; pass < pass_count; ++pass) routines_.passes[pass] = &tables_[pass];
}

void Spies::run(const Problem& problem, Schedule schedule, const Buffers& buffers,
                const Listener& listener) const {
  schedule.task.routines = &routines_;
  current_listener = &listener;
  schedule.run(problem, schedule, buffers, 0, schedule.items);
  current_listener = nullptr;
}

}  // namespace pool::test
