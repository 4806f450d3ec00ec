// Plans on oneTBB's and Eigen's thread pools. Linux only, since it counts the process's threads.
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <filesystem>
#include <unsupported/Eigen/CXX11/ThreadPool>

#include "native/workloads.hpp"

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

void run_part(Workload& workload, const pool_execution_t& execution, int64_t part) {
  EXPECT_EQ(pool_plan_run_part(workload.plan(), &execution, part), POOL_SUCCESS);
}

// Calls `check` with each workload and the bits that OpenMP's threads give.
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

TEST(OneTbb, GivesTheBitsOfOpenMp) {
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

TEST(EigenPool, GivesTheBitsOfOpenMp) {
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

int64_t threads_in_process() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// OpenMP keeps its workers, so any that it has started can be counted afterwards.
[[noreturn]] void report_new_threads() {
  Eigen::ThreadPool pool(2, false);
  const int64_t before = threads_in_process();
  for_each_isa([&] {
    for (Workload& workload : workloads()) {
      workload.run(4, run_on_eigen, &pool);
      const pool_execution_t execution = workload.blank_execution();
      for (int64_t part = 0; part < workload.part_count(); ++part)
        run_part(workload, execution, part);
    }
  });
  std::cerr << threads_in_process() - before << " new with a pool, ";
  divisible_workload().run(4);
  std::cerr << (threads_in_process() > before ? "some" : "none") << " without";
  std::_Exit(testing::Test::HasFailure() ? 1 : 0);
}

TEST(OpenMp, StartsNoThreadForAPoolOrForParts) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // a new process, where OpenMP has not run
  EXPECT_EXIT(
      report_new_threads(), testing::ExitedWithCode(0),
      POOL_HAS_OPENMP ? "^0 new with a pool, some without" : "^0 new with a pool, none without");
}

}  // namespace
}  // namespace pool::test
