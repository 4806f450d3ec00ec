#include "timing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace bench {
namespace {

constexpr int min_rounds = 3;
constexpr int planned_rounds = 12;
// An alternative that is this much slower than the best is dropped, after one round, two, or more.
constexpr std::array<double, min_rounds> hopeless = {2, 1.4, 1.2};
// Shorter calls get all their rounds, whatever the budget.
constexpr double min_single_round_seconds = 0.02;
// Shorter ones are made twice even so: a host may stall any call for tens of milliseconds.
constexpr double min_single_call_seconds = 1;

// A race is repeated, for `budgets` times as long, if a contestant's spread is above `spread`.
struct Repeat {
  double spread;
  double budgets;
};
constexpr std::array<Repeat, 2> repeats = {{{1.05, 2}, {1.15, 8}}};

class Runner {
 public:
  Runner(const Contestant& trials, double share, double budget)
      : trials_(trials),
        share_(share),
        too_long_(std::max(budget, min_single_round_seconds)),
        best_(trials.size(), INFINITY) {}

  // Returns false once its time is spent. A call that takes too long is not repeated.
  bool run_round(int round) {
    if (trials_.empty() || (round > 0 && is_too_long())) return false;
    if (round >= min_rounds && spent_ >= share_) return false;
    double fastest = INFINITY;
    for (size_t index = 0; index < trials_.size(); ++index) {
      if (round > 0 && best_[index] > hopeless[std::min(round, min_rounds) - 1] * best()) continue;
      double time = 0;
      spent_ += seconds_for([&] { time = sample(trials_[index]); });
      best_[index] = std::min(best_[index], time);
      fastest = std::min(fastest, time);
    }
    rounds_.insert(std::ranges::upper_bound(rounds_, fastest), fastest);
    return true;
  }

  double best() const { return best_.empty() ? NAN : std::ranges::min(best_); }
  bool is_too_long() const { return best() >= too_long_; }
  // The second best round over the best. An undisturbed time comes up more than once.
  double spread() const { return rounds_.size() < 2 ? 1 : rounds_[1] / rounds_[0]; }

 private:
  // The first call brings the caches back from the state that the others left them in.
  double sample(const Trial& trial) const {
    const double first = std::max(trial(1), 1e-8);
    if (first >= std::max(too_long_, min_single_call_seconds)) return first;
    const double slice = share_ / planned_rounds / static_cast<double>(trials_.size());
    const double calls = std::floor(slice / first);
    if (calls <= 1) return std::min(first, trial(1));
    return trial(static_cast<int64_t>(calls)) / calls;
  }

  const Contestant& trials_;
  double share_;
  double too_long_;
  double spent_ = 0;
  std::vector<double> best_;    // of each alternative
  std::vector<double> rounds_;  // the fastest first
};

std::vector<Runner> run_race(const std::vector<Contestant>& contestants, double budget) {
  std::vector<Runner> runners;
  runners.reserve(contestants.size());
  for (const Contestant& contestant : contestants) {
    runners.emplace_back(contestant, budget / static_cast<double>(contestants.size()), budget);
  }
  bool running = true;
  for (int round = 0; running; ++round) {
    running = false;
    // There and back, so that nobody always inherits the caches from the same other.
    for (size_t turn = 0; turn < runners.size(); ++turn) {
      running |= runners[round % 2 == 0 ? turn : runners.size() - 1 - turn].run_round(round);
    }
  }
  return runners;
}

std::vector<double> times_of(const std::vector<Runner>& runners) {
  std::vector<double> times(runners.size());
  std::ranges::transform(runners, times.begin(), &Runner::best);
  return times;
}

}  // namespace

Trial repeat(std::function<void()> action) {
  return [action = std::move(action)](int64_t calls) {
    return seconds_for([&] {
      for (int64_t call = 0; call < calls; ++call) action();
    });
  };
}

std::vector<double> race(const std::vector<Contestant>& contestants, double budget) {
  return times_of(run_race(contestants, budget));
}

std::vector<double> race_until_steady(std::vector<Contestant> contestants, double budget) {
  std::vector<Runner> runners = run_race(contestants, budget);
  std::vector<double> times = times_of(runners);
  for (const Repeat& next : repeats) {
    const auto is_steady = [&](const Runner& runner) { return runner.spread() <= next.spread; };
    if (std::all_of(runners.begin(), runners.end() - 1, is_steady)) break;
    for (size_t place = 0; place < times.size(); ++place) {
      if (runners[place].is_too_long()) contestants[place].clear();
    }
    runners = run_race(contestants, budget * next.budgets);
    // Not the best of both races: only times from the same moments compare fairly.
    for (size_t place = 0; place < times.size(); ++place) {
      if (!contestants[place].empty()) times[place] = runners[place].best();
    }
  }
  return times;
}

}  // namespace bench
