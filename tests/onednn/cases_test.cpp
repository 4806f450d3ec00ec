// Inputs that have caught other pooling libraries out.
#include <cfloat>

#include "onednn/examples.hpp"

namespace pool::test::onednn {
namespace {

constexpr double rounding = 1e-6;

template <class Function>
Values plane(int64_t height, int64_t width, int64_t copies, const Function& value) {
  Values values;
  for (int64_t index = 0; index < copies * height * width; ++index) {
    values.push_back(value(index / width % height, index % width));
  }
  return values;
}

class Cases : public Examples {};

TEST_P(Cases, MeanWithPaddingDividesByTheWholeKernelInCeilMode) {
  expect_forward(row_pooling(mean_with_padding, 4, 3, 2, 0, 1), ramp(4), {2, 7.0 / 3}, rounding);
}

TEST_P(Cases, WorkspaceHoldsOffsetsWithinTheWindow) {
  Pooling pooling = simple_pooling(max, {{1, 1, 4, 4}}, 2, 2);
  pooling.pass = training;
  in_main_layouts(pooling, [&](const Pooling& laid_out) {
    const Outcome outcome = run(laid_out, ramp(16));
    expect_values(outcome, {6, 8, 14, 16});
    EXPECT_EQ(outcome.workspace, Values(4, 3));
  });
}

TEST_P(Cases, LargeWindowAtStrideOne) {
  expect_forward(simple_pooling(max, {{1, 256, 20, 20}}, 13, 1, 6),
                 plane(20, 20, 1, [](int row, int column) { return row == 2 && column == 3; }),
                 plane(20, 20, 256, [](int row, int column) { return row <= 8 && column <= 9; }));
}

TEST_P(Cases, BlockedSourceToPlainDestination) {
  Pooling pooling = simple_pooling(max, {{1, 64, 112, 112}, f32, "16"}, 3, 2, 1);
  pooling.pass = training;
  pooling.destination.tag = "plain";
  expect_values(run(pooling, ramp(112 * 112, 0)),
                plane(56, 56, 64, [](int i, int j) { return 112 * (2 * i + 1) + 2 * j + 1; }));
}

TEST_P(Cases, WindowsHoldingOnlyPadding) {
  expect_forward(row_pooling(max, 2, 1, 1, 1, 1), {-1, -2}, {-FLT_MAX, -1, -2, -FLT_MAX});
}

TEST_P(Cases, MaxSkipsNan) {
  expect_forward(row_pooling(max, 8, 2, 2), {NAN, 1, 1, NAN, NAN, NAN, -INFINITY, -INFINITY},
                 {1, 1, -FLT_MAX, -FLT_MAX});
}

TEST_P(Cases, OneChannel) {
  expect_forward(simple_pooling(mean_with_padding, {{20, 1, 28, 28}}, 3, 1), ramp(28 * 28, 0),
                 plane(26, 26, 20, [](int i, int j) { return 28 * (i + 1) + j + 1; }), rounding);
}

TEST_P(Cases, LastWindowHoldsData) {
  expect_forward(row_pooling(mean_without_padding, 5, 2, 2, 1, 1), ramp(5), {1, 2.5, 4.5});
  expect_forward(row_pooling(max, 5, 2, 2, 1, 1), ramp(5), {1, 3, 5});
}

TEST_P(Cases, WrappedOutputSizeIsRefused) {
  Pooling pooling = simple_pooling(mean_with_padding, {{4, 1024, 5, 7}, f32, "last"}, 7, 2);
  pooling.destination.sizes[2] = 2147483649;
  EXPECT_EQ(Primitive(ours, pooling).status(), invalid);
}

TEST_P(Cases, KernelJustPastTheInputGivesOneOutput) {
  expect_forward(row_pooling(max, 2, 3, 2), {4, 7}, {7});
}

TEST_P(Cases, HugeRowNeedsNoScratch) {
  Pooling pooling = row_pooling(max, 4294967311, 7, 5);
  pooling.source.type = pooling.destination.type = u8;
  pooling.user_scratchpad = true;
  const Primitive primitive(ours, pooling);
  ASSERT_EQ(primitive.status(), success);
  EXPECT_EQ(primitive.fields(query::destination).sizes[3], 858993461);
  EXPECT_EQ(primitive.fields(query::scratchpad).rank, 0);
}

POOL_FOR_GENERATIONS(Cases, (std::array{1, 2, 3}));

class DilatedCases : public Examples {};

TEST_P(DilatedCases, ZeroMeansDense) {
  expect_forward(row_pooling(max, 5, 2, 1, 0, 0, 1), {1, 5, 2, 4, 3}, {2, 5, 3});
  expect_forward(row_pooling(max, 5, 2, 1, 0, 0, 2), {1, 5, 2, 4, 3}, {4, 5});
}

TEST_P(DilatedCases, WindowThatStepsOverEveryElementIsEmpty) {
  in_main_layouts(row_pooling(max, 1, 2, 1, 1, 1, 1), [&](const Pooling& pooling) {
    expect_values(run(pooling, {5}), {-FLT_MAX});
    expect_values(run_backward(pooling, {5}, {9}), {0});
  });
}

POOL_FOR_GENERATIONS(DilatedCases, (std::array{2, 3}));

}  // namespace
}  // namespace pool::test::onednn
