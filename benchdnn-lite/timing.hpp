#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

namespace bench {

// Does something the given number of times, and returns the seconds that this took.
using Trial = std::function<double(int64_t calls)>;

// Alternative ways to do one job. The fastest counts.
using Contestant = std::vector<Trial>;

template <class Action>
double seconds_for(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Trial repeat(std::function<void()> action);

// Times the contestants in interleaved rounds, in about `budget` seconds if their calls are short
// enough. Returns each one's seconds per call in its best round; NaN for an empty contestant.
std::vector<double> race(const std::vector<Contestant>& contestants, double budget);

// Ratios of a rival's time to the first contestant's. Below one it may have lost; below the other
// it clearly has.
inline constexpr double suspect_ratio = 0.95;
inline constexpr double losing_ratio = 0.85;

// Once for each of those ratios that the first contestant falls below, races again for longer and
// replaces `times`. The last contestant is a yardstick, not a rival. Those far behind sit out.
void confirm_losses(std::vector<Contestant> contestants, double budget, std::vector<double>& times);

}  // namespace bench
