#include "cpu/base/threading.hpp"

#include <algorithm>

#include "cpu/base/float_environment.hpp"

namespace pool {

int Threads::count() const {
  return executor == nullptr ? 1 : std::clamp(executor->thread_count(limit), 1, max_threads);
}

int64_t count_parts(int64_t items, int64_t cost) {
  return std::clamp<int64_t>(std::min(items, cost / cost_per_thread), 1, max_threads);
}

void run_part(int64_t items, int64_t part, int64_t parts, RangeFunction function,
              const void* context) {
  const DefaultFloatEnvironment environment;
  if (parts == 1) return function(context, 0, items);
  const auto first_item = [&](int64_t of) {
    return items / parts * of + std::min(of, items % parts);
  };
  function(context, first_item(part), first_item(part + 1));
}

void parallel_for(int64_t items, int64_t cost, const Threads& threads, RangeFunction function,
                  const void* context) {
  if (items == 0) return;
  int64_t parts = count_parts(items, cost);
  if (parts > 1) parts = std::min<int64_t>(parts, threads.count());
  auto run = [&](int64_t part) { run_part(items, part, parts, function, context); };
  if (parts == 1) return run(0);
  threads.executor->run(
      parts, [](void* body, int64_t part) { (*static_cast<decltype(run)*>(body))(part); }, &run);
}

}  // namespace pool
