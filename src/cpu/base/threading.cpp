#include "cpu/base/threading.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "common/arithmetic.hpp"
#include "common/window.hpp"
#include "cpu/base/float_environment.hpp"

namespace pool {
namespace {

// The least that is worth taking from another thread, whose cache holds it.
constexpr int64_t cost_per_step = 512 << 10;
constexpr int64_t most_steps = 64;

int64_t place_near(const Job& job, int64_t item, int64_t slack) {
  return job.find_place != nullptr ? job.find_place(job.context, item, slack) : item;
}

Range range_of_part(const Job& job, int64_t part, int64_t parts) {
  if (parts == 1) return {0, job.items};
  // A worse place costs about what 24 KB do.
  const int64_t fraction = std::clamp<int64_t>(job.cost / parts / (24 << 10), 4, 32);
  const auto start_of = [&](int64_t number) {
    if (number == 0 || number == parts) return number == 0 ? 0 : job.items;
    return place_near(job, even_cut(job.items, number, parts), job.items / parts / fraction);
  };
  return {start_of(part), start_of(part + 1)};
}

// Parts that go in steps. A part's own thread takes those from the front, and others from the back
// once it has begun. Until then it is a task like any other, for the executor to place.
class SharedParts {
 public:
  SharedParts(const Job& job, int64_t parts, int64_t steps)
      : job_(job), parts_(parts), steps_(steps) {}

  void run(int64_t own) {
    const DefaultFloatEnvironment environment;
    left_[own].store({0, static_cast<uint8_t>(steps_)}, std::memory_order_relaxed);
    for (int64_t turn = 0; turn < parts_; ++turn) {
      while (take_steps((own + turn) % parts_, turn == 0)) {
      }
    }
  }

 private:
  struct alignas(2) Steps {
    uint8_t begin, end;
  };

  bool take_steps(int64_t part, bool is_own) {
    Steps left = left_[part].load(std::memory_order_relaxed);
    Steps taken, rest;
    do {
      if (left.begin == left.end) return false;
      const int count = std::max((left.end - left.begin) / 3, 1);
      const auto cut = static_cast<uint8_t>(is_own ? left.begin + count : left.end - count);
      taken = {left.begin, cut}, rest = {cut, left.end};
      if (!is_own) std::swap(taken, rest);
    } while (!left_[part].compare_exchange_weak(left, rest, std::memory_order_relaxed));

    const Range range = range_of_part(job_, part, parts_);
    const auto start_of = [&](int64_t step) {
      if (step == 0 || step == steps_) return step == 0 ? range.begin : range.end;
      const int64_t size = range.end - range.begin;
      const int64_t item = range.begin + even_cut(size, step, steps_);
      return std::clamp(place_near(job_, item, size / steps_), range.begin, range.end);
    };
    const Range items = {start_of(taken.begin), start_of(taken.end)};
    if (items.begin < items.end) job_.run(job_.context, items.begin, items.end);
    return true;
  }

  const Job& job_;
  const int64_t parts_;
  const int64_t steps_;
  std::array<std::atomic<Steps>, max_threads> left_ = {};
};

template <class Task>
void run_tasks(const Threads& threads, int64_t count, Task task) {
  threads.executor->run(
      count, [](void* context, int64_t number) { (*static_cast<Task*>(context))(number); }, &task);
}

}  // namespace

int Threads::count() const {
  return executor == nullptr ? 1 : std::clamp(executor->thread_count(limit), 1, max_threads);
}

int64_t count_parts(const Job& job, int threads) {
  const int64_t worth = std::max<int64_t>(std::min(job.places, job.cost / cost_per_thread), 1);
  if (threads < max_threads) return std::min<int64_t>(worth, threads);
  // Counts that the usual numbers of cores divide. Beyond 64, parts grow before they multiply.
  for (const int64_t parts : {768, 384, 192}) {
    if (job.places >= parts && job.cost / cost_per_step >= parts) return parts;
  }
  for (const int64_t parts : {64, 48, 32, 16}) {
    if (worth >= parts) return parts;
  }
  return worth;
}

void run_part(const Job& job, int64_t part, int64_t parts) {
  const DefaultFloatEnvironment environment;
  const Range range = range_of_part(job, part, parts);
  if (range.begin < range.end) job.run(job.context, range.begin, range.end);
}

void parallel_for(const Job& job, const Threads& threads) {
  const bool is_small = job.places < 2 || job.cost < 2 * cost_per_thread;
  const int64_t parts = is_small ? 1 : count_parts(job, threads.count());
  if (parts == 1) return run_part(job, 0, 1);
  const int64_t steps =
      std::min({job.cost / parts / cost_per_step, job.places / parts, most_steps});
  if (steps < 2)
    return run_tasks(threads, parts, [&](int64_t part) { run_part(job, part, parts); });
  SharedParts shared(job, parts, steps);
  run_tasks(threads, parts, [&](int64_t part) { shared.run(part); });
}

}  // namespace pool
