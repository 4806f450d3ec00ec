// The threads of an OpenMP runtime, which may be linked in or found later.
#pragma once

#include "cpu/base/threading.hpp"

namespace pool {

// GCC's entry points, which LLVM's and Intel's runtimes offer too.
struct OpenMpCalls {
  void (*parallel)(void (*body)(void*), void* context, unsigned threads, unsigned flags);
  int (*get_max_threads)();
  int (*get_thread_limit)();
  int (*in_parallel)();
  int (*get_num_threads)();
  int (*get_thread_num)();
};

// It has as many threads as the host's settings allow, and one inside a parallel region or in the
// child of a fork.
class OpenMp final : public Executor {
 public:
  constexpr explicit OpenMp(const OpenMpCalls& calls) : calls_(calls) {}

  int thread_count(int wanted) const override;
  void run(int64_t count, TaskFunction task, void* context) const override;

 private:
  OpenMpCalls calls_;
};

// The OpenMP that is linked in, or null. Each library with a oneDNN interface defines it once.
const Executor* linked_open_mp();

}  // namespace pool
