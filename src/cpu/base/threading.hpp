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

// The library's own threads, which start on first need, and never outnumber the CPUs. A caller that
// finds them busy works alone.
const Executor* own_executor();
// OMP_NUM_THREADS, or else the CPUs that the process may use.
int default_thread_count();

// Where one call runs.
struct Threads {
  // NOLINTNEXTLINE(google-explicit-constructor): a count alone is the usual way to say it
  Threads(int limit = 0, const Executor* executor = own_executor())
      : limit(limit), executor(executor) {}

  int count() const;

  int limit;                 // 0 leaves it to the executor
  const Executor* executor;  // null keeps to the calling thread
};

// Items that may be done in any ranges, at once and in any order.
struct Job {
  int64_t items;
  int64_t cost;  // in bytes that could be copied in the same time
  void (*run)(const void* context, int64_t begin, int64_t end);
  const void* context;
  // Where not every item is a good place to begin: how many such places there are, and the best one
  // within `slack` of an item, or else the nearest.
  int64_t places = items;
  int64_t (*find_place)(const void* context, int64_t item, int64_t slack) = nullptr;
};

// How many even parts to make, from 1 to `threads`. `max_threads` stands for an unknown count.
int64_t count_parts(const Job& job, int threads = max_threads);

// Runs one of them in the default floating-point environment, and puts the thread's own back.
void run_part(const Job& job, int64_t part, int64_t parts);

// Gives each thread a part, and lets those that finish take from the ends of the others'. Small
// jobs stay on the calling thread.
void parallel_for(const Job& job, const Threads& threads);

template <class Body>
void parallel_for(int64_t items, int64_t cost, const Threads& threads, const Body& body) {
  const auto run = [](const void* context, int64_t begin, int64_t end) {
    (*static_cast<const Body*>(context))(begin, end);
  };
  parallel_for({items, cost, run, &body}, threads);
}

}  // namespace pool
