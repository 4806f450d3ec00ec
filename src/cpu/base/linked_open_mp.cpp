// Compiled with OpenMP for the libraries that link it, and without for those that must not.
#include "cpu/base/open_mp.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace pool {

const Executor* linked_open_mp() {
#ifdef _OPENMP
  static constexpr auto parallel = [](void (*body)(void*), void* context, unsigned threads,
                                      unsigned /*flags*/) {
#pragma omp parallel num_threads(threads)
    body(context);
  };
  static constinit const OpenMp linked({parallel, omp_get_max_threads, omp_get_thread_limit,
                                        omp_in_parallel, omp_get_num_threads, omp_get_thread_num});
  return &linked;
#else
  return nullptr;
#endif
}

}  // namespace pool
