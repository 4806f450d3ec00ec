#include "scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "obstacle.hpp"
#include "pool/dnnl3/dnnl_threadpool_iface.hpp"
#include "primitive.hpp"
#include "timing.hpp"

namespace bench {
namespace {

// A share that is shorter than this does not repay waking a core.
constexpr double shortest_share = 4e-6;

// Claims many threads, and runs their tasks in turn.
class ModelledCores final : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit ModelledCores(int count) : count_(count) {}

  int get_num_threads() const override { return count_; }
  bool get_in_parallel() const override { return false; }
  uint64_t get_flags() const override { return 0; }
  void wait() override {}
  void parallel_for(int count, const std::function<void(int, int)>& task) override {
    if (job_ == jobs_.size()) jobs_.emplace_back(count, INFINITY);
    std::vector<double>& best = jobs_[job_++];
    in_jobs_ += seconds_for([&] {
      for (int number = 0; number < count; ++number)
        best[number] = std::min(best[number], seconds_for([&] { task(number, count); }));
    });
  }

  // Returns the call's time on that many cores: what it does alone, and each job's longest task.
  double run(const Execution& execution, void* stream) {
    job_ = 0, in_jobs_ = 0;
    const double whole = seconds_for([&] { execution.run(stream); });
    alone_ = std::min(alone_, whole - in_jobs_);
    return std::accumulate(jobs_.begin(), jobs_.end(), alone_, [](double sum, const auto& tasks) {
      const double in_turn = std::accumulate(tasks.begin(), tasks.end(), 0.0);
      return sum + std::max(std::ranges::max(tasks), std::min(shortest_share, in_turn));
    });
  }

  size_t parts() const { return jobs_.empty() ? 1 : jobs_.back().size(); }

 private:
  int count_;
  std::vector<std::vector<double>> jobs_;  // each task's best time
  size_t job_ = 0;
  double in_jobs_ = 0;
  double alone_ = INFINITY;
};

struct Scaling {
  size_t parts;
  double time;
};

// The first is for one core. Then comes the time on real threads.
std::pair<std::vector<Scaling>, double> measure(const Problem& problem, const Library& library,
                                                const std::vector<int>& counts, double budget,
                                                bool times_threads) {
  Tensors tensors(problem);
  if (problem.pass == Pass::backward) prepare_backward(problem, library, tensors);
  const Execution execution(library, problem, Request(library, problem).create(), tensors);
  std::deque<ModelledCores> pools;
  std::vector<Handle> streams;
  streams.reserve(counts.size());
  for (const int count : counts) streams.push_back(library.stream_on(&pools.emplace_back(count)));
  std::vector<Scaling> results(counts.size());
  double spent = 0;
  for (int round = 0; round < 5 || spent < budget; ++round) {
    spent += seconds_for([&] {
      for (size_t index = 0; index < counts.size(); ++index) {
        results[index].time = pools[index].run(execution, streams[index].get());
        results[index].parts = pools[index].parts();
      }
    });
  }
  return {results, times_threads ? race({{repeat([&] { execution.run(); })}}, budget)[0] : NAN};
}

// Figures of one column, by kind of problem.
using Column = std::map<std::string, std::vector<double>>;

void print_column(const std::string& title, const Column& column, size_t width) {
  fmt::print("\n{}\n{:{}} {:>5} {:>6} {:>6} {:>6}\n", title, "kind", width, "count", "mean",
             "least", "most");
  const auto print = [&](const std::string& kind, const std::vector<double>& figures) {
    double logarithms = 0;
    for (const double each : figures) logarithms += std::log(each);
    fmt::print("{:{}} {:5} {:6.2f} {:6.2f} {:6.2f}\n", kind, width, figures.size(),
               std::exp(logarithms / static_cast<double>(figures.size())),
               std::ranges::min(figures), std::ranges::max(figures));
  };
  std::vector<double> all;
  for (const auto& [kind, figures] : column) {
    print(kind, figures);
    all.insert(all.end(), figures.begin(), figures.end());
  }
  if (!all.empty()) print("overall", all);
}

}  // namespace

size_t model_scaling(const std::vector<Problem>& problems, const Library& library,
                     const CommandLine& line, int threads) {
  std::vector<int> counts = {1};
  counts.insert(counts.end(), line.cores.begin(), line.cores.end());
  if (threads > 1) counts.push_back(threads);
  size_t width = 8, skipped = 0;
  for (const Problem& problem : problems) width = std::max(width, kind_of(problem).size());
  fmt::print(
      "lib: {}\nModelled from one core. The ideal gives each core an equal share, of 4 us "
      "or more.\n\n{:{}} {:>10}",
      library.description(), "kind", width, "time us");
  for (const int cores : line.cores) fmt::print(" | {:4} cores: parts speed-up of ideal", cores);
  if (threads > 1) fmt::print(" | {:4} threads: modelled  timed", threads);
  fmt::print(" | problem\n");

  std::vector<Column> columns(counts.size());
  for (const Problem& problem : problems) try {
      std::string obstacle = find_obstacle(problem);
      if (obstacle.empty()) obstacle = find_memory_obstacle(problem, false);
      if (!obstacle.empty()) throw Refusal(obstacle);
      const auto [results, real] =
          measure(problem, library, counts, line.milliseconds_per_problem / 1000.0, threads > 1);
      const double time = results[0].time;
      fmt::print("{:{}} {:10.2f}", kind_of(problem), width, time * 1e6);
      for (size_t index = 1; index <= line.cores.size(); ++index) {
        const double ideal = std::min(time, std::max(time / counts[index], shortest_share));
        const double share = std::min(ideal / results[index].time, 1.0);
        columns[index][kind_of(problem)].push_back(share);
        fmt::print(" | {:17} {:8.2f} {:8.2f}", results[index].parts, time / results[index].time,
                   share);
      }
      if (threads > 1) {
        fmt::print(" | {:22.2f} {:6.2f}", time / results.back().time, time / real);
        columns.back()[kind_of(problem)].push_back(results.back().time / real);
      }
      fmt::print(" | {} mb{} {}\n", label_of(problem), problem.shape.batch, algorithm_of(problem));
    } catch (const Refusal& refusal) {
      ++skipped;
      fmt::print("{:{}} skipped: {} | {}\n", kind_of(problem), width, refusal.what(),
                 label_of(problem));
    }
  for (size_t index = 1; index <= line.cores.size(); ++index)
    print_column(fmt::format("Share of the ideal on {} cores", counts[index]), columns[index],
                 width);
  if (threads > 1)
    print_column(fmt::format("Timed over modelled speed on {} threads", threads), columns.back(),
                 width);
  return skipped;
}

}  // namespace bench
