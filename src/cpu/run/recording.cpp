#include "cpu/run/recording.hpp"

#include <memory>
#include <utility>

#include "cpu/run/tiles.hpp"
#include "cpu/threading.hpp"

namespace pool {
namespace {

constexpr int64_t most_scratch_bytes = 8 << 10;
// A recorded scatter decodes its indices one by one, which loses a nanosecond on each.
constexpr int64_t most_scattered = 400;

// While recording, an address is a buffer's number in its top byte, and an offset from it.
enum Base : uintptr_t { nothing, input, output, indices, scratch };
constexpr int base_shift = 56;

void* stand_in(Base base) { return reinterpret_cast<void*>(base << base_shift); }

template <class Pointer>
void relocate(Pointer& pointer, const std::array<uintptr_t, 5>& shifts) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const uintptr_t base = (address + (uintptr_t{1} << (base_shift - 1))) >> base_shift;
  pointer = reinterpret_cast<Pointer>(address + shifts[base]);
}

}  // namespace

void Recording::take_over(const Problem& problem, Schedule& schedule) {
  const Task& task = schedule.task;
  const int64_t farthest =
      std::max({problem.source.layout.offset, problem.destination.layout.offset,
                problem.indices.layout.offset});
  if (schedule.run != run_tiles || schedule.items != 1 || schedule.cost > cost_per_thread ||
      farthest >> 48 != 0 || schedule.tiling.scratch.bytes > most_scratch_bytes ||
      schedule.tiling.has_pieces || stages_input(task, schedule.route) || stages_output(task) ||
      (schedule.route.uses(Method::scatter) && volume_of(task.geometry.outputs) > most_scattered) ||
      task.recipe.nan_reducer >= 0) {
    return;
  }
  used_ = schedule.tiling.scratch.bytes;
  record_tile(problem, schedule, {stand_in(input), stand_in(output), stand_in(indices)},
              stand_in(scratch), storage_, *this);
  if (used_ > sizeof(storage_)) return;
  schedule.recording = this;
  schedule.run = replay;
}

// Null if there is no room.
template <class T>
T* Recording::keep(const T* first, int64_t count) {
  const size_t start = std::exchange(used_, used_ + count * sizeof(T));
  if (used_ > sizeof(storage_)) return nullptr;
  T* const kept = reinterpret_cast<T*>(storage_ + start);
  std::uninitialized_copy_n(first, count, kept);
  return kept;
}

void Recording::append(const Call& call) {
  if (Call* const kept = keep(&call, 1)) *std::exchange(last_, &kept->next) = kept;
}

void Recording::add(AreaFunction pass, const Area& area) {
  Area copy = area;
  if (area.constants != nullptr) copy.constants = keep(area.constants, 1);
  copy.taps = keep(area.taps, area.tap_count);
  if (area.spread_rows != nullptr) {
    const SpreadRow& last = area.spread_rows[area.row_count - 1];
    copy.spread_rows = keep(area.spread_rows, area.row_count);
    copy.shares = keep(area.shares, last.first + last.count);
  }
  append({pass, keep(&copy, 1), nullptr, nullptr});
}

void Recording::add(const Scattering& scattering) {
  append({nullptr, nullptr, keep(&scattering, 1), nullptr});
}

void Recording::replay(const Problem& /*problem*/, const Schedule& schedule, const Buffers& buffers,
                       int64_t /*begin*/, int64_t /*end*/) {
  alignas(64) std::byte memory[most_scratch_bytes];
  const auto shift = [](const void* address, Base base) {
    return reinterpret_cast<uintptr_t>(address) - (base << base_shift);
  };
  const std::array<uintptr_t, 5> shifts = {0, shift(buffers.input, input),
                                           shift(buffers.output, output),
                                           shift(buffers.indices, indices), shift(memory, scratch)};
  for (const Call* call = schedule.recording->first_; call != nullptr; call = call->next) {
    if (call->pass == nullptr) {
      call->scattering->run({buffers.input, buffers.indices, buffers.output});
      continue;
    }
    Area area = *call->area;
    relocate(area.from_values, shifts);
    relocate(area.from_codes, shifts);
    relocate(area.to_values, shifts);
    relocate(area.to_codes, shifts);
    call->pass(area);
  }
}

}  // namespace pool
