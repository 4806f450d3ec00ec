// Lets work that forks and joins run inside one job of a pool that nobody may wait for.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "cpu/base/threading.hpp"

namespace pool::onednn {

// The first thread to join runs the work, and the others take tasks from it until it ends. Nobody
// waits for a thread that has yet to join, so the pool may start them in any order, or one by one.
class Team final : public Executor {
 public:
  Team(int size, std::function<void(const Threads&)> work) : size_(size), work_(std::move(work)) {}

  // Each returns when the work has ended.
  void join() noexcept;
  void wait();

  int thread_count(int /*wanted*/) const override { return size_; }
  void run(int64_t count, TaskFunction task, void* context) const override;

 private:
  // The tasks of the latest run().
  struct Round {
    TaskFunction task;
    void* context;
    int64_t unclaimed;
    int64_t unfinished;
  };

  void take_task_or_sleep(std::unique_lock<std::mutex>& lock) const;

  int size_;
  std::function<void(const Threads&)> work_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  mutable Round round_{};
  bool has_started_ = false;
  bool has_ended_ = false;
};

}  // namespace pool::onednn
