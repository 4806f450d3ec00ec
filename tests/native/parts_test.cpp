// Running a plan one part at a time.
#include <algorithm>
#include <numeric>
#include <random>

#include "native/workloads.hpp"

namespace pool::test {
namespace {

TEST(Parts, GiveTheSameBitsInAnyOrder) {
  for_each_isa([] {
    for (Workload& workload : workloads()) {
      const std::string expected = workload.run(2);
      Shape order(workload.part_count());
      std::iota(order.begin(), order.end(), 0);
      std::shuffle(order.begin(), order.end(), std::mt19937(order.size()));
      const pool_execution_t execution = workload.blank_execution();
      for (const int64_t part : order)
        ASSERT_EQ(pool_plan_run_part(workload.plan(), &execution, part), POOL_SUCCESS);
      EXPECT_TRUE(workload.bits() == expected) << workload.name();
    }
  });
}

TEST(Parts, WriteApartFromOneAnother) {
  // Sums of ones are never 0, so each write shows.
  const Values x(8 * 200 * 200, 1);
  for_each_isa([&] {
    const OwnedPlan plan = plan_of(desc_of(POOL_SUM, {.kernel = 1, .stride = 5}),
                                   tensor_of({1, 8, 200, 200}), tensor_of({1, 8, 40, 40}));
    int64_t count = 0;
    ASSERT_EQ(pool_plan_part_count(plan.get(), &count), POOL_SUCCESS);
    ASSERT_GT(count, 1);
    Values writes(8 * 40 * 40);
    for (int64_t part = 0; part < count; ++part) {
      Values y(writes.size());
      const pool_execution_t execution = execution_of(x.data(), y.data());
      ASSERT_EQ(pool_plan_run_part(plan.get(), &execution, part), POOL_SUCCESS);
      std::ranges::transform(writes, y, writes.begin(), std::plus());
    }
    EXPECT_TRUE(writes == Values(writes.size(), 1));
  });
}

TEST(Parts, KeepToTheCallingThread) {
  for (Workload& workload : workloads()) {
    pool_execution_t execution = workload.blank_execution();
    execution.run_tasks = [](void*, int64_t, pool_task_t, void*) { ADD_FAILURE(); };
    EXPECT_EQ(pool_plan_run_part(workload.plan(), &execution, 0), POOL_SUCCESS);
  }
}

TEST(Parts, AreFromOneToHundreds) {
  const auto count_of = [](uint32_t operation, const Shape& shape) {
    pool_desc_t desc = desc_of(POOL_MAX, {});
    desc.operation = operation;
    desc.indices = POOL_INDICES_PLANE;
    int64_t count = 0;
    pool_plan_part_count(plan_of(desc, tensor_of(shape), tensor_of(shape)).get(), &count);
    return count;
  };
  EXPECT_EQ(count_of(POOL_FORWARD, {0, 2, 2}), 1);
  EXPECT_EQ(count_of(POOL_FORWARD, {2, 2, 2}), 1);
  EXPECT_EQ(count_of(POOL_FORWARD, {4096, 4096, 4096}), 768);
  EXPECT_EQ(count_of(POOL_UNPOOL, {4096, 4096, 4096}), 1);
}

}  // namespace
}  // namespace pool::test
