// Spreading work over threads.
#pragma once

#include <cstdint>

namespace pool {

inline constexpr int max_threads = 1024;

// Waking and joining a thread costs about what moving this many bytes does.
inline constexpr int64_t cost_per_thread = int64_t{96} << 10;

// What a call with no thread count of its own may use: OpenMP's setting, or 1 without OpenMP,
// inside a parallel region and in the child of a fork.
int default_thread_count();

using RangeFunction = void (*)(const void* context, int64_t begin, int64_t end);

// Covers [0, items) with disjoint ranges. `cost` is the size of the whole job, in bytes that could
// be copied in the same time; small jobs stay on one thread. `thread_limit` 0 means the default.
// Each range runs in the default floating-point environment, and the thread's own is put back.
void parallel_for(int64_t items, int64_t cost, int thread_limit, RangeFunction function,
                  const void* context);

template <class Body>
void parallel_for(int64_t items, int64_t cost, int thread_limit, const Body& body) {
  const RangeFunction call = [](const void* context, int64_t begin, int64_t end) {
    (*static_cast<const Body*>(context))(begin, end);
  };
  parallel_for(items, cost, thread_limit, call, &body);
}

}  // namespace pool
