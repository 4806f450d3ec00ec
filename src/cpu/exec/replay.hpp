// The kernels of a job's tiles, noted down once. Cutting a tile into areas takes 300 ns or more,
// which is longer than small kernels run.
#pragma once

#include <cstddef>

#include "cpu/plan/schedule.hpp"
#include "cpu/stages/scattering.hpp"

namespace pool {

// Holds addresses within itself, so a copy is blank.
class Replay {
 public:
  Replay() {}  // NOLINT(modernize-use-equals-default): that would clear the storage
  Replay(const Replay& /*other*/) {}
  Replay& operator=(const Replay&) = delete;

  // From then on the schedule replays this, if its tiles are of a few kinds, and kernels alone take
  // them from input to output. This must outlive it.
  void take_over(const Problem& problem, Schedule& schedule);

  // These stand in for running them.
  void add(AreaFunction pass, const Area& area);
  void add(const Scattering& scattering);

 private:
  struct Call {
    AreaFunction pass;
    const Area* area;
    const Scattering* scattering;  // where there is no kernel
    const Call* next;
  };

  // Tiles of one kind differ only in where they lie along the batch and the images. Along each of
  // those, the last may be a kind of its own.
  static constexpr int64_t most_kinds = 32;

  std::byte* reserve(size_t bytes);
  template <class T>
  T* keep(const T* first, int64_t count);
  void append(const Call& call);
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
  // The tables that would be in scratch, and the calls with their lists.
  alignas(Call) std::byte storage_[32 << 10];
};

}  // namespace pool
