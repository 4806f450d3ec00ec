// Implements cpu/threading.hpp on a runtime that is found, not linked.
#include "api/preload/threading.hpp"

#include <pthread.h>

#include <algorithm>

#include "cpu/float_environment.hpp"
#include "cpu/threading.hpp"

namespace pool {
namespace {

thread_local const preload::OpenMp* current_runtime = nullptr;

// A child would wait for ever for the workers of its parent.
bool is_fork_child = false;
[[gnu::constructor]] void watch_for_fork() {
  pthread_atfork(nullptr, nullptr, [] { is_fork_child = true; });
}

struct Job {
  const preload::OpenMp* runtime;
  int64_t items;
  int64_t useful_threads;
  RangeFunction function;
  const void* context;

  void run_share(int64_t member, int64_t team) const {
    const DefaultFloatEnvironment environment;
    const auto first_item = [&](int64_t of) {
      return items / team * of + std::min(of, items % team);
    };
    function(context, first_item(member), first_item(member + 1));
  }
};

}  // namespace

void preload::use_threads_of(const OpenMp* runtime) { current_runtime = runtime; }

int default_thread_count() {
  if (current_runtime == nullptr || is_fork_child || current_runtime->in_parallel() != 0) return 1;
  return std::min(current_runtime->get_max_threads(), max_threads);
}

// No oneDNN call carries a thread limit.
void parallel_for(int64_t items, int64_t cost, int /*thread_limit*/, RangeFunction function,
                  const void* context) {
  if (items == 0) return;
  Job job{current_runtime, items, std::min(items, cost / cost_per_thread), function, context};
  const int team = job.useful_threads > 1 ? default_thread_count() : 1;
  if (team == 1) return job.run_share(0, 1);
  // The team keeps its usual size: libgomp ends the threads that a smaller one leaves out.
  const auto run_member = [](void* shared) {
    const Job& job = *static_cast<const Job*>(shared);
    const int64_t workers = std::min<int64_t>(job.useful_threads, job.runtime->get_num_threads());
    const int member = job.runtime->get_thread_num();
    if (member < workers) job.run_share(member, workers);
  };
  job.runtime->parallel(run_member, &job, team, 0);
}

}  // namespace pool
