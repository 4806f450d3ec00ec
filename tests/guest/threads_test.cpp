// The threads that the library starts in its host. Most tests run in a child, which has none yet.
#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <latch>

#include "guest/job.hpp"
#include "support/process.hpp"

namespace pool::test {
namespace {

bool succeeds_on(int thread_count) {
  Job job;
  job.desc.thread_count = thread_count;
  return job.succeeds_with(pool_compute);
}

void keep_to_one_cpu() {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(sched_getcpu(), &cpus);
  sched_setaffinity(0, sizeof cpus, &cpus);
}

TEST(Threads, StartOnFirstNeed) {
  EXPECT_TRUE(holds_in_child([] {
    return pool_set_thread_count(3) == POOL_SUCCESS && Job(8).succeeds_with(pool_compute) &&
           other_threads().empty() && succeeds_on(2) && other_threads().size() == 1 &&
           succeeds_on(0) && other_threads().size() == 2;
  }));
}

TEST(Threads, AreSharedByCallersAndKeepToTheLimit) {
  EXPECT_TRUE(holds_in_child([] {
    setenv("OMP_NUM_THREADS", "32", 1);
    pool_set_thread_count(2);
    static std::latch all_have_called(10);
    static std::atomic<int> successes = 0;
    for (int caller = 0; caller < 10; ++caller) {
      std::thread([] {
        successes += succeeds_on(0) ? 1 : 0;
        all_have_called.count_down();
        pause();
      }).detach();
    }
    all_have_called.wait();
    return successes == 10 && other_threads().size() == 11;
  }));
}

TEST(Threads, DefaultToTheVariableOrElseTheUsableCpus) {
  const std::pair<const char*, int> cases[] = {{"3", 3},   {" 5 ,2", 5}, {"99999999999", 1024},
                                               {"0", 1},   {"-4", 1},    {"3x", 1},
                                               {"all", 1}, {"", 1},      {nullptr, 1}};
  EXPECT_GE(pool_get_thread_count(), 1);  // which a child must not inherit
  for (const auto& row : cases) {
    EXPECT_TRUE(holds_in_child([&] {
      row.first != nullptr ? setenv("OMP_NUM_THREADS", row.first, 1) : unsetenv("OMP_NUM_THREADS");
      keep_to_one_cpu();
      return pool_get_thread_count() == row.second;
    })) << row.first;
  }
}

TEST(Threads, TakeNeitherSignalsNorThePinningOfTheirStarter) {
  EXPECT_TRUE(holds_in_child([] {
    pid_t starter = 0;
    bool is_right = false;
    std::thread([&] {
      starter = gettid();
      keep_to_one_cpu();
      const std::string usual = status_of(starter, "SigBlk");
      is_right = succeeds_on(2) && status_of(starter, "SigBlk") == usual;
    }).join();
    std::vector<pid_t> workers = other_threads();
    std::erase(workers, starter);
    wait_until_asleep(workers.at(0));
    const uint64_t blocked = std::stoull(status_of(workers[0], "SigBlk"), nullptr, 16);
    const auto blocks = [&](int signal) { return (blocked >> (signal - 1) & 1) != 0; };
    return is_right && blocks(SIGINT) && blocks(SIGCHLD) && !blocks(SIGSEGV) &&
           status_of(workers[0], "Cpus_allowed") == status_of(gettid(), "Cpus_allowed");
  }));
}

TEST(Threads, StayAsleepForAJobThatHasNoTaskForThem) {
  EXPECT_TRUE(holds_in_child([] {
    if (!succeeds_on(2)) return false;
    const pid_t first = other_threads().at(0);
    if (!succeeds_on(3)) return false;
    std::vector<pid_t> later = other_threads();
    std::erase(later, first);
    wait_until_asleep(later.at(0));
    const std::string sleeps = status_of(later[0], "voluntary_ctxt_switches");
    for (int job = 0; job < 20; ++job) {
      if (!succeeds_on(2)) return false;
    }
    wait_until_asleep(later[0]);
    // It may have been seen asleep on its way, in a call of the system.
    return std::stoi(status_of(later[0], "voluntary_ctxt_switches")) <= std::stoi(sleeps) + 2;
  }));
}

TEST(Threads, WorkInParentAndChildOfAForkInTheMiddleOfAJob) {
  ASSERT_TRUE(succeeds_on(5));
  const std::jthread caller([](const std::stop_token& stop) {
    Job job;
    job.desc.thread_count = 5;
    while (!stop.stop_requested()) {
      ASSERT_EQ(pool_compute(&job.desc, &job.input, job.source.data(), &job.output,
                             job.result.data(), nullptr),
                POOL_SUCCESS);
    }
    EXPECT_TRUE(job.is_done());
  });
  for (int round = 0; round < 30; ++round) {
    ASSERT_TRUE(holds_in_child(
        [] { return succeeds_on(3) && other_threads().size() == 2 && succeeds_on(5); }));
  }
}

}  // namespace
}  // namespace pool::test
