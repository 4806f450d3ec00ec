// What plans refuse, and answers worked out by hand.
#include <gtest/gtest.h>

#include "common/arithmetic.hpp"
#include "core/describe.hpp"
#include "core/random_problem.hpp"
#include "core/refusal.hpp"
#include "core/rounds.hpp"
#include "core/trial.hpp"

namespace pool::test {
namespace {

using Values = std::vector<double>;

// One batch entry and channel: 8 floats to 4, their taps, and one operand of 4.
Problem small_problem() {
  Problem problem = dense_problem(Reduction::max, DataType::f32, Format::plain, 1, 1,
                                  {Axis{}, Axis{}, axis_of(8, 2, 2)});
  add_indices(problem, IndexKind::tap);
  problem.post_ops.resize(1);
  problem.post_ops[0].operation = Operation::add;
  problem.post_ops[0].operand.layout = problem.destination.layout;
  return problem;
}

void turn_backward(Problem& problem) {
  problem.direction = Direction::backward;
  problem.post_ops.clear();
}

struct BadProblem {
  const char* cause;
  void (*damage)(Problem&);
  Status status = Status::invalid;
};

constexpr BadProblem bad_problems[] = {
    {"kernel's width", [](Problem& p) { p.axes[2].kernel = 0; }},
    {"stride along the height", [](Problem& p) { p.axes[1].stride = -1; }},
    {"dilation along the depth", [](Problem& p) { p.axes[0].dilation = 0; }},
    {"padding before", [](Problem& p) { p.axes[2].pad_before = -1; }},
    {"too large", [](Problem& p) { p.axes[2].kernel = INT64_MAX; }},
    {"too large", [](Problem& p) { p.axes[2].stride = max_extent; }},
    {"too large", [](Problem& p) { p.axes[2].dilation = INT64_MAX; }},
    {"too large", [](Problem& p) { p.axes[2].pad_before = INT64_MAX; }},
    {"too large", [](Problem& p) { p.axes[2].pad_after = INT64_MIN; }},
    {"adaptive width", [](Problem& p) { p.axes[2].adaptive = true; }},
    {"no tap numbers", [](Problem& p) { p.axes[1].adaptive = true; }},
    {"width of the problem", [](Problem& p) { p.axes[2].input = 9; }},
    {"batch or channels", [](Problem& p) { p.source.layout.sizes[1] = 0; }},
    {"rank", [](Problem& p) { p.source.layout.rank = 4; }},
    {"strides of the output", [](Problem& p) { p.destination.layout.strides[4] = 0; }},
    {"strides of the indices", [](Problem& p) { p.indices.layout.strides[4] = 0; }},
    {"destination's shape", [](Problem& p) { p.indices.layout.sizes[4] = 3; }},
    {"u8 or s32", [](Problem& p) { p.indices.type = DataType::s64; }},
    {"type s64", [](Problem& p) { p.index_kind = IndexKind::plane; }},
    {"more taps", [](Problem& p) { p.axes[2].kernel = 257; }, Status::unsupported},
    {"only max and min", [](Problem& p) { p.reduction = Reduction::mean; }},
    {"positive and finite", [](Problem& p) { p.source.scale = NAN; }},
    {"holds floats", [](Problem& p) { p.destination.zero_point = 1; }},
    {"divisor", [](Problem& p) { p.divisor = Divisor::fixed, p.fixed_divisor = 0; }},
    {"power", [](Problem& p) { p.reduction = Reduction::lp, p.power = 0; }},
    {"size of 3", [](Problem& p) { p.post_ops[0].operand.layout.sizes[4] = 3; }},
    {"condition", [](Problem& p) { p.post_ops[0].operation = Operation::select; }},
    {"more than 32", [](Problem& p) { p.post_ops.resize(33); }, Status::unsupported},
    {"no post-ops", [](Problem& p) { p.direction = Direction::backward; }, Status::unsupported},
    {"pass's indices", [](Problem& p) { turn_backward(p), p.index_kind = IndexKind::none; }},
    {"floating-point", [](Problem& p) { turn_backward(p), p.source.type = DataType::s8; },
     Status::unsupported},
};

TEST(Plan, RefusesBadProblems) {
  for (const BadProblem& bad : bad_problems) {
    Problem problem = small_problem();
    bad.damage(problem);
    EXPECT_TRUE(refuses([&] { Plan{problem}; }, bad.cause, bad.status)) << bad.cause;
  }
}

TEST(Plan, RefusesBadBuffersAndWritesNothing) {
  const Plan plan(small_problem());
  std::vector<float> memory(17, 3);
  const auto executing = [&](int input, int output, int indices, int operand) {
    return [=, &plan, &memory] {
      const auto at = [&](int index) { return index < 0 ? nullptr : &memory[index]; };
      const OperandBuffers operands{at(operand)};
      plan.execute({at(input), at(output), at(indices), &operands});
    };
  };
  EXPECT_TRUE(refuses(executing(-1, 8, 12, 13), "input has no data"));
  EXPECT_TRUE(refuses(executing(0, -1, 12, 13), "output has no data"));
  EXPECT_TRUE(refuses(executing(0, 8, -1, 13), "index tensor has no data"));
  EXPECT_TRUE(refuses(executing(0, 8, 12, -1), "operand has no data"));
  EXPECT_TRUE(refuses(executing(0, 7, 12, 13), "output overlaps the input"));
  EXPECT_TRUE(refuses(executing(0, 8, 11, 13), "output overlaps the indices"));
  EXPECT_TRUE(refuses(executing(0, 8, 7, 13), "indices overlap the input"));
  EXPECT_TRUE(refuses(executing(0, 8, 12, 5), "output overlaps a post-op"));
  EXPECT_TRUE(refuses([&] { plan.execute({&memory[0], &memory[8], &memory[12]}); }, "missing"));
  EXPECT_EQ(memory, std::vector<float>(17, 3));
  executing(0, 8, 12, 13)();
  EXPECT_EQ(memory[11], 6);
}

// Pools one row, the same in each channel, on every instruction set and in every format.
void expect_row(
    Reduction reduction, DataType type, const Axis& axis, const Values& input,
    const Values& expected, void (*adjust)(Problem&) = [](Problem&) {}) {
  const int64_t channels = axis.input < 100 ? 19 : 2;
  for (const Isa isa : available_isas()) {
    const IsaScope scope(isa);
    for (int format = 0; format < 4; ++format) {
      Problem problem =
          dense_problem(reduction, type, Format(format), 1, channels, {Axis{}, Axis{}, axis});
      adjust(problem);
      const Plan plan(problem);
      const CrashNote note(plan.implementation().name + (" " + describe(problem)));
      Random random(1);
      Trial trial(problem, random);
      for_each_position(trial.input.layout,
                        [&](const Dims& at) { trial.input.set(at, input.at(at[4])); });
      const TensorData output = trial.run(plan).output;
      for (int64_t channel = 0; channel < channels; ++channel) {
        Values actual(output.layout.sizes[4]);
        for (int64_t x = 0; x < std::ssize(actual); ++x)
          actual[x] = output.at({0, channel, 0, 0, x});
        ASSERT_EQ(actual, expected) << note.text();
      }
    }
  }
}

TEST(Plan, IsQuickWithAHugeKernelOverASmallInput) {
  constexpr int64_t huge = int64_t{1} << 60;
  const Axis axis{3, 4, huge, 1, 1, huge - 1, 1};
  expect_row(Reduction::max, DataType::f32, axis, {2, 4, 3}, {2, 4, 4, 4});
  expect_row(Reduction::mean, DataType::u8, axis, {2, 4, 3}, {2, 3, 3, 3});
  expect_row(Reduction::sum, DataType::f32, axis, {1, 2, 4, 8}, {15, 14, 12}, turn_backward);
  expect_row(Reduction::mean, DataType::f32, axis, {2, 4, 2},
             {2.0 / huge, 6.0 / huge, 8.0 / huge, 8.0 / huge},
             [](Problem& problem) { problem.divisor = Divisor::whole_kernel; });
}

TEST(Plan, IsQuickWithHugePaddingStrideAndDilation) {
  constexpr int64_t huge = int64_t{1} << 59;
  expect_row(Reduction::max, DataType::s8, {3, 3, 2, huge, 1, huge, huge}, {2, 4, 9},
             {-128, 4, -128});
  expect_row(Reduction::mean, DataType::f32, {3, 3, 3, 1, huge, huge, huge}, {2, 4, 9}, {2, 4, 9});
  expect_row(Reduction::mean, DataType::f32, {3, 3, 3, 1, huge, huge, huge}, {2, 4, 9}, {2, 4, 9},
             turn_backward);
}

TEST(Plan, IsExactOnLargeIntegers) {
  const Axis pairs = axis_of(4, 2, 2);
  expect_row(Reduction::max, DataType::s32, pairs, {16777216, 16777217, INT32_MAX, 0},
             {16777217, INT32_MAX});
  expect_row(Reduction::mean, DataType::s32, pairs, {INT32_MAX, INT32_MAX, INT32_MIN, -1},
             {INT32_MAX, -(1 << 30)});
  // A window's sum passes 2^24, and its mean lies just above a tie.
  Values row(70001, 254);
  std::fill_n(row.begin(), 35001, 255);
  expect_row(Reduction::mean, DataType::u8, axis_of(70001, 70001, 1), row, {255});
}

// Multiplying by a reciprocal sends some of these the wrong way.
TEST(Plan, RoundsEveryTieOfAnIntegerMean) {
  for (const int64_t kernel : {2, 6, 14, 26, 30, 60}) {
    Values input;
    Values even;
    Values away;
    for (int low = -128; low < 127; low += 3) {
      for (int64_t tap = 0; tap < kernel; ++tap) input.push_back(low + tap % 2);
      even.push_back(low + (low & 1));
      away.push_back(low < 0 ? low : low + 1);
    }
    const Axis axis = axis_of(std::ssize(input), kernel, kernel);
    expect_row(Reduction::mean, DataType::s8, axis, input, even);
    expect_row(Reduction::mean, DataType::s8, axis, input, away,
               [](Problem& problem) { problem.ties = Ties::away_from_zero; });
  }
}

TEST(Plan, TakesAStrideFarBeyondAHugeInput) {
  constexpr int64_t many = 1 << 20;
  Problem problem = dense_problem(Reduction::mean, DataType::f32, Format::channels_last, 16 * many,
                                  many, {Axis{}, Axis{}, axis_of(1, 1, many)});
  problem.direction = Direction::backward;
  EXPECT_GT(Plan(problem).schedule().items, 0);
}

}  // namespace
}  // namespace pool::test
