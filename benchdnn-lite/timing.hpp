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

// Races again, for longer, while some contestant's best round stands alone: who wins plays no part.
// The last contestant is a yardstick, whose rounds are not judged.
std::vector<double> race_until_steady(std::vector<Contestant> contestants, double budget);

}  // namespace bench
