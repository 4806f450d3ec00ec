#include "run.hpp"

#include <algorithm>

#include "definition.hpp"
#include "obstacle.hpp"
#include "parser/text.hpp"
#include "primitive.hpp"
#include "streaming.hpp"
#include "timing.hpp"

namespace bench {
namespace {

// Of a problem's time.
constexpr double non_temporal_share = 0.125;

// The primitive cache is off, and each call has another batch size than the one before.
Trial creation_trial(const Library& library, Problem problem) {
  return [&library, problem = std::move(problem)](int64_t calls) mutable {
    double seconds = 0;
    for (int64_t call = 0; call < calls; ++call) {
      problem.shape.batch = problem.shape.batch % 64 + 1;
      const Request request(library, problem);
      Primitive primitive;
      seconds += seconds_for([&] { primitive = request.create(); });
    }
    return seconds;
  };
}

bool admits(const KernelFilter& filter, const std::string& kernel) {
  const auto is_part = [&](const std::string& part) {
    return lower_case(kernel).find(lower_case(part)) != kernel.npos;
  };
  return (filter.wanted.empty() || std::ranges::any_of(filter.wanted, is_part)) &&
         std::ranges::none_of(filter.unwanted, is_part);
}

class Run {
 public:
  Run(const Problem& problem, const RunOptions& options, Result& result)
      : problem_(problem), options_(options), result_(result) {}

  void run(const Libraries& libraries) {
    const Library& library = libraries.front();
    const Primitive primitive = Request(library, problem_).create();
    result_.kernel = kernel_name(library, primitive);
    if (options_.check || options_.time_execution) {
      Tensors& tensors = tensors_.emplace(problem_);
      if (problem_.pass == Pass::backward) prepare_backward(problem_, library, tensors);
    }
    if (options_.check) {
      result_.reason =
          run_and_check(problem_, Execution(library, problem_, primitive, *tensors_), *tensors_);
      result_.outcome = result_.reason.empty() ? Outcome::passed : Outcome::failed;
    }
    if (!options_.is_timed() || result_.outcome == Outcome::failed) return;
    std::vector<Contestant> contestants = {{trial(library, primitive)}};
    for (size_t index = 1; index < libraries.size(); ++index) {
      contestants.push_back(enter_rival(libraries[index], result_.rivals[index - 1]));
    }
    contestants.push_back(limit(false));
    const std::vector<double> times = race_until_steady(
        std::move(contestants), options_.budget_seconds * (1 - non_temporal_share));
    // Last and alone: after non-temporal stores, several calls pass before caches are warm again.
    const double non_temporal =
        race({limit(true)}, options_.budget_seconds * non_temporal_share)[0];
    result_.limit = std::min(times.back(), non_temporal);
    result_.time = times[0];
    for (size_t index = 1; index < libraries.size(); ++index)
      result_.rivals[index - 1].time = times[index];
  }

 private:
  Trial trial(const Library& library, const Primitive& primitive) const {
    if (options_.time_creation) return creation_trial(library, problem_);
    return repeat(
        [execution = Execution(library, problem_, primitive, *tensors_)] { execution.run(); });
  }

  Contestant enter_rival(const Library& library, Rival& rival) const {
    try {
      const Primitive primitive = Request(library, problem_).create();
      rival.kernel = kernel_name(library, primitive);
      for (const std::string& start : options_.skipped_kernels) {
        if (lower_case(rival.kernel).starts_with(lower_case(start))) return {};
      }
      if (!admits(options_.kernel_filter, rival.kernel)) return {};
      if (problem_.kernel_filter && !admits(*problem_.kernel_filter, rival.kernel)) return {};
      return {trial(library, primitive)};
    } catch (const Refusal&) {
      return {};
    }
  }

  Contestant limit(bool non_temporal) const {
    Contestant trials;
    if (!options_.time_execution) return trials;
    for (auto& loop : streaming_loops(problem_, *tensors_, options_.threads, non_temporal)) {
      trials.push_back(repeat(std::move(loop)));
    }
    return trials;
  }

  const Problem& problem_;
  const RunOptions& options_;
  Result& result_;
  std::optional<Tensors> tensors_;
};

}  // namespace

std::string run_and_check(const Problem& problem, const Execution& execution, Tensors& tensors) {
  if (problem.pass == Pass::backward) {
    const std::vector<double> forward_source = tensors.source.values();
    tensors.source.poison();
    execution.run();
    return check_backward(problem, forward_source, tensors);
  }
  tensors.destination.poison();
  if (tensors.workspace) tensors.workspace->poison();
  execution.run();
  return check_forward(problem, tensors);
}

size_t rival_count(const Libraries& libraries) { return std::max<size_t>(libraries.size() - 1, 1); }

Result run_problem(const Problem& problem, const Libraries& libraries, const RunOptions& options) {
  Result result;
  result.rivals.resize(rival_count(libraries));
  result.reason = find_obstacle(problem);
  if (result.reason.empty() && !options.time_creation) {
    result.reason = find_memory_obstacle(problem, options.check);
  }
  if (!result.reason.empty()) {
    result.outcome = Outcome::skipped;
    return result;
  }
  try {
    Run(problem, options, result).run(libraries);
  } catch (const Refusal& refusal) {
    result.outcome = Outcome::skipped;
    result.reason = refusal.what() + explain_refusal(problem);
  } catch (const std::bad_alloc&) {
    result.outcome = Outcome::skipped;
    result.reason = "not enough memory";
  } catch (const std::exception& error) {
    result.outcome = Outcome::failed;
    result.reason = error.what();
  }
  return result;
}

}  // namespace bench
