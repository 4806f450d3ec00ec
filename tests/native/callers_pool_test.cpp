// pool_plan_run on the caller's threads.
#include <cfenv>
#include <stdexcept>
#include <thread>

#include "native/workloads.hpp"

namespace pool::test {
namespace {

// `pool` is a list, which gets each job's count.
void run_backwards(void* pool, int64_t count, pool_task_t task, void* context) {
  static_cast<Shape*>(pool)->push_back(count);
  for (int64_t number = count - 1; number >= 0; --number) task(context, number);
}

void run_on_new_threads(void* /*pool*/, int64_t count, pool_task_t task, void* context) {
  std::vector<std::thread> threads(count);
  for (int64_t number = 0; number < count; ++number) {
    threads[number] = std::thread([=] {
      std::fesetround(FE_UPWARD);
      task(context, number);
      EXPECT_EQ(std::fegetround(), FE_UPWARD);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

void run_carelessly(void* /*pool*/, int64_t count, pool_task_t task, void* context) {
  for (const int64_t number : Shape{1, 1, -1, count, INT64_MAX}) task(context, number);
}

TEST(CallersPool, GivesTheSameBitsHoweverItRunsTheTasks) {
  for_each_isa([] {
    for (Workload& workload : workloads()) {
      SCOPED_TRACE(workload.name());
      const std::string expected = workload.run(1);
      Shape jobs;
      EXPECT_TRUE(workload.run(0, run_backwards, &jobs) == expected);
      EXPECT_TRUE(workload.run(3, run_on_new_threads) == expected);
      EXPECT_TRUE(workload.run(4, run_carelessly) == expected);
    }
  });
}

TEST(CallersPool, GetsAsManyTasksAsTheNearestThreadCountAllows) {
  const auto jobs_of = [](int32_t of_process, int32_t of_plan, int32_t of_execution) {
    Shape jobs;
    EXPECT_EQ(pool_set_thread_count(of_process), POOL_SUCCESS);
    divisible_workload(of_plan).run(of_execution, run_backwards, &jobs);
    EXPECT_EQ(pool_set_thread_count(0), POOL_SUCCESS);
    return jobs;
  };
  EXPECT_EQ(jobs_of(0, 0, 0), Shape{divisible_workload().part_count()});
  EXPECT_EQ(jobs_of(2, 0, 0), Shape{2});
  EXPECT_EQ(jobs_of(2, 3, 0), Shape{3});
  EXPECT_EQ(jobs_of(2, 3, 4), Shape{4});
  EXPECT_EQ(jobs_of(2, 3, 1), Shape{});
}

TEST(CallersPool, IsNotTroubledWithASmallJob) {
  Workload small("small", desc_of(POOL_SUM, {.kernel = 2}), tensor_of({1, 2, 4}),
                 tensor_of({1, 2, 3}));
  Shape jobs;
  EXPECT_EQ(small.run(4, run_backwards, &jobs), small.run(1));
  EXPECT_EQ(jobs, Shape{});
}

TEST(CallersPool, CannotDropTheCheckOfTheIndices) {
  pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 1});
  desc.operation = POOL_UNPOOL;
  desc.indices = POOL_INDICES_PLANE;
  const pool_tensor_t tensor = tensor_of({8, 8, 2048});
  const Values x(8 * 8 * 2048, 1);
  Values y(x.size(), 77);
  Shape indices(x.size());
  indices.back() = 2048;
  pool_execution_t execution = execution_of(x.data(), y.data());
  execution.indices = indices.data();
  execution.run_tasks = [](void*, int64_t, pool_task_t, void*) {};
  EXPECT_TRUE(refuses(pool_plan_run(plan_of(desc, tensor, tensor).get(), &execution), "2048"));
  EXPECT_TRUE(y == Values(x.size(), 77));
}

// A norm this small is done again, to other bits. That must not hang on the floating-point flags,
// which a pool can raise: the one window is shared among threads in the middle of the computation.
TEST(CallersPool, DoesNotDisturbANormWithItsOwnArithmetic) {
  pool_desc_t desc = desc_of(POOL_ROOT_MEAN_SQUARE, {});
  desc.window = POOL_WINDOW_GLOBAL;
  std::vector<double> x(512 * 512);
  for (size_t item = 0; item < x.size(); ++item) x[item] = 1.7e-147 * (1 + item % 7 / 3.0);
  for_each_isa([&] {
    const OwnedPlan plan = plan_of(desc, tensor_of({1, 1, 512, 512}, POOL_LAYOUT_PLAIN, POOL_F64),
                                   tensor_of({1, 1, 1, 1}, POOL_LAYOUT_PLAIN, POOL_F64));
    double alone = 0, on_pool = 0;
    pool_execution_t execution = execution_of(x.data(), &alone);
    ASSERT_EQ(pool_plan_run_part(plan.get(), &execution, 0), POOL_SUCCESS);
    execution.output_data = &on_pool;
    execution.run_tasks = [](void*, int64_t, pool_task_t, void*) {
      volatile float large = 1e30F;
      large = large * large;
    };
    ASSERT_EQ(pool_plan_run(plan.get(), &execution), POOL_SUCCESS);
    EXPECT_EQ(on_pool, alone);
  });
}

TEST(CallersPool, ThatThrowsGetsAStatus) {
  Workload workload = divisible_workload();
  pool_execution_t execution = workload.blank_execution();
  execution.run_tasks = [](void*, int64_t, pool_task_t, void*) {
    throw std::runtime_error("the queue is full");
  };
  EXPECT_TRUE(refuses(pool_plan_run(workload.plan(), &execution), "the queue is full",
                      POOL_INTERNAL_ERROR));
}

}  // namespace
}  // namespace pool::test
