// A flag that one thread waits for: awake at first, since a wake-up takes as long as a small call.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "common/system.hpp"

namespace pool {

class Signal {
 public:
  void raise() {
    if (state_.exchange(raised) == slept_on) wake_sleeper(state_);
  }

  // Lowers it. For each raising, this is true in only one thread.
  bool take() {
    int expected = raised;
    return is_raised() && state_.compare_exchange_strong(expected, lowered);
  }

  // Returns when it has been raised, though another thread may have taken it since.
  void wait() {
    using namespace std::chrono_literals;
    if (is_raised()) return;
    const auto start = std::chrono::steady_clock::now();
    while (!is_raised()) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > 500us) return sleep();
      // The thread that will raise it may need this core.
      waited > 30us ? std::this_thread::yield() : pause();
    }
  }

  // For when its threads are gone.
  void reset() { state_ = lowered; }

 private:
  static constexpr int lowered = 0, raised = 1, slept_on = 2;

  bool is_raised() const { return state_.load(std::memory_order_relaxed) == raised; }

  // Leaves the core's resources to its other hardware thread.
  static void pause() {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }

  void sleep() {
    int expected = lowered;
    if (state_.compare_exchange_strong(expected, slept_on)) sleep_while_equal(state_, slept_on);
  }

  std::atomic<int> state_ = lowered;
};

}  // namespace pool
