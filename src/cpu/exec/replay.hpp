// The calls of kernels that a job's tiles make, noted down once. Preparing those of a tile takes
// 300 ns or more, which is longer than small ones run.
#pragma once

#include <cstddef>

#include "cpu/plan/schedule.hpp"

namespace pool {

// Holds addresses within itself, so a copy is blank.
class Replay final : CallObserver {
 public:
  Replay() {}  // NOLINT(modernize-use-equals-default): that would clear the storage
  Replay(const Replay& /*other*/) {}
  Replay& operator=(const Replay&) = delete;

  // From then on the schedule replays this, if its tiles are of a few kinds, and kernels alone take
  // them from input to output. This must outlive it.
  void take_over(const Problem& problem, Schedule& schedule);

 private:
  struct Call {
    AnyKernelFunction kernel;
    const Operands* arguments;
    size_t bytes;
    const Call* next;
  };

  // Tiles of one kind differ only in where they lie along the batch and the images. Along each of
  // those, the last may be a kind of its own.
  static constexpr int64_t most_kinds = 32;

  const void* keep(const void* list, size_t bytes) override;
  void add(AnyKernelFunction kernel, const Operands& arguments, size_t bytes) override;
  // Null if there is no room.
  template <class T>
  T* store(const T* data, size_t bytes);

  void replay_tile(const Schedule& schedule, const Buffers& buffers, int64_t item,
                   void* scratch) const;
  template <int64_t ScratchBytes>
  static void replay(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                     int64_t begin, int64_t end);

  int64_t parts_ = 1;  // tiles that the other dimensions are cut into
  bool has_odd_last_[2] = {};
  const Call* first_calls_[most_kinds];
  const Call** last_ = nullptr;
  const Constants* constants_ = nullptr;
  size_t used_ = 0;  // more than there is once it has overflowed
  // The calls, with their arguments and lists.
  alignas(Call) std::byte storage_[32 << 10];
};

}  // namespace pool
