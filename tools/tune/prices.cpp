#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <regex>

#include "commands.hpp"
#include "core/rounds.hpp"
#include "cpu/plan/cost.hpp"
#include "layers.hpp"

namespace pool::tuning {
namespace {

constexpr double cycles_in_a_second = 3e9;

struct Timing {
  Schedule schedule;
  double seconds;
};

// A layer under every strategy that can take it.
struct Sample {
  std::string description;
  std::vector<Timing> timings;
};
using Samples = std::span<const Sample>;

// Takes real times, or stands in for them on an emulated CPU: a first run marks each call for the
// tracer, and a second reads the cycles that were modelled for those.
class Stopwatch {
 public:
  explicit Stopwatch(const FitOptions& options) : options_(options), cycles_(options.cycles_path) {}

  double seconds(Layer& layer, const Plan& plan) {
    if (options_.traces) return layer.trace(plan), 1;
    if (options_.cycles_path.empty()) return layer.seconds(plan);
    double cycles = 0;
    if (!(cycles_ >> cycles))
      throw std::runtime_error("too few figures in " + options_.cycles_path);
    return cycles / cycles_in_a_second;
  }

 private:
  const FitOptions& options_;
  std::ifstream cycles_;
};

Sample time_strategies(Layer layer, Stopwatch& stopwatch) {
  const Plan chosen(layer.problem());
  Sample sample = {layer.describe(), {}};
  for (const Implementation& each : vector_implementations(chosen.implementation().isa)) {
    if (const std::optional<Plan> plan = chosen.with_implementation(each))
      sample.timings.push_back({plan->schedule(), stopwatch.seconds(layer, *plan)});
  }
  return sample;
}

double estimate(const Timing& timing) {
  const Schedule& schedule = timing.schedule;
  return estimate_cycles(schedule.lowered, schedule.pipeline, schedule.tiling);
}

double chosen_seconds(const Sample& sample) {
  return std::ranges::min_element(sample.timings, {}, estimate)->seconds;
}

// The chosen strategy's time over the fastest one's.
double regret(const Sample& sample) {
  return chosen_seconds(sample) /
         std::ranges::min_element(sample.timings, {}, &Timing::seconds)->seconds;
}

// Regret alone is flat almost everywhere, so the error in each estimate's ratio to the fastest
// counts too, for strategies that come near it.
double loss(Samples samples) {
  double sum = 0;
  for (const Sample& sample : samples) {
    const Timing& best = *std::ranges::min_element(sample.timings, {}, &Timing::seconds);
    // A user minds one bad choice more than several close ones.
    sum += 5 * (std::pow(regret(sample), 2) - 1);
    // Estimates also decide how many threads a job is worth, so they must stay cycles.
    sum += 0.3 * std::abs(std::log(estimate(best) / (best.seconds * cycles_in_a_second)));
    for (const Timing& timing : sample.timings) {
      const double ratio = timing.seconds / best.seconds;
      sum += std::abs(std::log(estimate(timing) / estimate(best) / ratio)) / (ratio * ratio);
    }
  }
  return sum;
}

// One price at a time, in ever smaller steps. A step must gain enough not to be noise.
void fit(Samples samples, const std::vector<const Price*>& prices) {
  double least = loss(samples);
  for (const double step : {1.5, 1.5, 1.5, 1.2, 1.2, 1.2, 1.08, 1.08}) {
    for (const Price* const price : prices) {
      for (const double factor : {step, 1 / step}) {
        const double before = std::exchange(price->value, price->value * factor);
        const double now = loss(samples);
        if (now < 0.9995 * least) {
          least = now;
        } else {
          price->value = before;
        }
      }
    }
  }
}

void report(const char* title, Samples samples) {
  double sum = 0;
  for (const Sample& sample : samples) sum += std::log(regret(sample));
  const Sample& worst = *std::ranges::max_element(samples, {}, regret);
  fmt::print("{}: {:.3f} times the fastest strategy's time, and {:.2f} on {}\n", title,
             std::exp(sum / static_cast<double>(samples.size())), regret(worst), worst.description);
}

// From the repository's root, whatever the compiler was given.
std::string path_of(const Price& price) {
  const std::string path = price.file;
  return path.substr(path.rfind("src/cpu/"));
}

std::vector<std::string> lines_of(const Price& price) {
  std::vector<std::string> lines;
  std::ifstream file(path_of(price));
  if (!file) throw std::runtime_error("run this from the root of the repository");
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

const std::regex& definition() {
  static const std::regex pattern(R"(Price (\w+)\{([^,}]+)([^}]*)\})");
  return pattern;
}

std::string name_of(const Price& price) {
  const std::string line = lines_of(price).at(price.line - 1);
  std::smatch match;
  std::regex_search(line, match, definition());
  return match[1];
}

void rewrite(const Price& price) {
  std::vector<std::string> lines = lines_of(price);
  std::string& line = lines.at(price.line - 1);
  line = std::regex_replace(line, definition(),
                            has_arm_prices ? fmt::format("Price $1{{$2, {:.3g}}}", price.value)
                                           : fmt::format("Price $1{{{:.3g}$3}}", price.value));
  std::ofstream file(path_of(price));
  for (const std::string& each : lines) file << each << '\n';
}

// The most that a sample's chosen strategy slows down without it.
double worth_of(const Price& price, Samples samples) {
  const double value = price.value;
  const double neutral = name_of(price).ends_with("factor") ? 1 : 0;
  double worth = 1;
  for (const Sample& sample : samples) {
    const double with = chosen_seconds(sample);
    price.value = neutral;
    worth = std::max(worth, chosen_seconds(sample) / with);
    price.value = value;
  }
  return worth;
}

}  // namespace

void fit_prices(test::Random& random, int count, const FitOptions& options) {
  std::vector<const Price*> free_prices;
  const std::regex pattern(options.only);
  for (const Price* const price : Price::all()) {
    if (std::regex_search(name_of(*price), pattern)) free_prices.push_back(price);
  }
  std::vector<Sample> samples;
  samples.reserve(count);
  Stopwatch stopwatch(options);
  const bool is_modelled = options.traces || !options.cycles_path.empty();
  // One list of prices serves both, so half of the layers are held to AVX2.
  for (int draw = 0; draw < count; ++draw) {
    const bool narrows = draw % 2 == 0 && effective_isa() == Isa::avx512 && is_available(Isa::avx2);
    const test::IsaScope scope(narrows ? Isa::avx2 : effective_isa());
    samples.push_back(time_strategies(Layer(random, is_modelled ? 1 << 17 : 1 << 21), stopwatch));
  }
  if (options.traces) return;
  std::erase_if(samples, [](const Sample& sample) { return sample.timings.size() < 2; });
  if (samples.size() < 3) throw std::runtime_error("too few layers have a choice of strategy");
  const Samples held_out = Samples(samples).first(samples.size() / 3);
  std::vector<std::pair<double, double>> before;
  for (const Price* const price : Price::all())
    before.emplace_back(price->value, worth_of(*price, samples));
  report("Held out, before", held_out);
  fit(Samples(samples).subspan(held_out.size()), free_prices);
  report("Held out, fitted", held_out);

  fmt::print("{:32}{:>8}{:>8}{:>8}\n", "price", "before", "fitted", "worth");
  for (size_t number = 0; number < before.size(); ++number) {
    const Price& price = *Price::all()[number];
    const auto [value, worth] = before[number];
    fmt::print("{:32}{:8.3g}{:8.3g}{:8.2f}\n", name_of(price), value, price.value, worth);
    if (options.writes && price.value != value) rewrite(price);
  }
}

}  // namespace pool::tuning
