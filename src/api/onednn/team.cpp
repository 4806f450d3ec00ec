#include "api/onednn/team.hpp"

#include <utility>

namespace pool::onednn {

void Team::join() noexcept {
  std::unique_lock lock(mutex_);
  if (std::exchange(has_started_, true)) {
    while (!has_ended_) take_task_or_sleep(lock);
    return;
  }
  lock.unlock();
  work_(Threads(0, this));
  work_ = nullptr;  // the pool may keep its job for long
  lock.lock();
  has_ended_ = true;
  changed_.notify_all();
}

void Team::wait() {
  std::unique_lock lock(mutex_);
  while (!has_ended_) changed_.wait(lock);
}

void Team::run(int64_t count, TaskFunction task, void* context) const {
  std::unique_lock lock(mutex_);
  round_ = {task, context, count, count};
  changed_.notify_all();
  while (round_.unfinished != 0) take_task_or_sleep(lock);
}

void Team::take_task_or_sleep(std::unique_lock<std::mutex>& lock) const {
  if (round_.unclaimed == 0) return changed_.wait(lock);
  const int64_t number = --round_.unclaimed;
  lock.unlock();
  round_.task(round_.context, number);
  lock.lock();
  if (--round_.unfinished == 0) changed_.notify_all();
}

}  // namespace pool::onednn
