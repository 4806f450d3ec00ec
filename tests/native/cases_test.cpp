// Inputs that have caught other pooling libraries out, in every layout and instruction set.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <numeric>

#include "native/support.hpp"

namespace pool::test {
namespace {

constexpr uint32_t ceil_mode = POOL_ROUNDING_CEIL;

template <class T>
std::vector<T> repeated(const std::vector<T>& plane, int64_t count) {
  std::vector<T> result;
  for (int64_t copy = 0; copy < count; ++copy)
    result.insert(result.end(), plane.begin(), plane.end());
  return result;
}

Values ramp(int64_t count, float first) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <class Formula>
Values square_plane(int64_t side, const Formula& formula) {
  Values values(side * side);
  for (int64_t item = 0; item < side * side; ++item)
    values[item] = formula(item / side, item % side);
  return values;
}

void expect_values(const Values& actual, const Values& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t item = 0; item < actual.size(); ++item) {
    const float a = actual[item];
    const float b = expected[item];
    const bool is_close = std::isfinite(b) && std::abs(a - b) <= 1e-6F * std::abs(b);
    ASSERT_TRUE(a == b || is_close || (std::isnan(a) && std::isnan(b)))
        << "element " << item << " is " << a << ", not " << b;
  }
}

// Every plane of the input holds `plane`, so every plane of the result must hold `expected`.
void expect_planes(pool_desc_t desc, const Shape& shape, const Values& plane,
                   const Values& expected, const Shape& indices = {}) {
  const int64_t planes = shape[0] * shape[1];
  if (!indices.empty()) desc.indices = POOL_INDICES_PLANE;
  for_each_isa([&] {
    for (uint32_t layout = POOL_LAYOUT_PLAIN; layout <= POOL_LAYOUT_BLOCKED_16; ++layout) {
      SCOPED_TRACE(testing::Message() << "layout " << layout << ", planes " << planes);
      const Result result = compute(desc, tensor_of(shape, layout), repeated(plane, planes));
      expect_values(result.values, repeated(expected, planes));
      EXPECT_EQ(result.indices, repeated(indices, planes));
    }
  });
}

void expect_row(const pool_desc_t& desc, const Values& row, const Values& expected,
                const Shape& indices = {}) {
  for (const int64_t channels : {1, 19})
    expect_planes(desc, {1, channels, std::ssize(row)}, row, expected, indices);
}

TEST(Cases, CeilModeAveragesAtTheBorder) {
  pool_desc_t desc = desc_of(POOL_MEAN, {.kernel = 3, .stride = 2, .rounding = ceil_mode});
  expect_row(desc, {1, 2, 3, 4}, {2, 3.5});
  desc.convention = POOL_CONVENTION_ONEDNN;
  expect_row(desc, {1, 2, 3, 4}, {2, 7.F / 3});
  expect_planes(desc_of(POOL_MEAN, {.kernel = 3, .stride = 2, .padding = 1, .rounding = ceil_mode}),
                {1, 1, 4, 4}, ramp(16, 1), {14.F / 9, 10.F / 3, 2, 19.F / 3, 11, 6, 4.5, 7.5, 4});
}

TEST(Cases, DilationOfOneIsDense) {
  expect_row(desc_of(POOL_MAX, {.kernel = 2, .dilation = 2}), {1, 5, 2, 4, 3}, {2, 5, 3});
  expect_row(desc_of(POOL_MAX, {.kernel = 2, .dilation = 3}), {1, 5, 2, 4, 3}, {4, 5});
}

TEST(Cases, Argmax) {
  expect_planes(desc_of(POOL_MAX, {.kernel = 2, .stride = 2}), {1, 1, 4, 4}, ramp(16, 1),
                {6, 8, 14, 16}, {5, 7, 13, 15});
}

TEST(Cases, LargeMaxWithStrideOne) {
  const pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 13, .padding = 6});
  const Values plane = square_plane(20, [](int64_t h, int64_t w) { return h == 2 && w == 3; });
  const Values expected = square_plane(20, [](int64_t h, int64_t w) { return h <= 8 && w <= 9; });
  expect_planes(desc, {1, 17, 20, 20}, plane, expected);
  const pool_tensor_t input = tensor_of({1, 256, 20, 20}, POOL_LAYOUT_BLOCKED_8);
  expect_values(compute(desc, input, repeated(plane, 256)).values, repeated(expected, 256));
}

TEST(Cases, SourceAndDestinationInDifferentLayouts) {
  pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 3, .stride = 2, .padding = 1});
  desc.indices = POOL_INDICES_PLANE;
  const Values expected = repeated(
      square_plane(56, [](int64_t i, int64_t j) { return 112 * (2 * i + 1) + 2 * j + 1; }), 64);
  for_each_isa([&] {
    const Result result = compute(desc, tensor_of({1, 64, 112, 112}, POOL_LAYOUT_BLOCKED_16),
                                  tensor_of({1, 64, 56, 56}), repeated(ramp(112 * 112, 0), 64));
    expect_values(result.values, expected);
    EXPECT_TRUE(std::ranges::equal(result.indices, expected));
  });
}

constexpr int64_t huge_width = 4294967311;

TEST(Cases, HugeTensorIsPlanned) {
  const pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 7, .stride = 5});
  const pool_tensor_t input = tensor_of({1, 1, huge_width}, POOL_LAYOUT_PLAIN, POOL_U8);
  pool_tensor_t output = input;
  ASSERT_EQ(pool_infer_output(&desc, &input, &output), POOL_SUCCESS);
  EXPECT_EQ(output.shape[2], 858993461);
  pool_plan_t* plan = nullptr;
  EXPECT_EQ(pool_plan_create(&desc, &input, &output, &plan), POOL_SUCCESS);
  pool_plan_destroy(plan);
}

// Needs 5.2 GB; CI runs it with --gtest_also_run_disabled_tests.
TEST(Cases, DISABLED_HugeTensorIsPooled) {
  constexpr int64_t period = 251;
  std::vector<uint8_t> x(huge_width);
  std::iota(x.begin(), x.begin() + period, 0);
  for (int64_t filled = period; filled < huge_width; filled *= 2) {
    std::memcpy(&x[filled], x.data(), std::min(filled, huge_width - filled));
  }
  const pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 7, .stride = 5});
  for (const uint32_t layout : {POOL_LAYOUT_PLAIN, POOL_LAYOUT_CHANNELS_LAST}) {
    std::vector<uint8_t> y(858993461);
    const pool_tensor_t input = tensor_of({1, 1, huge_width}, layout, POOL_U8);
    const pool_tensor_t output = tensor_of({1, 1, std::ssize(y)}, layout, POOL_U8);
    ASSERT_EQ(pool_compute(&desc, &input, x.data(), &output, y.data(), nullptr), POOL_SUCCESS);
    EXPECT_EQ(y.back(), 133);
    for (int64_t o = 0; o < period; ++o)
      ASSERT_EQ(y[o], *std::max_element(&x[5 * o], &x[5 * o + 7]));
    EXPECT_EQ(std::memcmp(y.data(), &y[period], y.size() - period), 0);
  }
}

TEST(Cases, WindowsHoldingOnlyPadding) {
  const auto desc = [](uint32_t convention) {
    return desc_of(POOL_MAX, {.padding = 1, .convention = convention});
  };
  expect_row(desc(POOL_CONVENTION_ONEDNN), {-1, -2}, {-FLT_MAX, -1, -2, -FLT_MAX});
  expect_row(desc(POOL_CONVENTION_ARMNN), {-1, -2}, {0, -1, -2});
  expect_row(desc(POOL_CONVENTION_PYTORCH), {-1, -2}, {-INFINITY, -1, -2, -INFINITY},
             {-1, 0, 1, -1});
}

TEST(Cases, MaxAndNan) {
  const Values row = {NAN, 1, 1, NAN, NAN, NAN, -INFINITY, -INFINITY};
  pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 2, .stride = 2});
  expect_row(desc, row, {NAN, NAN, NAN, -INFINITY});
  expect_row(desc, row, {NAN, NAN, NAN, -INFINITY}, {0, 3, 5, 6});
  for (const uint32_t convention : {POOL_CONVENTION_ONEDNN, POOL_CONVENTION_ARMNN}) {
    desc.convention = convention;
    expect_row(desc, row, {1, 1, -FLT_MAX, -FLT_MAX});
  }
}

TEST(Cases, OneChannel) {
  expect_planes(desc_of(POOL_MEAN, {.kernel = 3}), {20, 1, 28, 28}, ramp(28 * 28, 0),
                square_plane(26, [](int64_t i, int64_t j) { return 28 * (i + 1) + j + 1; }));
}

TEST(Cases, DilationStepsOverEveryElement) {
  pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 2, .padding = 1, .dilation = 2});
  expect_row(desc, {5}, {-INFINITY}, {-1});
  desc.convention = POOL_CONVENTION_ONNX;
  expect_row(desc, {5}, {-FLT_MAX}, {-1});
  desc.operation = POOL_BACKWARD;
  desc.indices = POOL_INDICES_PLANE;
  const pool_tensor_t tensor = tensor_of({1, 1, 1});
  for_each_isa([&] { EXPECT_EQ(compute(desc, tensor, tensor, {7}, {-1}).values, Values{0}); });
}

TEST(Cases, CeilModeAddsNoWindowWithoutData) {
  pool_desc_t desc =
      desc_of(POOL_MAX, {.kernel = 2, .stride = 2, .padding = 1, .rounding = ceil_mode});
  expect_row(desc, {1, 2, 3, 4, 5}, {1, 3, 5});
  desc.reduction = POOL_MEAN;
  desc.divisor = POOL_DIVISOR_REAL_ELEMENTS;
  expect_row(desc, {1, 2, 3, 4, 5}, {1, 2.5, 4.5});
}

TEST(Cases, LpScalesShortWindowsOnRequest) {
  pool_desc_t desc = desc_of(POOL_LP, {.kernel = 4, .stride = 4, .rounding = ceil_mode});
  desc.power = 2;
  expect_row(desc, {1, -1, 1, 1, -3}, {2, 3});
  desc.scales_to_whole_kernel = 1;
  expect_row(desc, {1, -1, 1, 1, -3}, {2, 6});
  expect_planes(desc, {1, 3, 5, 6}, Values(30, 1), {4, 4, 4, 4});

  // Padding is short of real elements too, and a window of nothing else stays 0.
  desc.padding_before[0] = 7;
  expect_row(desc, {3}, {0, 6});

  desc.window = POOL_WINDOW_ADAPTIVE;
  desc.output_size[0] = 2;
  expect_row(desc, {3, 4, 3}, {5, 5});
}

TEST(Cases, KernelPastTheInput) {
  for (const uint32_t convention :
       {POOL_CONVENTION_PYTORCH, POOL_CONVENTION_ONNX, POOL_CONVENTION_ONEDNN}) {
    pool_desc_t desc = desc_of(
        POOL_MAX, {.kernel = 3, .stride = 2, .rounding = ceil_mode, .convention = convention});
    expect_row(desc, {1, 2}, {2});
    desc.rounding = POOL_ROUNDING_FLOOR;
    if (convention != POOL_CONVENTION_PYTORCH) expect_row(desc, {1, 2}, {2});
    desc.kernel_size[0] = 4;
    pool_tensor_t tensor = tensor_of({1, 1, 2});
    EXPECT_TRUE(refuses(pool_infer_output(&desc, &tensor, &tensor), "kernel_size"));
  }
}

TEST(Cases, HugeKernelAndPaddingOverASmallInput) {
  constexpr int64_t huge = int64_t{1} << 60;
  pool_desc_t desc = desc_of(POOL_MEAN, {.kernel = huge, .stride = huge, .padding = huge / 2});
  desc.divisor = POOL_DIVISOR_REAL_ELEMENTS;
  expect_planes(desc, {1, 3, 2, 2, 2}, ramp(8, 1), {4.5});
}

}  // namespace
}  // namespace pool::test
