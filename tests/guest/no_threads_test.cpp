// A process that cannot start threads, as at a container's limit.
#include <gtest/gtest.h>
#include <pthread.h>

#include <cerrno>

#include "guest/job.hpp"

// Takes the place of the C library's, for OpenMP too.
[[gnu::visibility("default")]] int pthread_create(pthread_t* /*thread*/,
                                                  const pthread_attr_t* /*attributes*/,
                                                  void* (* /*body*/)(void*),
                                                  void* /*argument*/) noexcept {
  return EAGAIN;
}

namespace pool::test {
namespace {

TEST(WithoutThreads, OpenMpEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // the child of a plain fork keeps to one thread
  Job job;
  job.desc.thread_count = 4;
  EXPECT_DEATH(job.succeeds_with(pool_compute), "Resource temporarily unavailable");
}

TEST(WithoutThreads, ACountOfOneWorks) {
  Job job;
  job.desc.thread_count = 1;
  EXPECT_TRUE(job.succeeds_with(pool_compute));
}

TEST(WithoutThreads, TheCallersPoolWorks) {
  Job job;
  job.desc.thread_count = 4;
  pool_plan_t* plan = nullptr;
  ASSERT_EQ(pool_plan_create(&job.desc, &job.input, &job.output, &plan), POOL_SUCCESS);
  int64_t tasks_run = 0;
  pool_execution_t execution{};
  execution.struct_size = sizeof execution;
  execution.input_data = job.source.data();
  execution.output_data = job.result.data();
  execution.pool = &tasks_run;
  execution.run_tasks = [](void* pool, int64_t count, pool_task_t task, void* context) {
    for (int64_t number = 0; number < count; ++number) task(context, number);
    *static_cast<int64_t*>(pool) += count;
  };
  EXPECT_EQ(pool_plan_run(plan, &execution), POOL_SUCCESS);
  EXPECT_GE(tasks_run, 2);
  EXPECT_TRUE(job.is_done());
  pool_plan_destroy(plan);
}

}  // namespace
}  // namespace pool::test
