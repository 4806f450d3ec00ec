// The library's own threads. One caller at a time does task 0 of its job, and offers each other
// task to the worker of that number, whose cache is warm from the last call. Whoever is done takes
// the offers that are still open, so nobody waits for a worker that is late or never started.
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "common/system.hpp"
#include "cpu/base/signal.hpp"
#include "cpu/base/threading.hpp"

namespace pool {
namespace {

// Its task is read only by the thread that takes the signal, so the job has not ended.
struct alignas(64) Offer {
  Signal is_open;
  TaskFunction task = nullptr;
  void* context = nullptr;
  int64_t count = 0;
};

struct alignas(64) Progress {
  std::atomic<int64_t> unfinished = 0;  // of the offers
  Signal has_ended;
};

// Only the caller that has set `is_busy` uses the counts.
struct alignas(64) Crew {
  std::atomic<bool> is_busy = false;
  int64_t workers = 0;
  int64_t most_tasks = 0;
};

// None has a destructor, since the workers outlive those.
constinit Offer offers[max_threads];
constinit Progress progress;
constinit Crew crew;
constinit std::atomic<int> default_limit = 0;
constinit std::atomic<int> known_cpus = 0;

// A child has none of the threads, and may be given other CPUs.
[[gnu::constructor]] void start_afresh_after_fork() {
  on_fork_in_child([] {
    for (int64_t number = 1; number < crew.most_tasks; ++number) offers[number].is_open.reset();
    progress.has_ended.reset();
    crew.workers = 0;
    crew.is_busy = false;
    default_limit = known_cpus = 0;
  });
}

int find_default_limit() {
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    char* end = nullptr;
    const int64_t first = std::strtoll(text, &end, 10);
    end += std::strspn(end, " \t");
    if (first > 0 && (*end == '\0' || *end == ',')) return std::min<int64_t>(first, max_threads);
  }
  return affordable_cpu_count();
}

// Returns how many tasks its job has, or 0 if the offer was not open.
int64_t take_offer(int64_t number) {
  Offer& offer = offers[number];
  if (!offer.is_open.take()) return 0;
  const int64_t count = offer.count;
  offer.task(offer.context, number);
  if (--progress.unfinished == 0) progress.has_ended.raise();
  return count;
}

// From the last, whose worker is woken last.
void take_open_offers(int64_t count) {
  for (int64_t number = count - 1; number > 0; --number) take_offer(number);
}

[[noreturn]] void* work(void* own_offer) {
  const int64_t number = static_cast<Offer*>(own_offer) - offers;
  use_cpus_of_process();
  while (true) {
    offers[number].is_open.wait();
    take_open_offers(take_offer(number));
  }
}

class Workers final : public Executor {
 public:
  int thread_count(int wanted) const override {
    if (wanted == 0) wanted = default_thread_count();
    if (wanted > known_cpus) known_cpus = usable_cpu_count();
    return std::min<int>(wanted, known_cpus);
  }

  void run(int64_t count, TaskFunction task, void* context) const override {
    if (count < 2 || crew.is_busy.exchange(true, std::memory_order_acquire)) {
      for (int64_t number = 0; number < count; ++number) task(context, number);
      return;
    }
    crew.most_tasks = std::max(crew.most_tasks, count);
    while (crew.workers < count - 1 && start_thread(work, &offers[crew.workers + 1]))
      ++crew.workers;
    progress.unfinished.store(count - 1, std::memory_order_relaxed);
    for (int64_t number = 1; number < count; ++number) {
      Offer& offer = offers[number];
      offer.task = task, offer.context = context, offer.count = count;
      offer.is_open.raise();
    }
    task(context, 0);
    take_open_offers(count);
    while (!progress.has_ended.take()) progress.has_ended.wait();
    crew.is_busy.store(false, std::memory_order_release);
  }
};

}  // namespace

int default_thread_count() {
  if (default_limit == 0) default_limit = std::min(find_default_limit(), max_threads);
  return default_limit;
}

const Executor* own_executor() {
  static constexpr Workers workers;
  return &workers;
}

}  // namespace pool
