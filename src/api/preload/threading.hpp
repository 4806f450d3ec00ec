// The preload runs on the threads of the OpenMP runtime that the real library uses.
#pragma once

namespace pool::preload {

// GCC's entry points, which LLVM's and Intel's runtimes offer too.
struct OpenMp {
  void (*parallel)(void (*body)(void*), void* context, unsigned threads, unsigned flags);
  int (*get_max_threads)();
  int (*in_parallel)();
  int (*get_num_threads)();
  int (*get_thread_num)();
};

// Sets the runtime that this thread's plans execute on; null keeps them on this thread.
void use_threads_of(const OpenMp* runtime);

}  // namespace pool::preload
