// Every vector kernel against the scalar reference, and the reference against the definition.
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "core/bounds.hpp"
#include "core/comparison.hpp"
#include "core/describe.hpp"
#include "core/edge_shape.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "core/strategies.hpp"
#include "core/trial.hpp"
#include "cpu/exec/slices.hpp"
#include "cpu/plan/select.hpp"

namespace pool::test {
namespace {

// The functions below return what is wrong, or nothing.

void run_in_pieces(const Plan& plan, const Buffers& buffers, Random& random) {
  const Schedule& schedule = plan.schedule();
  const int64_t longest = random.pick<int64_t>({1, 3, schedule.items / 3 + 1, schedule.items});
  std::vector<Range> pieces;
  for (int64_t begin = 0; begin < schedule.items; begin = pieces.back().end) {
    pieces.push_back({begin, std::min(schedule.items, begin + random.between(1, longest))});
  }
  random.shuffle(pieces);
  for (const Range& piece : pieces) {
    schedule.run(plan.problem(), schedule, buffers, piece.begin, piece.end);
  }
}

void run_in_slices(const Plan& plan, const Buffers& buffers, Random& random) {
  const Schedule& schedule = plan.schedule();
  const int64_t results = volume_of(schedule.lowered.geometry.written());
  std::set<int64_t> places = {0, results};
  for (int64_t left = random.pick({1, 3, 20, 200}); left > 0; --left) {
    places.insert(find_slice(schedule, random.between(0, results),
                             random.one_in(4) ? random.between(0, results / 8) : 0));
  }
  // From the last, so that junk past a slice's end would show.
  for (auto end = places.rbegin(); *end != 0; ++end)
    run_slices(plan.problem(), schedule, buffers, *std::next(end), *end);
}

// Which of two NaN a sum keeps is up to the compiler, in each copy of a loop. A slice with NaN may
// run again on another kernel, which settles a tie of zeros otherwise.
std::string compare_but_for_nan(const Plan& plan, const Outcome& actual, const Outcome& expected) {
  if (actual.indices.bytes != expected.indices.bytes) return "the indices differ";
  const bool may_run_again = plan.schedule().lowered.numerics.nan_reducer >= 0;
  return compare(actual.output, expected.output, [&](const Dims& position) {
    const double value = actual.output.at(position), wanted = expected.output.at(position);
    return (std::isnan(value) && std::isnan(wanted)) || (may_run_again && value == wanted)
               ? ""
               : "at " + describe(position, 5) + " the result is " + describe(value);
  });
}

std::string check_kernel(const Plan& plan, const Trial& trial, const Outcome& expected,
                         Random random) {
  const Outcome whole = trial.run(plan, Placement::at_end);
  if (!whole.surroundings_are_intact) return "bytes before a tensor were written";
  if (std::string error = compare(trial, whole, expected); !error.empty()) return error;
  Replay replay;
  Plan recorded = plan;
  recorded.record(replay);
  for (const Placement placement : {Placement::at_start, Placement::at_end}) {
    if (recorded.schedule().replay == nullptr) break;
    const Outcome replayed = trial.run(
        placement, [&](const Buffers& buffers) { run_in_pieces(recorded, buffers, random); });
    if (!replayed.surroundings_are_intact || !replayed.has_same_bits(whole)) {
      return "a replay gives other bits; " + compare(trial, replayed, whole);
    }
  }
  for (const Placement placement : {Placement::at_start, Placement::misaligned}) {
    const Outcome split = trial.run(placement, [&](const Buffers& buffers) {
      run_in_slices(placement == Placement::at_start ? recorded : plan, buffers, random);
    });
    if (!split.surroundings_are_intact) return "bytes next to a tensor were written";
    if (const std::string error = compare_but_for_nan(plan, split, whole); !error.empty()) {
      return "the bits change with the slices or the alignment, in " +
             describe_kernels(plan.schedule()) + ": " + error;
    }
  }
  return "";
}

// Even seeds give common problems and odd seeds broad ones.
Problem problem_for(uint64_t seed, Random& random) {
  return seed % 2 == 0 ? common_problem(random) : broad_problem(random);
}

Problem edge_problem_for(uint64_t /*seed*/, Random& random) {
  return common_problem(random, edge_shape(random));
}

std::string heading(uint64_t seed, const Plan& plan) {
  return std::string(plan.implementation().name) + ", POOL_TEST_SEED=" + std::to_string(seed) +
         "\n" + describe(plan.problem());
}

struct Tally {
  const Implementation* kernel;
  int64_t problems = 0;
  int64_t failures = 0;
};

std::vector<Tally> selected_kernels() {
  std::vector<Tally> tallies;
  for (const Isa isa : available_isas()) {
    for (const Implementation& kernel : vector_implementations(isa)) {
      if (is_selected(kernel.name) && has_kernels(kernel)) tallies.push_back({&kernel});
    }
  }
  return tallies;
}

// Gives one problem to each kernel that takes it and has had fewer than `quota`.
void run_round(uint64_t seed, std::vector<Tally>& tallies, int64_t quota,
               Problem (*draw)(uint64_t, Random&)) {
  constexpr int64_t failures_shown = 3;
  Random random(seed);
  const Plan any_plan(draw(seed, random));
  std::optional<Trial> trial;
  Outcome expected;
  for (Tally& tally : tallies) {
    if (tally.problems >= quota || tally.failures >= failures_shown) continue;
    const std::optional<Plan> plan = any_plan.with_implementation(*tally.kernel);
    if (!plan) continue;
    const CrashNote note(heading(seed, *plan));
    if (!trial)
      expected = trial.emplace(plan->problem(), random).run(reference_plan(plan->problem()));
    const std::string error = check_kernel(*plan, *trial, expected, random);
    ++tally.problems;
    if (error.empty()) continue;
    ++tally.failures;
    ADD_FAILURE() << note.text() << error;
  }
}

void run_rounds(Problem (*draw)(uint64_t, Random&), int64_t usual_rounds, int64_t usual_quota) {
  std::vector<Tally> tallies = selected_kernels();
  ASSERT_TRUE(!tallies.empty() || is_selected("")) << "POOL_TEST_KERNEL matches no kernel";
  if (tallies.empty()) GTEST_SKIP() << "only the scalar reference runs here";
  uint64_t seed = first_seed();
  const int64_t rounds = scaled_rounds(usual_rounds);
  for (int64_t round = 0; round < rounds; ++round) run_round(seed++, tallies, INT64_MAX, draw);
  // Kernels that take few problems get more draws, which are cheap until one is taken.
  const auto top_up = [&](int64_t problems, int64_t draws) {
    const auto is_short = [&](const Tally& tally) {
      return tally.problems < problems && tally.failures == 0;
    };
    while (draws-- > 0 && std::ranges::any_of(tallies, is_short))
      run_round(seed++, tallies, problems, draw);
  };
  const int64_t quota = usual_quota == 0 ? 0 : scaled_rounds(usual_quota);
  top_up(quota, 2000 + 20 * rounds);
  // A build with only a sample of the reducers may need many more to find its first.
  if (quota > 0) top_up(1, 50'000);
  for (const Tally& tally : tallies) {
    std::cout << tally.kernel->name << ": " << tally.problems << " problems\n";

    EXPECT_TRUE(tally.problems > 0 || quota == 0) << tally.kernel->name << " was never exercised";
  }
}

TEST(Kernels, AgreeWithTheReference) { run_rounds(problem_for, 2000, 60); }

// Many images in several tiles, of which a replay holds only one of each kind.
Problem problem_of_many_tiles(uint64_t /*seed*/, Random& random) {
  const int64_t kernel = random.between(2, 4);
  const int64_t stride = random.between(1, kernel);
  const auto axis = [&] { return axis_of(random.between(9, 20), kernel, stride, stride % 2); };
  return common_problem(
      random, {random.pick<int64_t>({1, 3, 7}), random.between(50, 110), {Axis{}, axis(), axis()}});
}

TEST(Kernels, AgreeWithTheReferenceOnManyTiles) { run_rounds(problem_of_many_tiles, 60, 0); }

// Volumes whose pixels are cut into tiles, of which the last has few channels.
Problem problem_of_cut_pixels(uint64_t /*seed*/, Random& random) {
  const int64_t deep = random.between(3, 5);
  const int64_t kernel = random.between(2, 3);
  const Axis side = axis_of(random.pick({8, 14}), kernel, 1, kernel / 2);
  const int64_t channels = 16 * random.between(1, 4) + random.between(1, 3);
  Problem problem = dense_problem(Reduction::mean, DataType::f32, Format::channels_last, 1,
                                  channels, {axis_of(4, deep, 1, deep / 2), side, side});
  if (random.one_in(3)) problem.direction = Direction::backward;
  return problem;
}

TEST(Kernels, AgreeWithTheReferenceOnCutPixels) { run_rounds(problem_of_cut_pixels, 20, 0); }

Problem problem_of_narrow_pixels(uint64_t /*seed*/, Random& random) {
  const int64_t kernel = random.between(130, 700);
  const int64_t stride = random.pick<int64_t>({kernel, kernel / 2, 50});
  const Axis columns =
      axis_of(kernel + random.between(0, 2) * stride, kernel, stride, stride % 2 * 9);
  const Axis rows = axis_of(random.between(2, 4), random.between(1, 2), 1);
  return common_problem(random, {random.between(1, 2),
                                 random.pick<int64_t>({2, 3, 4, 5, 6, 8, 16}),
                                 {Axis{}, rows, columns}});
}

TEST(Kernels, AgreeWithTheReferenceOnLongRowsOfNarrowPixels) {
  run_rounds(problem_of_narrow_pixels, 200, 0);
}

// Enough channels to be sliced, under windows that are too large to list.
Problem problem_of_large_windows(uint64_t /*seed*/, Random& random) {
  const auto axis = [&](int64_t kernel) {
    const int64_t stride = random.pick<int64_t>({1, 5, kernel});
    return axis_of(kernel + random.between(0, 2) * stride, kernel, stride, random.between(0, 1));
  };
  return common_problem(random,
                        {random.between(1, 2),
                         random.between(33, 600),
                         {Axis{}, axis(random.between(1, 18)), axis(random.between(9, 40))}});
}

TEST(Kernels, AgreeWithTheReferenceOnLargeWindowsOfWidePixels) {
  run_rounds(problem_of_large_windows, 40, 0);
}

// With any arithmetic, one axis has a long window with a stride or a dilation, or is adaptive.
Problem problem_of_one_long_axis(uint64_t /*seed*/, Random& random) {
  Shape shape = {1, random.pick<int64_t>({1, 1, 2, 3, 8, 20}), {}};
  const int number = random.pick({1, 2, 2});
  shape.axes[3 - number] = axis_of(random.between(2, 5), random.between(1, 2), 1);
  Axis& axis = shape.axes[number];
  axis.stride = random.between(1, 4);
  axis.dilation = random.pick<int64_t>({1, 1, 2, 3, 17});
  axis.kernel = axis.stride * random.between(14, 70) + random.between(0, 3);
  axis.pad_before = random.pick<int64_t>({0, random.between(0, axis.span())});
  axis.pad_after = random.pick<int64_t>({0, random.between(0, axis.span())});
  axis.input =
      std::max<int64_t>(axis.span() - axis.pad_before - axis.pad_after, 1) + random.between(0, 150);
  axis.output = (axis.input + axis.pad_before + axis.pad_after - axis.span()) / axis.stride + 1;
  if (random.one_in(4))
    axis = {
        .input = random.between(1, 9000), .output = random.between(300, 5000), .adaptive = true};
  return random.one_in(2) ? common_problem(random, shape) : broad_problem(random, shape);
}

TEST(Kernels, AgreeWithTheReferenceAlongOneLongAxis) {
  run_rounds(problem_of_one_long_axis, 400, 0);
}

TEST(Kernels, AgreeWithTheReferenceAtTheirLimits) { run_rounds(edge_problem_for, 300, 15); }

std::string check_against_definition(const Trial& trial, const Outcome& actual) {
  Outcome expected{trial.output, trial.indices};
  const bool writes_indices = trial.problem.is_forward() && trial.problem.has_indices();
  expected.output.zero_padding();
  if (writes_indices) expected.indices.zero_padding();
  std::string error;
  for_each_position(actual.output.layout, [&](const Dims& position) {
    const Expectation expectation = expectation_at(trial, position);
    if (error.empty()) error = check_value(expectation.value, actual.output, position);
    expected.output.set(position, actual.output.at(position));
    if (writes_indices) expected.indices.set(position, static_cast<double>(expectation.index));
  });
  return error.empty() ? compare(trial, actual, expected) : error;
}

TEST(Reference, AgreesWithTheDefinition) {
  for (int64_t round = 0; round < scaled_rounds(300); ++round) {
    const uint64_t seed = first_seed() + round;
    Random random(seed);
    const Plan plan = reference_plan(broad_problem(random));
    const CrashNote note(heading(seed, plan));
    const Trial trial(plan.problem(), random);
    const Outcome outcome = trial.run(placements[seed % 3], [&](const Buffers& buffers) {
      run_in_pieces(plan, buffers, random);
    });
    ASSERT_TRUE(outcome.surroundings_are_intact) << note.text();
    ASSERT_EQ(check_against_definition(trial, outcome), "") << note.text();
  }
}

TEST(Kernels, ComeFromTheExpectedInstructionSet) {
  const char* expected = std::getenv("POOL_EXPECT_ISA");
  const std::string effective = isa_name(effective_isa());
  if (expected != nullptr && *expected != '\0') {
    EXPECT_EQ(effective, expected);
  }
  const Axis axis = axis_of(32, 3, 2, 1);
  const Plan plan(dense_problem(Reduction::max, DataType::f32, Format::channels_last, 1, 32,
                                {Axis{}, axis, axis}));
  EXPECT_TRUE(std::string(plan.implementation().name).starts_with("libpool:" + effective + ":"))
      << plan.implementation().name;
}

}  // namespace
}  // namespace pool::test
