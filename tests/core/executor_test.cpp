// The library's own threads, and the scratch that they share.
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include "common/system.hpp"
#include "cpu/base/large_scratch.hpp"
#include "cpu/base/threading.hpp"
#include "support/process.hpp"

namespace pool::test {
namespace {

template <class Task>
void run_tasks(int count, Task task) {
  own_executor()->run(
      count, [](void* context, int64_t number) { (*static_cast<Task*>(context))(number); }, &task);
}

// No task ends before all have begun, so each needs a thread.
std::vector<pid_t> threads_of_a_meeting(int count) {
  // A worker that is still leaving the last job may take another's task.
  for (const pid_t thread : other_threads()) wait_until_asleep(thread);
  std::vector<pid_t> threads(count);
  std::latch all_have_begun(count);
  run_tasks(count, [&](int64_t number) {
    threads[number] = gettid();
    all_have_begun.arrive_and_wait();
  });
  return threads;
}

bool runs_each_task_once(int count) {
  std::vector<int> runs(count);
  run_tasks(count, [&](int64_t number) { ++runs[number]; });
  return runs == std::vector<int>(count, 1);
}

TEST(Workers, RunEachTaskOnceForManyCallers) {
  std::vector<std::jthread> callers(4);
  for (std::jthread& caller : callers) {
    caller = std::jthread([] {
      for (int job = 0; job < 3000; ++job) ASSERT_TRUE(runs_each_task_once(2 + job % 6));
    });
  }
}

TEST(Workers, SleepWhenIdleAndWakeForTheSameTask) {
  const std::vector<pid_t> threads = threads_of_a_meeting(4);
  EXPECT_EQ(threads[0], gettid());
  EXPECT_EQ(threads_of_a_meeting(4), threads);
}

TEST(Workers, WakeACallerThatSleptUntilTheEnd) {
  const pid_t caller = gettid();
  std::atomic<bool> has_begun = false;
  bool has_ended = false;
  run_tasks(2, [&](int64_t number) {
    if (number == 0) {
      while (!has_begun) std::this_thread::yield();
    } else {
      has_begun = true;
      wait_until_asleep(caller);
      has_ended = true;
    }
  });
  EXPECT_TRUE(has_ended);
}

TEST(Workers, LeaveASecondCallerToWorkAlone) {
  run_tasks(2, [](int64_t) {
    std::thread([] {
      std::vector<pid_t> threads(3);
      run_tasks(3, [&](int64_t number) { threads[number] = gettid(); });
      EXPECT_EQ(threads, std::vector<pid_t>(3, gettid()));
    }).join();
  });
}

TEST(LargeScratch, HasABlockForEachCpuAndThenSleeps) {
  LargeScratch::reserve();
  std::vector<std::optional<LargeScratch>> held(usable_cpu_count());
  std::set<std::byte*> blocks;
  for (std::optional<LargeScratch>& scratch : held) blocks.insert(scratch.emplace().data());
  EXPECT_EQ(blocks.size(), held.size());

  std::atomic<pid_t> latecomer = 0;
  std::byte* const freed = held.back()->data();
  const std::jthread thread([&] {
    latecomer = gettid();
    EXPECT_EQ(LargeScratch().data(), freed);
  });
  while (latecomer == 0) std::this_thread::yield();
  wait_until_asleep(latecomer);
  held.back().reset();
}

TEST(Fork, FreesLargeScratchInTheChild) {
  LargeScratch::reserve();
  const std::vector<LargeScratch> held(usable_cpu_count());
  EXPECT_TRUE(holds_in_child([] { return LargeScratch().data() != nullptr; }));
}

}  // namespace
}  // namespace pool::test
