// The passes of a small job, noted down once. Cutting a tile into areas takes 300 ns or more, which
// is longer than such passes run.
#pragma once

#include <cstddef>

#include "cpu/kernel.hpp"
#include "cpu/run/scattering.hpp"

namespace pool {

// Holds addresses within itself, so a copy is blank.
class Recording {
 public:
  Recording() {}  // NOLINT(modernize-use-equals-default): that would clear the storage
  Recording(const Recording& /*other*/) {}
  Recording& operator=(const Recording&) = delete;

  // From then on the schedule replays this, if it has a single small tile that passes alone take
  // from input to output. This must outlive it.
  void take_over(const Problem& problem, Schedule& schedule);

  // These stand in for running them.
  void add(AreaFunction pass, const Area& area);
  void add(const Scattering& scattering);

 private:
  struct Call {
    AreaFunction pass;
    const Area* area;
    const Scattering* scattering;  // where there is no pass
    const Call* next;
  };

  void append(const Call& call);
  template <class T>
  T* keep(const T* first, int64_t count);
  static void replay(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                     int64_t begin, int64_t end);

  const Call* first_ = nullptr;
  const Call** last_ = &first_;
  size_t used_ = 0;  // more than there is once it has overflowed
  // Tables as scratch has them, then the calls and their lists.
  alignas(Call) std::byte storage_[16 << 10];
};

}  // namespace pool
