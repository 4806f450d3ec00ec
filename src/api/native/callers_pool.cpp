#include "api/native/callers_pool.hpp"

#include <array>
#include <atomic>

#include "cpu/base/float_environment.hpp"

namespace pool::native {
namespace {

// Runs each task once, whatever the pool asks for. A cancelled pool drops tasks, and a later job
// relies on them: unpooling writes where the indices that it has just checked say.
struct Job {
  int64_t count;
  TaskFunction task;
  void* context;
  std::array<std::atomic<bool>, max_threads> is_started = {};
};

void run_once(void* context, int64_t number) {
  Job& job = *static_cast<Job*>(context);
  if (number >= 0 && number < job.count && !job.is_started[number].exchange(true))
    job.task(job.context, number);
}

}  // namespace

void CallersPool::run(int64_t count, TaskFunction task, void* context) const {
  Job job = {count, task, context};
  // A pool that waits may do other work on this thread, and the kernels read these flags.
  const uint32_t status = float_status();
  execution_.run_tasks(execution_.pool, count, run_once, &job);
  set_float_status(status);
  for (int64_t number = 0; number < count; ++number) run_once(&job, number);
}

}  // namespace pool::native
