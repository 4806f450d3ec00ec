#include "summary.hpp"

#include <fmt/format.h>

#include <map>

namespace bench {
namespace {

constexpr size_t slowest_shown = 10;
// Of a rival's time to the library's. Below one it may have lost; below the other it clearly has.
constexpr double suspect_ratio = 0.95;
constexpr double losing_ratio = 0.85;

class GeometricMean {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    log_sum_ += std::log(value);
    ++count_;
  }

  double value() const { return count_ == 0 ? NAN : std::exp(log_sum_ / count_); }

 private:
  double log_sum_ = 0;
  int count_ = 0;
};

struct Summary {
  void add(const Problem& problem, const Result& result, const Rival& rival) {
    const double value = result.ratio(rival);
    ++count;
    share.add(result.share());
    rival_share.add(result.share(rival));
    ratio.add(value);
    if (rival.kernel.starts_with("jit")) ratio_to_jit.add(value);
    if (rival.kernel.starts_with("ref")) ratio_to_reference.add(value);
    if (value < losing_ratio) ++losses;
    if (std::isnan(value) || value >= worst_ratio) return;
    worst_ratio = value;
    worst =
        fmt::format("{} mb{} {}", label_of(problem), problem.shape.batch, algorithm_of(problem));
  }

  void print(const std::string& kind, size_t width) const {
    fmt::print("{:{}} {:5} {:>7} {:>7} {:>7} {:>6} {:>8} {:>7} {:5} {}\n", kind, width, count,
               figure(ratio.value()), figure(ratio_to_jit.value()),
               figure(ratio_to_reference.value()), figure(share.value(), 3),
               figure(rival_share.value(), 3), figure(worst_ratio), losses, worst);
  }

  int count = 0;
  int losses = 0;
  GeometricMean share, rival_share, ratio, ratio_to_jit, ratio_to_reference;
  double worst_ratio = NAN;
  std::string worst;
};

}  // namespace

std::string figure(double value, int decimals) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}f}", value, decimals);
}

void print_means(const std::vector<Row>& rows, size_t rival, const std::string& rival_name,
                 size_t kind_width) {
  std::map<std::string, Summary> by_kind;
  Summary overall;
  for (const auto& [problem, result] : rows) {
    if (std::isnan(result.time)) continue;
    by_kind[kind_of(*problem)].add(*problem, result, result.rivals[rival]);
    overall.add(*problem, result, result.rivals[rival]);
  }
  if (overall.count == 0) return;
  fmt::print("\nGeometric means. A ratio above 1 means that lib is faster{}.\n",
             rival_name.empty() ? "" : " than " + rival_name);
  fmt::print("{:{}} {:>5} {:>7} {:>7} {:>7} {:>6} {:>8} {:>7} <{} worst problem\n", "kind",
             kind_width, "count", "ratio", "to jit", "to ref", "share", "vs share", "worst",
             losing_ratio);
  for (const auto& [kind, summary] : by_kind) summary.print(kind, kind_width);
  overall.print("overall", kind_width);
}

void print_replay(const std::vector<Row>& rows, size_t rival, const std::string& rival_name) {
  int64_t all_calls = 0;
  Usage logged;
  double time = 0;
  double rival_time = 0;
  for (const auto& [problem, result] : rows) {
    const auto [calls, seconds] = problem->usage;
    all_calls += calls;
    const double rival_call = rival_name.empty() ? 0 : result.rivals[rival].time;
    if (std::isnan(result.time + rival_call)) continue;
    logged.calls += calls;
    logged.seconds += seconds;
    time += result.time * static_cast<double>(calls);
    rival_time += rival_call * static_cast<double>(calls);
  }
  if (logged.calls == 0) return;
  fmt::print("\nThe time of {} of the log's {} pooling calls:\n", logged.calls, all_calls);
  fmt::print("{:12.3f} ms as logged\n{:12.3f} ms on lib\n", logged.seconds * 1e3, time * 1e3);
  if (rival_name.empty()) return;
  fmt::print("{:12.3f} ms on {}, a ratio of {:.2f}\n", rival_time * 1e3, rival_name,
             rival_time / time);
}

void print_skipped(const std::vector<Row>& rows) {
  std::map<std::string, size_t> counts;
  for (const Row& row : rows) {
    if (row.result.outcome == Outcome::skipped) ++counts[row.result.reason];
  }
  if (!counts.empty()) fmt::print("\nSkipped:\n");
  for (const auto& [reason, count] : counts) fmt::print("{:5} {}\n", count, reason);
}

void print_slowest(const std::vector<Row>& rows, size_t rival) {
  std::multimap<double, const Row*> slowest;
  for (const Row& row : rows) {
    const double ratio = row.result.ratio(row.result.rivals[rival]);
    if (ratio < suspect_ratio) slowest.emplace(ratio, &row);
    if (slowest.size() > slowest_shown) slowest.erase(std::prev(slowest.end()));
  }
  if (!slowest.empty()) fmt::print("\nSlowest against it, on repeated measurement:\n");
  for (const auto& [ratio, row] : slowest) {
    fmt::print("{:5.2f} {}  # {}\n", ratio, to_string(*row->problem), row->result.kernel);
  }
}

}  // namespace bench
