#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <cstring>
#include <map>

#include "commands.hpp"
#include "core/random_problem.hpp"
#include "cpu/plan/select.hpp"
#include "layers.hpp"

namespace pool::tuning {
namespace {

using test::Random;

constexpr double cliff = 100;  // times a copy

// A problem, and a word for each of its traits.
struct Drawn {
  Problem problem;
  std::string window, pixels, reduction, data;

  std::string kind() const {
    return fmt::format("{} {}{}, {}, {}", traits(problem.source.type).name, reduction,
                       problem.is_forward() ? "" : " gradient", window, pixels);
  }
};

Axis random_axis(Random& random, const std::string& window, int64_t input) {
  if (window == "global") return test::axis_of(input, input, 1);
  if (window == "adaptive")
    return {.input = input, .output = random_size(random, 1, input), .adaptive = true};
  const int64_t most = std::max<int64_t>(input / 2, 2);
  Axis axis = {.input = input, .kernel = random_size(random, 2, window == "small" ? 7 : most)};
  axis.stride = window == "disjoint" ? axis.kernel : random_size(random, 1, axis.kernel);
  if (window == "sliding") axis.stride = 1;
  if (window == "dilated")
    axis.dilation = random_size(random, 1, std::max<int64_t>(most / axis.kernel, 2));
  if (window != "disjoint" && random.one_in(2)) axis.pad_before = axis.pad_after = axis.span() / 2;
  axis.output = std::max<int64_t>(input + 2 * axis.pad_before - axis.span(), 0) / axis.stride + 1;
  return axis;
}

void choose_reduction(Random& random, Drawn& drawn) {
  Problem& problem = drawn.problem;
  const bool is_float = traits(problem.source.type).is_float;
  problem.reduction = random.up_to(Reduction::lp);
  drawn.reduction =
      std::array{"max", "min", "sum", "mean", "rms", "Lp"}[static_cast<int>(problem.reduction)];
  problem.divisor = random.up_to(Divisor::real_elements);
  problem.power = random.pick({1.0, 2.0, 3.0});
  problem.mends_overflow = true;
  problem.nan_rule = random.up_to(NanRule::propagate);
  problem.extremum_start = problem.reduction == Reduction::min ? HUGE_VAL : -HUGE_VAL;
  problem.empty_value = problem.is_extremum() ? problem.extremum_start : 0;
  if (is_float && random.one_in(3)) problem.direction = Direction::backward;
  if (problem.is_extremum() && (!problem.is_forward() || random.one_in(3))) {
    test::add_indices(problem, IndexKind::plane);
    if (problem.is_forward()) drawn.reduction += " with indices";
  }
  if (!is_float && problem.reduction == Reduction::sum) problem.destination.type = DataType::s64;
  if (!is_float && problem.is_norm()) problem.destination.type = DataType::f64;
  problem.sum_skips_nan = is_float && problem.is_forward() && !problem.is_extremum() &&
                          !problem.is_norm() && random.one_in(3);
  if (problem.sum_skips_nan) drawn.reduction += " without NaN";
}

// Of about 2^17 elements, so that the cost of a call does not count and the caches hold them.
Drawn draw(Random& random) {
  using enum DataType;
  using enum test::Format;
  Drawn drawn;
  drawn.window = random.pick(
      {"small", "small", "disjoint", "global", "sliding", "strided", "dilated", "adaptive"});
  const test::Format format = random.pick({plain, plain, channels_last, channels_last, blocked_16});
  const int64_t channels =
      format == blocked_16 ? 16 * random.between(1, 4) : random_size(random, 1, 64);
  drawn.pixels = format == plain || channels == 1 ? "planar"
                 : channels < 16                  ? "few channels"
                                                  : "wide pixels";
  const int rank = random.pick({1, 2, 2, 3});
  const int64_t side = std::llround(std::pow(0x1p17 / static_cast<double>(channels), 1.0 / rank));
  std::array<Axis, 3> axes;
  std::fill(axes.end() - rank, axes.end(), random_axis(random, drawn.window, side));
  const DataType type = random.pick(
      {f32, f32, f32, f64, f64, bf16, f16, f8_e4m3, u8, u8, s8, u16, s16, s32, u32, s64});
  drawn.problem = test::dense_problem(Reduction::max, type, format, 1, channels, axes);
  choose_reduction(random, drawn);
  drawn.data =
      traits(type).is_float ? random.pick({"random", "sparse", "fading", "NaN"}) : "random";
  return drawn;
}

double value_at(const Drawn& drawn, int64_t at, Random& random) {
  const auto noise = static_cast<double>(random.between(1, 100));
  if (drawn.data == "sparse") return random.one_in(20) ? noise : 0;
  if (drawn.data == "NaN") return random.one_in(10) ? NAN : noise;
  if (drawn.data != "fading") return noise;
  const double range = drawn.problem.source.type == DataType::f64 ? 1200 : 170;
  return noise * std::exp2(-range * static_cast<double>(at) /
                           static_cast<double>(drawn.problem.source.layout.extent()));
}

// Reading and writing that many in all.
double seconds_to_copy(size_t bytes) {
  using Clock = std::chrono::steady_clock;
  std::vector<std::byte> memory(bytes);
  std::byte* volatile data = memory.data();
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int round = 0; round < 5; ++round) {
    const Clock::time_point start = Clock::now();
    std::memcpy(data, data + bytes / 2, bytes / 2);
    best = std::min<std::chrono::duration<double>>(best, Clock::now() - start);
  }
  return best.count();
}

struct Tally {
  int count = 0;
  int cliffs = 0;
  double worst = 0;
  std::string example;
};

std::string example_of(const Drawn& drawn, const Plan& plan) {
  const Axis& axis = drawn.problem.axes[2];
  const auto is_pooled = [](const Axis& each) { return each.input > 1; };
  const bool has_kernels = plan.implementation().isa != Isa::scalar;
  return fmt::format("{} data, {} channels, {}D of {} to {}, window {} stride {} dilation {}: {}",
                     drawn.data, drawn.problem.source.layout.sizes[1],
                     std::ranges::count_if(drawn.problem.axes, is_pooled), axis.input, axis.output,
                     axis.kernel, axis.stride, axis.dilation,
                     has_kernels ? describe_kernels(plan.schedule()) : plan.implementation().name);
}

}  // namespace

void hunt_cliffs(Random& random, int count) {
  std::map<std::string, Tally> kinds;
  std::vector<double> ratios;
  for (int number = 0; number < count; ++number) {
    const Drawn drawn = draw(random);
    Layer layer(drawn.problem, [&](int64_t at) { return value_at(drawn, at, random); });
    const Plan plan(drawn.problem);
    const double ratio = layer.seconds(plan, 0) / seconds_to_copy(layer.bytes());
    ratios.push_back(ratio);
    Tally& tally = kinds[drawn.kind()];
    ++tally.count, tally.cliffs += ratio > cliff ? 1 : 0;
    if (ratio > tally.worst) tally.worst = ratio, tally.example = example_of(drawn, plan);
  }
  std::vector<std::pair<std::string, Tally>> sorted(kinds.begin(), kinds.end());
  std::ranges::sort(sorted, std::greater(), [](const auto& kind) { return kind.second.worst; });
  fmt::print("{:>7}{:>8}  kind, and its worst problem\n", "worst", "cliffs");
  for (size_t number = 0; number < sorted.size(); ++number) {
    const auto& [name, tally] = sorted[number];
    if (number >= 10 && tally.cliffs == 0) break;
    fmt::print("{:7.0f}{:5}/{:<2}  {}; {}\n", tally.worst, tally.cliffs, tally.count, name,
               tally.example);
  }
  std::ranges::sort(ratios);
  fmt::print("The median takes {:.1f} times a copy, and {} of {} take over {} times.\n",
             ratios[ratios.size() / 2], ratios.end() - std::ranges::upper_bound(ratios, cliff),
             count, cliff);
}

}  // namespace pool::tuning
