// Spreading work over threads, whoever owns them.
#pragma once

#include <cstdint>

namespace pool {

inline constexpr int max_threads = 1024;

// Waking and joining a thread costs about what moving this many bytes does.
inline constexpr int64_t cost_per_thread = int64_t{96} << 10;

using TaskFunction = void (*)(void* context, int64_t number);

// Some threads: our own, OpenMP's, or a caller's pool.
class Executor {
 public:
  // How many of them a job from this thread may use, if it is asked to use `wanted`; 0 leaves that
  // to the executor.
  virtual int thread_count(int wanted) const = 0;
  // Calls `task` once for each number below `count`, and returns when all have.
  virtual void run(int64_t count, TaskFunction task, void* context) const = 0;

 protected:
  ~Executor() = default;
};

// The library's own threads, which start on first need. A caller that finds them busy works alone.
const Executor* own_executor();

// Where one call runs.
struct Threads {
  // NOLINTNEXTLINE(google-explicit-constructor): a count alone is the usual way to say it
  Threads(int limit = 0, const Executor* executor = own_executor())
      : limit(limit), executor(executor) {}

  int count() const;

  int limit;                 // 0 leaves it to the executor
  const Executor* executor;  // null keeps to the calling thread
};

// How many parts a job is worth, from 1 to `max_threads`. `cost` is its size, in bytes that could
// be copied in the same time.
int64_t count_parts(int64_t items, int64_t cost);

using RangeFunction = void (*)(const void* context, int64_t begin, int64_t end);

// Runs one of `parts` even shares of [0, items) in the default floating-point environment, and
// puts the thread's own back.
void run_part(int64_t items, int64_t part, int64_t parts, RangeFunction function,
              const void* context);

// Covers [0, items) with such parts. Small jobs stay on the calling thread.
void parallel_for(int64_t items, int64_t cost, const Threads& threads, RangeFunction function,
                  const void* context);

template <class Body>
void call_body(const void* context, int64_t begin, int64_t end) {
  (*static_cast<const Body*>(context))(begin, end);
}

template <class Body>
void parallel_for(int64_t items, int64_t cost, const Threads& threads, const Body& body) {
  parallel_for(items, cost, threads, call_body<Body>, &body);
}

}  // namespace pool
