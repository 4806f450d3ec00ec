// The engine: that it takes every problem it should, and the corners that random ones miss.
#include <gtest/gtest.h>

#include <cmath>

#include "core/bounds.hpp"
#include "core/describe.hpp"
#include "core/random_layout.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "cpu/base/tensor_view.hpp"

namespace pool::test {
namespace {

// On every loop that takes it. The test fails unless each instruction set has one, but for the
// types that AVX-512 leaves to AVX2.
std::vector<Plan> vector_plans(const Problem& problem) {
  const Plan any_plan(problem);
  std::vector<Plan> plans;
  for (const Isa isa : available_isas()) {
    const size_t before = plans.size();
    for (const Implementation& kernel : vector_implementations(isa)) {
      if (std::optional<Plan> plan = any_plan.with_implementation(kernel)) plans.push_back(*plan);
    }
    const bool may_leave_it = isa == Isa::avx512 && is_available(Isa::avx2);
    EXPECT_TRUE(isa == Isa::scalar || may_leave_it || plans.size() > before)
        << isa_name(isa) << " refuses\n"
        << describe(problem);
  }
  return plans;
}

void expect_within_bounds(const Trial& trial) {
  for (const Plan& plan : vector_plans(trial.problem)) {
    const Outcome outcome = trial.run(plan);
    for_each_position(outcome.output.layout, [&](const Dims& position) {
      if (testing::Test::HasFailure()) return;
      const Expectation expected = expectation_at(trial, position);
      const bool has_index = !trial.problem.has_indices() || !trial.problem.is_forward() ||
                             outcome.indices.at(position) == static_cast<double>(expected.index);
      EXPECT_TRUE(has_index && expected.value.contains(outcome.output.at(position)))
          << plan.implementation().name << " at " << describe(position, 5) << " gives "
          << outcome.output.at(position) << " for " << expected.value.low << "\n"
          << describe(trial.problem);
    });
  }
}

template <class Value>
void fill_input(Trial& trial, const Value& value) {
  for_each_position(trial.input.layout,
                    [&](const Dims& position) { trial.input.set(position, value(position)); });
}

Problem row_problem(Reduction reduction, DataType type, int64_t channels, const Axis& axis) {
  return dense_problem(reduction, type, Format::channels_last, 1, channels, {Axis{}, Axis{}, axis});
}

// All but what docs/design.md leaves to the reference.
bool suits_the_engine(const Problem& problem) {
  const bool is_converted =
      problem.source.type != problem.destination.type || problem.is_quantized() ||
      problem.empty_value != (problem.is_extremum() ? problem.extremum_start : 0);
  if (is_long_integer(problem.source.type) && is_long_integer(problem.destination.type) &&
      is_converted)
    return false;
  const bool is_wide_integer =
      is_wide(problem.source.type) && !traits(problem.source.type).is_float;
  if (is_wide_integer && problem.is_extremum() && std::isfinite(problem.extremum_start))
    return false;
  if (is_long_integer(problem.source.type) && problem.index_kind == IndexKind::tap) return false;
  const bool has_f64 = is_wide(problem.source.type) || problem.destination.type == DataType::f64;
  const auto suits = [](const Operand& operand) {
    return !is_wide(operand.type) && has_view(operand.layout);
  };
  for (const PostOp& post_op : problem.post_ops) {
    if (has_f64 || (takes_operand(post_op.operation) && !suits(post_op.operand))) return false;
    if (post_op.operation == Operation::select && !suits(post_op.condition)) return false;
  }
  const auto is_huge = [](const Axis& axis) { return axis.span() > 1 << 10; };
  if (problem.has_indices() && std::ranges::any_of(problem.axes, is_huge)) return false;
  const auto is_usual = [](const Layout& layout) {
    return layout.element_count() != 0 && has_view(layout);
  };
  return is_usual(problem.source.layout) && is_usual(problem.destination.layout) &&
         (!problem.has_indices() || is_usual(problem.indices.layout));
}

TEST(Engine, TakesEveryUsualProblem) {
  for (int64_t round = 0; round < scaled_rounds(2000) && !HasFailure(); ++round) {
    Random random(first_seed() + round);
    const Problem problem = broad_problem(random);
    if (suits_the_engine(problem)) vector_plans(problem);
  }
}

// On either side of the window size at which 32-bit sums give way to doubles.
TEST(Engine, AveragesLargeWindowsOfLargeIntegersExactly) {
  Random random(first_seed());
  for (const DataType type : {DataType::s32, DataType::s16}) {
    for (const auto& [channels, taps] : {std::pair{1, 32768}, {2, 32768}, {1, 70001}, {2, 70001}}) {
      Trial trial(row_problem(Reduction::mean, type, channels, axis_of(taps, taps, 1)), random);
      fill_input(trial, [&](const Dims& position) {
        const auto margin = static_cast<double>(random.between(0, 3));
        return position[1] == 0 ? traits(type).highest - margin : traits(type).lowest + margin;
      });
      expect_within_bounds(trial);
    }
  }
}

TEST(Engine, ReducesLargeWindowsThatArePrefetched) {
  Random random(first_seed());
  for (const Reduction reduction : {Reduction::max, Reduction::mean}) {
    Problem problem = row_problem(reduction, DataType::f32, 150, axis_of(3606, 1803, 1803));
    if (reduction == Reduction::max) add_indices(problem, IndexKind::tap);
    expect_within_bounds(Trial(problem, random));
  }
}

TEST(Engine, GathersPixelsOfAnyCountOfVectors) {
  Random random(first_seed());
  for (const int64_t channels : {19, 24, 29, 37, 48, 61, 70, 1100}) {
    for (const Reduction reduction : {Reduction::max, Reduction::mean}) {
      const Axis columns = reduction == Reduction::max ? axis_of(11, 3, 4) : axis_of(25, 11, 2, 1);
      Problem problem =
          dense_problem(reduction, DataType::f32, Format::channels_last, 1, channels,
                        {Axis{}, axis_of(3, 2, reduction == Reduction::max ? 2 : 1), columns});
      if (reduction == Reduction::max) add_indices(problem, IndexKind::tap);
      problem.direction = Direction::backward;
      expect_within_bounds(Trial(problem, random));
    }
  }
}

// A reciprocal alone would miss most of these ties.
TEST(Engine, RoundsTiesOfLongMeansToEven) {
  Random random(first_seed());
  for (const int64_t taps : {6, 98, 4094, 32766}) {
    Trial trial(row_problem(Reduction::mean, DataType::u16, 64, axis_of(taps, taps, 1)), random);
    const auto lower = [](const Dims& position) { return 65534 - 1021 * position[1]; };
    fill_input(trial, [&](const Dims& position) { return lower(position) + position[4] % 2; });
    for (const Plan& plan : vector_plans(trial.problem)) {
      const Outcome outcome = trial.run(plan);
      for_each_position(outcome.output.layout, [&](const Dims& position) {
        EXPECT_EQ(outcome.output.at(position), lower(position) + lower(position) % 2) << taps;
      });
    }
  }
}

TEST(Engine, KeepsEveryDigitInTheNormsOfWords) {
  Random random(first_seed());
  Trial trial(row_problem(Reduction::root_mean_square, DataType::s32, 1, axis_of(1, 1, 1)), random);
  trial.input.set({}, 842'101'044);
  for (const Plan& plan : vector_plans(trial.problem))
    EXPECT_EQ(trial.run(plan).output.at({}), 842'101'044) << plan.implementation().name;
}

// Every magnitude that the type has, from the greatest through the subnormals to zero.
TEST(Engine, FindsTheNormsOfDataThatFades) {
  Random random(first_seed());
  for (const auto& [type, most, step] :
       {std::tuple{DataType::f32, 125.0, 0.5}, {DataType::f64, 1021.0, 3.7}}) {
    for (const double power : {2.0, 4.0, 8.0, 32.0}) {
      for (const int64_t channels : {1, 17}) {
        Problem problem = row_problem(Reduction::lp, type, channels, axis_of(640, 3, 2, 1));
        problem.power = power;
        Trial trial(problem, random);
        fill_input(trial, [&, most = most, step = step](const Dims& position) {
          return std::exp2(most - step * static_cast<double>(position[4] + position[1]));
        });
        expect_within_bounds(trial);
      }
    }
  }
}

TEST(Engine, WidensLargeWindowsOfF8AsItReads) {
  Random random(first_seed());
  const Axis axis = axis_of(800, 800, 1);
  Trial trial(
      dense_problem(Reduction::mean, DataType::f8_e4m3, Format::plain, 1, 1, {Axis{}, axis, axis}),
      random);
  trial.input.fill(random, Flavour::ordinary);
  expect_within_bounds(trial);
}

// Rounded to f32 first, this value would land on a tie of bf16, and go down.
TEST(Engine, RoundsIntegersToShortFloatsOnce) {
  Random random(first_seed());
  for (const Reduction reduction : {Reduction::max, Reduction::mean}) {
    Problem problem = row_problem(reduction, DataType::s32, 1, axis_of(1, 1, 1));
    problem.destination.type = DataType::bf16;
    Trial trial(problem, random);
    trial.input.set({}, 0x1p30 + 0x1p22 + 1);
    for (const Plan& plan : vector_plans(problem)) {
      EXPECT_EQ(trial.run(plan).output.at({}), 0x1p30 + 0x1p23) << plan.implementation().name;
    }
  }
}

TEST(Engine, StartsExtremaFromAnyValue) {
  using enum DataType;
  Random random(first_seed());
  for (int64_t round = 0; round < scaled_rounds(300); ++round) {
    const Reduction reduction = random.pick({Reduction::max, Reduction::min});
    Problem problem = row_problem(reduction, random.pick({f32, s32, s8}), 3, axis_of(20, 2, 2, 3));
    problem.destination.type = random.pick({problem.source.type, f32, s32, u8});
    problem.extremum_start = random.pick({0.1, -2.5, 3.0, 16777217.0, -1e300, 1e300});
    problem.empty_value = random.pick({problem.extremum_start, 16777217.0});
    problem.ties = random.up_to(Ties::away_from_zero);
    for (Tensor* tensor : {&problem.source, &problem.destination}) {
      if (tensor->type != f32) tensor->zero_point = random.pick({0, 0, 2});
    }
    add_indices(problem, random.pick({IndexKind::tap, IndexKind::tensor}));
    Trial trial(problem, random);
    fill_input(trial, [&](const Dims&) { return static_cast<double>(random.between(-5, 5)); });
    expect_within_bounds(trial);
  }
}

TEST(Engine, EvaluatesFunctionsEverywhere) {
  std::vector<double> arguments = {NAN};
  for (const double special : {0.0, 1e-42, 1e-20, 1.0, 88.7, 88.8, 1e10, 3e38, HUGE_VAL}) {
    arguments.insert(arguments.end(), {special, -special});
  }
  for (int step = -150; step <= 150; ++step) arguments.push_back(step * std::abs(step) / 200.0);
  Problem problem =
      row_problem(Reduction::sum, DataType::f32, std::ssize(arguments), axis_of(1, 1, 1));
  Random random(first_seed());
  for (int number = 0; !takes_operand(static_cast<Operation>(number)); ++number) {
    const auto operation = static_cast<Operation>(number);
    for (const float beta : {0.5F, -1.7F, 3.0F, 0.0F, 65.0F, -66.0F}) {
      problem.post_ops = {{operation, 0.75F, beta, 1, {}, {}}};
      Trial trial(problem, random);
      fill_input(trial, [&](const Dims& position) { return arguments[position[1]]; });
      expect_within_bounds(trial);
      if (operation != Operation::pow) break;
    }
  }
}

// Each part of the source is reached by a few outputs far apart, and stepped over by those between.
TEST(Engine, FindsTheGradientsOfWidelyDilatedWindows) {
  Random random(first_seed());
  for (const int64_t stride : {1, 3}) {
    constexpr int64_t dilation = 700;
    const Axis axis{2000, 599 / stride + 1, 3, stride, dilation};
    for (const Reduction reduction : {Reduction::max, Reduction::mean}) {
      Problem problem = row_problem(reduction, DataType::f32, 5, axis);
      problem.direction = Direction::backward;
      if (problem.is_extremum()) add_indices(problem, IndexKind::plane);
      expect_within_bounds(Trial(problem, random));
    }
  }
}

// A position lies in one, two or three windows, and a pixel is half a vector, one or two.
TEST(Engine, SpreadsMeansOfOverlappingWindows) {
  Random random(first_seed());
  for (const int64_t channels : {8, 16, 32}) {
    for (const auto& [kernel, stride] : {std::pair{2, 3}, {4, 2}, {5, 2}, {6, 2}, {7, 3}}) {
      const int64_t padding = channels == 16 ? kernel - 1 : kernel / 2;
      const Axis columns = axis_of(random.between(14, 19), kernel, stride, padding);
      Problem problem = dense_problem(Reduction::mean, DataType::f32, Format::channels_last, 1,
                                      channels, {Axis{}, axis_of(4, 2, 1), columns});
      problem.direction = Direction::backward;
      problem.divisor = Divisor::real_elements;
      expect_within_bounds(Trial(problem, random));
    }
  }
}

// Indices are decoded a row at a time, or several rows at once where there are many images.
TEST(Engine, ScattersGradientsByTheirIndices) {
  Random random(first_seed());
  const Axis clipped = axis_of(11, 3, 2, 1);
  for (const int64_t channels : {5, 17}) {
    for (const Format format : {Format::plain, Format::channels_last}) {
      for (const DataType type : {DataType::f32, DataType::f64}) {
        const Axis planes = channels == 5 ? axis_of(4, 3, 2, 1) : Axis{};
        Problem problem =
            dense_problem(Reduction::max, type, format, 1, channels, {planes, clipped, clipped});
        problem.direction = Direction::backward;
        add_indices(problem, format == Format::plain ? IndexKind::plane : IndexKind::tensor);
        expect_within_bounds(Trial(problem, random));
      }
    }
  }
}

// Passes that walk along a row must heed the strides of both sides.
TEST(Engine, PoolsRowsBetweenLayouts) {
  Random random(first_seed());
  for (const int64_t kernel : {3, 5, 40}) {
    for (const Direction direction : {Direction::forward, Direction::backward}) {
      for (const Format format : {Format::plain, Format::channels_last}) {
        const Axis axis = axis_of(73, kernel, 1);
        Problem problem =
            dense_problem(Reduction::sum, DataType::f32, format, 1, 2, {Axis{}, Axis{}, axis});
        const Format other = format == Format::plain ? Format::channels_last : Format::plain;
        problem.destination.layout =
            layout_of(other, std::span(problem.destination.layout.sizes).first(5));
        problem.direction = direction;
        expect_within_bounds(Trial(problem, random));
      }
    }
  }
}

// Their groups fill whole vectors, or end in half of one.
TEST(Engine, StreamsLongRowsOfRaggedPixels) {
  Random random(first_seed());
  for (const int64_t channels : {5, 8, 20, 56}) {
    for (const DataType type : {DataType::f32, DataType::bf16, DataType::u8}) {
      const int64_t length = random.between(1030, 1100);
      const Reduction reduction = random.pick({Reduction::max, Reduction::mean});
      Problem problem = dense_problem(reduction, type, Format::channels_last, 1, channels,
                                      {Axis{}, Axis{}, axis_of(length, length, 1)});
      if (problem.is_extremum() && type == DataType::f32) add_indices(problem, IndexKind::plane);
      expect_within_bounds(Trial(problem, random));
    }
  }
}

TEST(Engine, PoolsBroadcastRows) {
  Random random(first_seed());
  for (const int64_t stride : {1, 2}) {
    const Axis axis = axis_of(40, 3, stride, 1);
    Problem problem =
        dense_problem(Reduction::max, DataType::f32, Format::plain, 1, 1, {Axis{}, axis, axis});
    problem.source.layout.strides[3] = 0;
    expect_within_bounds(Trial(problem, random));
  }
}

// Looks at some results only, since each has so many taps.
void expect_some_within_bounds(const Trial& trial, const Plan& plan, Random& random) {
  const Outcome outcome =
      trial.run(Placement::at_end, [&](const Buffers& buffers) { plan.execute(buffers, 1); });
  const Outcome shared =
      trial.run(Placement::at_start, [&](const Buffers& buffers) { plan.execute(buffers, 3); });
  EXPECT_TRUE(outcome.surroundings_are_intact && shared.has_same_bits(outcome))
      << describe(trial.problem);
  const Layout& layout = outcome.output.layout;
  for (int probe = 0; probe < std::min<int64_t>(layout.element_count(), 12); ++probe) {
    Dims position = {};
    for (int axis = 0; axis < 5; ++axis) {
      position[axis] = random.pick<int64_t>(
          {0, random.between(0, layout.sizes[axis] - 1), layout.sizes[axis] - 1});
    }
    const Expectation expected = expectation_at(trial, position);
    const bool has_index = !trial.problem.has_indices() || !trial.problem.is_forward() ||
                           outcome.indices.at(position) == static_cast<double>(expected.index);
    ASSERT_TRUE(has_index && expected.value.contains(outcome.output.at(position)))
        << plan.implementation().name << " at " << describe(position, 5) << "\n"
        << describe(trial.problem);
  }
}

TEST(Engine, SharesOneLargeWindowAmongThreads) {
  if (effective_isa() == Isa::scalar) GTEST_SKIP() << "only the scalar reference runs here";
  for (int64_t round = 0; round < scaled_rounds(6) + 1; ++round) {
    Random random(first_seed() + round);
    const int64_t channels = random.pick({1, 3, 20});
    const Axis rows = axis_of(random.between(3, 9), 9, 9, 3);
    const Axis columns = axis_of(50'000 / channels, 50'000 / channels, 1);
    const Reduction reduction =
        round % 2 == 0 ? random.pick({Reduction::max, Reduction::min}) : Reduction::mean;
    Problem problem = dense_problem(reduction, DataType::f32, Format::channels_last, 1, channels,
                                    {Axis{}, rows, columns});
    problem.nan_rule = NanRule::propagate;
    if (problem.is_extremum() && !random.one_in(3)) add_indices(problem, IndexKind::plane);
    Trial trial(problem, random);
    if (round % 4 == 0) trial.input.set({0, 0, 0, 1, columns.input / 2}, NAN);
    const Plan any_plan(problem);
    const Plan plan =
        any_plan.with_implementation(vector_implementations(any_plan.implementation().isa)[0])
            .value();
    ASSERT_TRUE(plan.schedule().window_blocks > 1) << describe(problem);
    expect_some_within_bounds(trial, plan, random);
  }
}

TEST(Engine, KeepsLargeWindowsInLargeScratch) {
  if (effective_isa() == Isa::scalar) GTEST_SKIP() << "only the scalar reference runs here";
  Random random(first_seed());
  const Axis axis = axis_of(130, 61, 1, 30);
  for (const Direction direction : {Direction::forward, Direction::backward}) {
    Problem problem = dense_problem(Reduction::mean, DataType::f32, Format::channels_last, 1, 16,
                                    {Axis{}, axis, axis});
    problem.direction = direction;
    problem.divisor = Divisor::real_elements;
    const Plan plan(problem);
    EXPECT_GT(plan.schedule().tiling.scratch.bytes, scratch_bytes);
    expect_some_within_bounds(Trial(problem, random), plan, random);
  }
}

// Not even large scratch holds the gradients that one position's windows have.
TEST(Engine, AddsUpAGradientInPieces) {
  if (effective_isa() == Isa::scalar) GTEST_SKIP() << "only the scalar reference runs here";
  Random random(first_seed());
  const Axis axis = axis_of(2, 270'000, 1, 269'999);
  Problem problem =
      dense_problem(Reduction::mean, DataType::f64, Format::plain, 1, 1, {Axis{}, Axis{}, axis});
  problem.direction = Direction::backward;
  problem.divisor = Divisor::real_elements;
  const Plan plan(problem);
  EXPECT_TRUE(plan.schedule().tiling.has_pieces);
  expect_some_within_bounds(Trial(problem, random), plan, random);
}

}  // namespace
}  // namespace pool::test
