// Living inside someone else's process: threads, fork and the floating-point environment.
#include <gtest/gtest.h>

#include <atomic>
#include <cfenv>
#include <mutex>
#include <set>
#include <thread>

#include "common/system.hpp"
#include "core/describe.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "core/trial.hpp"
#include "cpu/base/open_mp.hpp"
#include "cpu/ops/reorder/reorder.hpp"
#include "support/process.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace pool::test {
namespace {

// Large enough that seven threads get a share.
std::vector<Trial> large_trials() {
  std::vector<Trial> trials;
  Random random(first_seed());
  for (int64_t round = 0; round < scaled_rounds(16); ++round) {
    const Axis axis = random.pick({axis_of(56, 3, 2, 1), axis_of(56, 2, 2), axis_of(56, 3, 1, 1)});
    Problem problem =
        dense_problem(round % 2 == 0 ? Reduction::mean : Reduction::max, DataType::f32,
                      Format(round / 4 % 4), 1, 51, {Axis{}, axis, axis});
    if (problem.is_extremum()) add_indices(problem, IndexKind::tap);
    if (round / 2 % 2 == 1) problem.direction = Direction::backward;
    trials.emplace_back(problem, random);
  }
  return trials;
}

Trial small_trial(uint64_t seed) {
  Random random(seed);
  return {seed % 2 == 0 ? common_problem(random) : broad_problem(random), random};
}

// The kernel's identifiers of the threads that did some of a job.
std::set<pid_t> workers_of(int64_t items, int64_t cost, const Threads& threads) {
  std::mutex mutex;
  std::set<pid_t> workers;
  std::vector<int> visits(items);
  parallel_for(items, cost, threads, [&](int64_t begin, int64_t end) {
    for (int64_t item = begin; item < end; ++item) ++visits[item];
    const std::lock_guard lock(mutex);
    workers.insert(gettid());
  });
  EXPECT_EQ(visits, std::vector<int>(items, 1));
  return workers;
}

// Runs the tasks in turn, as if on as many threads as are asked for.
class ManyThreads final : public Executor {
 public:
  int thread_count(int wanted) const override { return wanted; }
  void run(int64_t count, TaskFunction task, void* context) const override {
    tasks += count;
    for (int64_t number = 0; number < count; ++number) task(context, number);
  }

  mutable int64_t tasks = 0;
};

TEST(Threads, ShareLargeJobsOnly) {
  const auto tasks_of = [](int64_t items, int64_t cost) {
    const ManyThreads threads;
    workers_of(items, cost, {7, &threads});
    return threads.tasks;
  };
  EXPECT_EQ(tasks_of(100, INT64_MAX), 7);
  EXPECT_EQ(tasks_of(2, INT64_MAX), 2);
  EXPECT_EQ(tasks_of(100, 3 * cost_per_thread), 3);
  EXPECT_EQ(tasks_of(100, 1000), 0);
  EXPECT_EQ(tasks_of(0, INT64_MAX), 0);
}

TEST(Threads, OfOurOwnNeverOutnumberTheCpus) {
  EXPECT_EQ(Threads(max_threads).count(), std::min(usable_cpu_count(), max_threads));
}

TEST(Threads, TakeFromTheEndOfASlowOnesPart) {
  class Two final : public Executor {
    int thread_count(int /*wanted*/) const override { return 2; }
    void run(int64_t count, TaskFunction task, void* context) const override {
      own_executor()->run(count, task, context);
    }
  } const two;
  // The second part's thread is held in its first step until the last item is done.
  std::atomic<bool> has_begun = false, has_ended = false;
  std::vector<pid_t> threads(100);
  parallel_for(100, INT64_MAX, {2, &two}, [&](int64_t begin, int64_t end) {
    std::fill(threads.begin() + begin, threads.begin() + end, gettid());
    if (end == 100) has_ended = true;
    if (begin == 50) has_begun = true;
    while (!(begin == 50 ? has_ended : has_begun)) std::this_thread::yield();
  });
  EXPECT_EQ(threads[0], gettid());
  EXPECT_NE(threads[50], gettid());
  EXPECT_EQ(threads[99], gettid());
  EXPECT_EQ(std::ranges::count(threads, 0), 0);
}

#ifdef _OPENMP
class OpenMpThreads : public testing::Test {
 protected:
  void TearDown() override { omp_set_num_threads(usual_); }

  const Threads threads = {0, linked_open_mp()};

 private:
  const int usual_ = omp_get_max_threads();
};

TEST_F(OpenMpThreads, OutliveASmallerJob) {
  omp_set_num_threads(7);
  workers_of(100, INT64_MAX, threads);
  const auto before = other_threads();
  EXPECT_GE(before.size(), 6);
  EXPECT_LE(workers_of(2, INT64_MAX, threads).size(), 2);
  workers_of(100, INT64_MAX, threads);
  EXPECT_EQ(other_threads(), before);
}

TEST_F(OpenMpThreads, KeepToTheHostsCount) {
  omp_set_num_threads(2);
  std::atomic<int> parts = 0;
  parallel_for(100, 7 * cost_per_thread, {7, linked_open_mp()}, [&](int64_t, int64_t) {
    ++parts;
    EXPECT_EQ(omp_get_num_threads(), 2);
  });
  EXPECT_EQ(parts, 2);
#pragma omp parallel
  EXPECT_EQ(threads.count(), 1);
}

TEST_F(OpenMpThreads, KeepToTheHostsThreadLimit) {
  const OpenMp limited({.parallel = nullptr,
                        .get_max_threads = [] { return 32; },
                        .get_thread_limit = [] { return 3; },
                        .in_parallel = [] { return 0; },
                        .get_num_threads = nullptr,
                        .get_thread_num = nullptr});
  EXPECT_EQ(Threads(0, &limited).count(), 3);
}

TEST(Fork, LeavesOpenMpOneThreadInTheChild) {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(3);
  const auto count_members = [] {
    std::atomic<int> members = 0;
    parallel_for(100, INT64_MAX, {0, linked_open_mp()},
                 [&](int64_t, int64_t) { members = omp_get_num_threads(); });
    return members.load();
  };
  EXPECT_EQ(count_members(), 3);
  EXPECT_TRUE(holds_in_child([&] { return count_members() == 1; }));
  EXPECT_EQ(count_members(), 3);
  omp_set_num_threads(usual);
}
#endif

TEST(Threads, DoNotChangeTheBits) {
  for (const Trial& trial : large_trials()) {
    const Plan plan(trial.problem);
    SCOPED_TRACE(plan.implementation().name + (" " + describe(trial.problem)));
    const Outcome alone = trial.run(plan);
    for (const int threads : {2, 3, 7}) {
      EXPECT_TRUE(trial.run(plan, Placement::at_end, threads).has_same_bits(alone)) << threads;
    }
#ifdef _OPENMP
    std::atomic<int> agreeing = 0;
#pragma omp parallel num_threads(3)
    agreeing += trial.run(plan, Placement::at_end, 7).has_same_bits(alone) ? 1 : 0;
    EXPECT_EQ(agreeing, 3);
#endif
  }
}

TEST(Threads, MayCreateAndExecuteAtOnce) {
  std::vector<Trial> trials;
  std::vector<Plan> plans;
  std::vector<Outcome> outcomes;
  for (int64_t round = 0; round < scaled_rounds(30); ++round) {
    trials.push_back(small_trial(first_seed() + round));
    outcomes.push_back(trials.back().run(plans.emplace_back(trials.back().problem)));
  }
  const auto work = [&] {
    for (size_t index = 0; index < trials.size(); ++index) {
      const Trial& trial = trials[index];
      EXPECT_TRUE(trial.run(plans[index], Placement::at_end, 2).has_same_bits(outcomes[index]));
      EXPECT_TRUE(trial.run(Plan(trial.problem)).has_same_bits(outcomes[index]));
    }
  };
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
}

// The whole of the vector unit's control and status.
uint64_t float_state() {
#ifdef __x86_64__
  return _mm_getcsr();
#else
  uint64_t control = 0;
  uint64_t status = 0;
  asm volatile("mrs %0, fpcr\n mrs %1, fpsr" : "=r"(control), "=r"(status));
  return control << 32 | status;
#endif
}

void flush_subnormals() {
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | 0x8040);
#else
  asm volatile("msr fpcr, %0" ::"r"(float_state() >> 32 | 1 << 24));
#endif
}

// Runs the action with directed rounding, flushing, and traps where the CPU has them.
void in_hostile_environment(int rounding, const std::function<void()>& action) {
  std::fesetenv(FE_DFL_ENV);
  std::fesetround(rounding);
  std::feraiseexcept(FE_DIVBYZERO);
  feenableexcept(FE_INVALID | FE_OVERFLOW);
  flush_subnormals();
  const uint64_t before = float_state();
  action();
  const uint64_t after = float_state();
  const int flags = std::fetestexcept(FE_ALL_EXCEPT);
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(after, before);
  EXPECT_EQ(flags, FE_DIVBYZERO);
}

constexpr std::array roundings = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};

TEST(FloatEnvironment, NeitherChangesPoolingNorIsChanged) {
  for (int64_t round = 0; round < scaled_rounds(150); ++round) {
    const Trial trial = small_trial(first_seed() + round);
    const IsaScope scope(round % 3 == 0 ? Isa::scalar : effective_isa());
    const Outcome expected = trial.run(Plan(trial.problem));
    const Outcome actual = trial.run(Placement::at_end, [&](const Buffers& buffers) {
      in_hostile_environment(roundings[round / 2 % 4],
                             [&] { Plan(trial.problem).execute(buffers, 2); });
    });
    ASSERT_TRUE(actual.has_same_bits(expected)) << describe(trial.problem);
  }
}

TEST(FloatEnvironment, NeitherChangesReordersNorIsChanged) {
  const std::array<int64_t, 3> sizes = {1, 2, 2};
  const std::array<float, 4> source = {0.5, 1.5, NAN, 1e30};
  for (const int rounding : roundings) {
    std::array<int8_t, 4> result{};
    in_hostile_environment(rounding, [&] {
      ReorderPlan(
          {DataType::f32, DataType::s8, row_major_layout(sizes), channels_last_layout(sizes)})
          .execute({source.data(), result.data()});
    });
    EXPECT_EQ(result, (std::array<int8_t, 4>{0, 0, 2, 127}));
  }
}

#ifdef _OPENMP
TEST_F(OpenMpThreads, HaveTheirFloatEnvironmentSetAsideAndPutBack) {
  omp_set_num_threads(3);
  std::atomic<int> nearest = 0;
  std::atomic<int> restored = 0;
  const auto rounds_up = [] {
    const volatile float tiny = 0x1p-30F;
    return 1 + tiny > 1;
  };
  // libomp hands the caller's mode to its workers; with libgomp each keeps its own.
  std::fesetround(FE_UPWARD);
#pragma omp parallel num_threads(3)
  std::fesetround(FE_UPWARD);
  parallel_for(3, INT64_MAX, threads, [&](int64_t, int64_t) { nearest += rounds_up() ? 0 : 1; });
#pragma omp parallel num_threads(3)
  {
    restored += rounds_up() ? 1 : 0;
    std::fesetround(FE_TONEAREST);
  }
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(nearest, 3);
  EXPECT_EQ(restored, 3);
}
#endif

}  // namespace
}  // namespace pool::test
