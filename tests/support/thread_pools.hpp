// Thread pools for oneDNN's interface, in whichever header the include path offers.
#pragma once

#include <oneapi/dnnl/dnnl_threadpool_iface.hpp>
#include <thread>
#include <utility>
#include <vector>

namespace pool::test {

// Starts a thread for each task, and counts what it is asked.
class BlockingPool : public dnnl::threadpool_interop::threadpool_iface {
 public:
  using Task = std::function<void(int, int)>;

  int get_num_threads() const override { return 3; }
  bool get_in_parallel() const override { return is_member; }
  uint64_t get_flags() const override { return 0; }
  void parallel_for(int count, const Task& task) override {
    ++jobs;
    run(count, task);
  }
  void wait() override { ++waits; }

  static inline thread_local bool is_member = false;
  bool runs_one_by_one = false;
  int jobs = 0;
  int waits = 0;

 protected:
  void run(int count, const Task& task) const {
    std::vector<std::thread> threads;
    for (int number = count - 1; number >= 0; --number) {
      threads.emplace_back([&, number] {
        is_member = true;
        task(number, count);
      });
      if (runs_one_by_one) threads.back().join();
    }
    for (std::thread& thread : threads) {
      if (thread.joinable()) thread.join();
    }
  }
};

// Asynchronous as oneDNN 3.11 has it: a job starts by itself, when the one before has ended.
class OrderedPool : public BlockingPool {
 public:
  uint64_t get_flags() const override { return ASYNCHRONOUS; }
  void parallel_for(int count, const Task& task) override {
    ++jobs;
    latest_ = std::jthread([this, count, task, earlier = std::move(latest_)]() mutable {
      if (earlier.joinable()) earlier.join();
      run(count, task);
    });
  }
  void wait() override {
    ++waits;
    latest_ = {};
  }

 private:
  std::jthread latest_;
};

// Starts nothing before wait(), so a library that blocks hangs, and one that skips the queue reads
// what earlier jobs have yet to write.
class DeferringPool : public BlockingPool {
 public:
  uint64_t get_flags() const override { return ASYNCHRONOUS; }
  void parallel_for(int count, const Task& task) override {
    ++jobs;
    queue_.emplace_back(count, task);
  }
  void wait() override {
    ++waits;
    for (const auto& [count, task] : std::exchange(queue_, {})) run(count, task);
  }

 private:
  std::vector<std::pair<int, Task>> queue_;
};

}  // namespace pool::test
