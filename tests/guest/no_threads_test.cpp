// A process that cannot start threads, as at a container's limit.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <cerrno>

#include "guest/job.hpp"
#include "support/process.hpp"

namespace {
int startable_threads = 0;
bool threads_ever_begin = true;
}  // namespace

// Takes the place of the C library's.
[[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                  const pthread_attr_t* attributes,
                                                  void* (*body)(void*), void* argument) noexcept {
  if (startable_threads == 0) return EAGAIN;
  --startable_threads;
  const auto real = reinterpret_cast<decltype(pthread_create)*>(dlsym(RTLD_NEXT, "pthread_create"));
  return threads_ever_begin ? real(thread, attributes, body, argument) : 0;
}

namespace pool::test {
namespace {

TEST(WithoutThreads, ACallCarriesOnWithThoseThatStart) {
  EXPECT_TRUE(holds_in_child([] {
    Job job;
    job.desc.thread_count = 4;
    const auto leaves = [&](int startable, size_t workers) {
      startable_threads = startable;
      return job.succeeds_with(pool_compute) && other_threads().size() == workers;
    };
    return leaves(0, 0) && leaves(1, 1) && leaves(100, 3);
  }));
}

TEST(WithoutThreads, ACallDoesNotWaitForOnesThatNeverBegin) {
  EXPECT_TRUE(holds_in_child([] {
    startable_threads = 3;
    threads_ever_begin = false;
    Job job;
    job.desc.thread_count = 4;
    return job.succeeds_with(pool_compute) && startable_threads == 0;
  }));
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
