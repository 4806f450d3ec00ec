#include "cpu/threading.hpp"

#include <algorithm>

#include "cpu/float_environment.hpp"

#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#endif

namespace pool {
namespace {

void run_range(RangeFunction function, const void* context, int64_t begin, int64_t end) {
  const DefaultFloatEnvironment environment;
  function(context, begin, end);
}

}  // namespace

#ifdef _OPENMP

namespace {

// A child inherits libgomp's record of its parent's workers but not the workers, and would wait
// for them forever.
bool is_fork_child = false;
[[gnu::constructor]] void watch_for_fork() {
  pthread_atfork(nullptr, nullptr, [] { is_fork_child = true; });
}

bool must_stay_on_this_thread() { return is_fork_child || omp_in_parallel() != 0; }

}  // namespace

int default_thread_count() {
  return must_stay_on_this_thread() ? 1 : std::min(omp_get_max_threads(), max_threads);
}

void parallel_for(int64_t items, int64_t cost, int thread_limit, RangeFunction function,
                  const void* context) {
  if (items == 0) return;
  const int64_t useful = std::min({items, cost / cost_per_thread, int64_t{max_threads}});
  if (useful <= 1 || must_stay_on_this_thread()) {
    return run_range(function, context, 0, items);
  }
  // libgomp ends the threads that a smaller team leaves out, and the next large job would have to
  // start them again. So the team keeps its usual size, and the members not needed do nothing.
  const int64_t usual = default_thread_count();
  const int64_t team = std::min(thread_limit > 0 ? thread_limit : usual, std::max(useful, usual));
  if (team == 1) return run_range(function, context, 0, items);
#pragma omp parallel num_threads(team)
  {
    const int64_t workers = std::min<int64_t>(useful, omp_get_num_threads());
    const auto first_item = [&](int64_t member) {
      return items / workers * member + std::min(member, items % workers);
    };
    const int64_t member = omp_get_thread_num();
    if (member < workers) run_range(function, context, first_item(member), first_item(member + 1));
  }
}

#else

int default_thread_count() { return 1; }

void parallel_for(int64_t items, int64_t /*cost*/, int /*thread_limit*/, RangeFunction function,
                  const void* context) {
  if (items > 0) run_range(function, context, 0, items);
}

#endif

}  // namespace pool
