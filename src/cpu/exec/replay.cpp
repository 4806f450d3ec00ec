#include "cpu/exec/replay.hpp"

#include <cstring>
#include <utility>

#include "cpu/base/float_environment.hpp"

#include "cpu/exec/tiles.hpp"
#include "cpu/stages/table.hpp"

namespace pool {
namespace {

using namespace dimension;

// Each page of a frame is touched on entry, which a small job would notice.
constexpr int64_t small_scratch_bytes = 8 << 10;

// While recording, an address is a buffer's number in its top byte, and an offset from it.
enum Base : uintptr_t { nothing, input, output, indices, scratch };
constexpr int base_shift = 56;

void* stand_in(Base base) { return reinterpret_cast<void*>(base << base_shift); }

uintptr_t base_of(const void* pointer) {
  return (reinterpret_cast<uintptr_t>(pointer) + (uintptr_t{1} << (base_shift - 1))) >> base_shift;
}

template <class Pointer>
void relocate(Pointer& pointer, const std::array<uintptr_t, 5>& shifts) {
  pointer =
      reinterpret_cast<Pointer>(reinterpret_cast<uintptr_t>(pointer) + shifts[base_of(pointer)]);
}

bool can_record(const Problem& problem, const Schedule& schedule) {
  const Lowered& lowered = schedule.lowered;
  const Tiling& tiling = schedule.tiling;
  if (schedule.run != run_tiles || schedule.window_blocks > 1 || tiling.has_pieces ||
      tiling.scratch.bytes > scratch_bytes || packs_input(lowered, schedule.pipeline) ||
      packs_output(lowered) ||
      (lowered.numerics.nan_reducer >= 0 && !can_notice_nan(lowered.isa))) {
    return false;
  }
  for (const Tensor* tensor : {&problem.source, &problem.destination, &problem.indices}) {
    if ((tensor->layout.offset + tensor->layout.extent()) >> 48 != 0) return false;
  }
  // Long gaps move what may be read from tile to tile.
  if (replay_switch.is_off || (schedule.items > 1 && lowered.input.first_gapless != 0))
    return false;
  return std::ranges::all_of(schedule.pipeline.stages(), [&](const Stage& stage) {
    return stage.algorithm->can_replay(lowered, schedule.items);
  });
}

}  // namespace

void Replay::take_over(const Problem& problem, Schedule& schedule) {
  if (!can_record(problem, schedule)) return;
  const Tiling& tiling = schedule.tiling;
  const Sizes& whole = schedule.lowered.geometry.written();
  const Layout& layout = problem.output().layout;
  parts_ = schedule.items / (tiling.counts[batch] * tiling.counts[image]);
  if (parts_ > most_kinds / 4) return;
  for (const int number : {batch, image}) {
    const bool pads_channels = number == image && layout.padded_sizes[1] > layout.sizes[1];
    has_odd_last_[number] =
        tiling.counts[number] > 1 && (whole[number] % tiling.tile[number] != 0 || pads_channels);
  }

  constants_ = store(&schedule.lowered.numerics.constants, sizeof(Constants));
  alignas(64) std::byte tables[scratch_bytes];
  for (int64_t kind = 0; kind < 4 * parts_; ++kind) {
    const bool is_last[2] = {(kind & 2) != 0, (kind & 1) != 0};
    if ((is_last[batch] && !has_odd_last_[batch]) || (is_last[image] && !has_odd_last_[image]))
      continue;
    const auto place = [&](int number) { return is_last[number] ? tiling.counts[number] - 1 : 0; };
    const int64_t item = (place(batch) * tiling.counts[image] + place(image)) * parts_ + kind / 4;

    *(last_ = &first_calls_[kind]) = nullptr;
    record_tile(problem, schedule, {stand_in(input), stand_in(output), stand_in(indices)}, item,
                stand_in(scratch), tables, *this);
  }
  if (used_ > sizeof(storage_)) return;
  schedule.replay = this;
  schedule.run = tiling.scratch.bytes <= small_scratch_bytes ? replay<small_scratch_bytes>
                                                             : replay<scratch_bytes>;
}

template <class T>
T* Replay::store(const T* data, size_t bytes) {
  const size_t start = std::exchange(used_, used_ + round_up(bytes, alignof(Call)));
  return used_ > sizeof(storage_) ? nullptr
                                  : static_cast<T*>(std::memcpy(storage_ + start, data, bytes));
}

// A list that does not fit stays where it is, and the replay is given up.
const void* Replay::keep(const void* list, size_t bytes) {
  const void* const kept = store(list, bytes);
  return kept != nullptr ? kept : list;
}

void Replay::add(AnyKernelFunction kernel, const Operands& arguments, size_t bytes) {
  Operands* const kept = store(&arguments, bytes);
  const Call call = {kernel, kept, bytes, nullptr};
  Call* const next = store(&call, sizeof(Call));
  if (next == nullptr) return;
  // Clearing has constants of its own, which are static.
  if (arguments.from_values != nullptr) kept->constants = constants_;
  *std::exchange(last_, &next->next) = next;
}

void Replay::replay_tile(const Schedule& schedule, const Buffers& buffers, int64_t item,
                         void* memory) const {
  const Lowered& lowered = schedule.lowered;
  const Tiling& tiling = schedule.tiling;
  // How far the tile lies from the one that was recorded for its kind.
  int64_t kind = 0, read = 0, written = 0;
  if (item > 0) {
    kind = item % parts_ * 4, item /= parts_;
    for (const int number : {image, batch}) {
      const int64_t place = item % tiling.counts[number];
      item /= tiling.counts[number];
      if (has_odd_last_[number] && place == tiling.counts[number] - 1) {
        kind += number == batch ? 2 : 1;
      } else {
        read += place * tiling.tile[number] * lowered.input.strides[number];
        written += place * tiling.tile[number] * lowered.output.strides[number];
      }
    }
  }
  const auto shift = [](const void* address, int64_t elements, DataType type, Base base) {
    return reinterpret_cast<uintptr_t>(address) + elements * traits(type).bytes -
           (base << base_shift);
  };
  const std::array<uintptr_t, 5> shifts = {
      0, shift(buffers.input, read, lowered.input_type, input),
      shift(buffers.output, written, lowered.output_type, output),
      shift(buffers.indices, lowered.geometry.is_forward ? written : read, lowered.index_type,
            indices),
      shift(memory, 0, DataType::u8, scratch)};

  for (const Call* call = first_calls_[kind]; call != nullptr; call = call->next) {
    alignas(Call) std::byte copy[most_argument_bytes];
    Operands& arguments = *static_cast<Operands*>(std::memcpy(copy, call->arguments, call->bytes));
    if (base_of(arguments.from_values) == input)
      arguments.readable.begin -= read, arguments.readable.end -= read;
    relocate(arguments.from_values, shifts);
    relocate(arguments.from_indices, shifts);
    relocate(arguments.to_values, shifts);
    relocate(arguments.to_indices, shifts);
    call->kernel(arguments);
  }
}

template <int64_t ScratchBytes>
void Replay::replay(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                    int64_t begin, int64_t end) {
  alignas(64) std::byte memory[ScratchBytes];
  const bool mends = schedule.lowered.numerics.scaled_reducer >= 0;
  const bool minds_nan = schedule.lowered.numerics.nan_reducer >= 0;
  if (mends || minds_nan) take_flags(overflow_flag | invalid_flag);
  for (int64_t item = begin; item < end; ++item) {
    schedule.replay->replay_tile(schedule, buffers, item, memory);
    if (mends ? may_have_raised(overflow_flag) : minds_nan && take_flags(invalid_flag) != 0) {
      redo_tile(problem, schedule, buffers, item, memory);
      take_flags(invalid_flag);
    }
  }
}

}  // namespace pool
