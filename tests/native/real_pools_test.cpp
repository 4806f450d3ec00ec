// Plans on oneTBB's, Eigen's and OpenMP's threads. Linux only, since it counts the process's.
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <unsupported/Eigen/CXX11/ThreadPool>

#include "native/workloads.hpp"
#include "support/process.hpp"

namespace pool::test {
namespace {

void run_on_tbb(void* arena, int64_t count, pool_task_t task, void* context) {
  static_cast<tbb::task_arena*>(arena)->execute([&] {
    tbb::parallel_for(int64_t{0}, count, [&](int64_t number) { task(context, number); });
  });
}

void run_on_eigen(void* pool, int64_t count, pool_task_t task, void* context) {
  Eigen::Barrier barrier(count);
  for (int64_t number = 0; number < count; ++number) {
    static_cast<Eigen::ThreadPool*>(pool)->Schedule([&, number] {
      task(context, number);
      barrier.Notify();
    });
  }
  barrier.Wait();
}

#ifdef _OPENMP
void run_on_open_mp(void* /*pool*/, int64_t count, pool_task_t task, void* context) {
#pragma omp parallel for
  for (int64_t number = 0; number < count; ++number) task(context, number);
}
#endif

void run_part(Workload& workload, const pool_execution_t& execution, int64_t part) {
  EXPECT_EQ(pool_plan_run_part(workload.plan(), &execution, part), POOL_SUCCESS);
}

// Calls `check` with each workload and the bits that the library's own threads give.
void for_each_workload(const std::function<void(Workload&, const std::string&)>& check) {
  // Otherwise oneTBB has no more threads than the machine has cores.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 3);
  for_each_isa([&] {
    for (Workload& workload : workloads()) {
      SCOPED_TRACE(workload.name());
      check(workload, workload.run(2));
    }
  });
}

TEST(OneTbb, GivesTheBitsOfOurThreads) {
  for_each_workload([](Workload& workload, const std::string& expected) {
    tbb::task_arena arena(3);
    EXPECT_TRUE(workload.run(3, run_on_tbb, &arena) == expected);
    EXPECT_TRUE(workload.run(0, run_on_tbb, &arena) == expected);

    const pool_execution_t execution = workload.blank_execution();
    arena.execute([&] {
      tbb::parallel_for(int64_t{0}, workload.part_count(),
                        [&](int64_t part) { run_part(workload, execution, part); });
    });
    EXPECT_TRUE(workload.bits() == expected);
  });
}

TEST(OneTbb, FinishesAPlanInsideACancelledTask) {
  for_each_workload([](Workload& workload, const std::string& expected) {
    // In a cancelled group, this loop returns without running anything.
    const auto run_nested = [](void*, int64_t count, pool_task_t task, void* context) {
      tbb::parallel_for(int64_t{0}, count, [&](int64_t number) { task(context, number); });
    };
    std::string bits;
    tbb::task_group group;
    group.run_and_wait([&] {
      group.cancel();
      bits = workload.run(3, run_nested);
    });
    EXPECT_TRUE(bits == expected);
  });
}

TEST(EigenPool, GivesTheBitsOfOurThreads) {
  Eigen::ThreadPool pool(3, false);
  for_each_workload([&](Workload& workload, const std::string& expected) {
    EXPECT_TRUE(workload.run(3, run_on_eigen, &pool) == expected);
    EXPECT_TRUE(workload.run(0, run_on_eigen, &pool) == expected);

    const pool_execution_t execution = workload.blank_execution();
    Eigen::Barrier barrier(workload.part_count());
    for (int64_t part = workload.part_count() - 1; part >= 0; --part) {
      pool.Schedule([&, part] {
        run_part(workload, execution, part);
        barrier.Notify();
      });
    }
    barrier.Wait();
    EXPECT_TRUE(workload.bits() == expected);
  });
}

#ifdef _OPENMP
TEST(LentOpenMp, GivesTheBitsOfOurThreads) {
  for_each_workload([](Workload& workload, const std::string& expected) {
    EXPECT_TRUE(workload.run(3, run_on_open_mp) == expected);
  });
}
#endif

// The library keeps its workers, so any that it has started can be counted afterwards.
[[noreturn]] void report_new_threads() {
  Eigen::ThreadPool pool(2, false);
  const int64_t before = std::ssize(other_threads());
  for_each_isa([&] {
    for (Workload& workload : workloads()) {
      workload.run(4, run_on_eigen, &pool);
      const pool_execution_t execution = workload.blank_execution();
      for (int64_t part = 0; part < workload.part_count(); ++part)
        run_part(workload, execution, part);
    }
  });
  std::cerr << std::ssize(other_threads()) - before << " new with a pool, ";
  divisible_workload().run(4);
  std::cerr << (std::ssize(other_threads()) > before ? "some" : "none") << " without";
  std::_Exit(testing::Test::HasFailure() ? 1 : 0);
}

TEST(OurThreads, AreNotStartedForAPoolOrForParts) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, which has no workers yet
  EXPECT_EXIT(report_new_threads(), testing::ExitedWithCode(0), "^0 new with a pool, some without");
}

}  // namespace
}  // namespace pool::test
