// The gradients of Lp and root mean square.
#include <algorithm>
#include <cmath>

#include "native/owned_plan.hpp"

namespace pool::test {
namespace {

using Doubles = std::vector<double>;

pool_desc_t lp(double power, const WindowSizes& window) {
  pool_desc_t desc = desc_of(POOL_LP, window);
  desc.power = power;
  return desc;
}

template <class T>
std::vector<T> lay_out(const pool_tensor_t& tensor, const std::vector<T>& values) {
  int64_t bytes = 0;
  EXPECT_EQ(pool_tensor_bytes(&tensor, &bytes), POOL_SUCCESS);
  std::vector<T> memory(bytes / sizeof(T));
  const Shape offsets = offsets_of(tensor);
  for (size_t item = 0; item < offsets.size(); ++item) memory[offsets[item]] = values[item];
  return memory;
}

double weight_of(size_t output) { return 1 + static_cast<double>(output % 5); }

// Of the outputs' weighted sum, laid out as `input` is.
template <class T>
std::vector<T> gradient(pool_desc_t desc, const pool_tensor_t& input, const std::vector<T>& x) {
  pool_tensor_t pooled = input;
  EXPECT_EQ(pool_infer_output(&desc, &input, &pooled), POOL_SUCCESS) << pool_last_error();
  std::vector<T> weights(offsets_of(pooled).size());
  for (size_t item = 0; item < weights.size(); ++item) weights[item] = weight_of(item);
  weights = lay_out(pooled, weights);
  const std::vector<T> forward_input = lay_out(input, x);
  std::vector<T> result(forward_input.size(), 77);
  desc.operation = POOL_BACKWARD;
  const pool_execution_t execution =
      execution_of(weights.data(), result.data(), forward_input.data());
  EXPECT_EQ(pool_plan_run(plan_of(desc, pooled, input).get(), &execution), POOL_SUCCESS)
      << pool_last_error();
  return result;
}

Values row_gradient(double power, const Values& x) {
  return gradient(lp(power, {.kernel = std::ssize(x)}), tensor_of({1, 1, std::ssize(x)}), x);
}

template <class T>
std::vector<T> wave(size_t count) {
  std::vector<T> values(count);
  for (size_t item = 0; item < count; ++item)
    values[item] = (item % 3 == 0 ? -1 : 1) * (2 + std::sin(static_cast<double>(item)));
  return values;
}

double weighted_sum(const pool_desc_t& desc, const pool_tensor_t& input, const Doubles& x) {
  pool_tensor_t output = input;
  EXPECT_EQ(pool_infer_output(&desc, &input, &output), POOL_SUCCESS);
  Doubles y(offsets_of(output).size());
  EXPECT_EQ(pool_compute(&desc, &input, x.data(), &output, y.data(), nullptr), POOL_SUCCESS);
  double sum = 0;
  for (size_t item = 0; item < y.size(); ++item) sum += weight_of(item) * y[item];
  return sum;
}

// Against central differences of the forward pass.
void expect_slopes(const pool_desc_t& desc, const Shape& shape) {
  const pool_tensor_t input = tensor_of(shape, POOL_LAYOUT_PLAIN, POOL_F64);
  const Doubles x = wave<double>(offsets_of(input).size());
  const Doubles slopes = gradient(desc, input, x);
  for (size_t item = 0; item < x.size(); ++item) {
    Doubles above = x, below = x;
    above[item] += 1e-6, below[item] -= 1e-6;
    const double rise = weighted_sum(desc, input, above) - weighted_sum(desc, input, below);
    ASSERT_NEAR(slopes[item], rise / 2e-6, 1e-5) << "element " << item;
  }
}

TEST(NormGradient, IsTheSlopeOfLp) {
  for (const double power : Doubles{0.5, 1, 2, 3.5, INFINITY, -INFINITY}) {
    SCOPED_TRACE(power);
    expect_slopes(lp(power, {.kernel = 3, .stride = 2, .padding = 1}), {2, 2, 3, 4});
    expect_slopes(lp(power, {.kernel = 2, .padding = 4, .dilation = 3}), {1, 1, 7});
    pool_desc_t desc = lp(power, {.kernel = 2, .stride = 2, .rounding = POOL_ROUNDING_CEIL});
    desc.scales_to_whole_kernel = 1;
    expect_slopes(desc, {1, 1, 3, 2, 3});
  }
}

TEST(NormGradient, IsTheSlopeOfRootMeanSquare) {
  pool_desc_t desc =
      desc_of(POOL_ROOT_MEAN_SQUARE,
              {.kernel = 3, .stride = 2, .padding = 1, .rounding = POOL_ROUNDING_CEIL});
  for (desc.divisor = 0; desc.divisor <= POOL_DIVISOR_REAL_ELEMENTS; ++desc.divisor)
    expect_slopes(desc, {1, 2, 4, 4});
  desc.divisor = POOL_DIVISOR_BY_CONVENTION;
  desc.window = POOL_WINDOW_ADAPTIVE;
  desc.output_size[0] = 3;
  expect_slopes(desc, {1, 2, 7});
  desc.divisor_override = 7;
  expect_slopes(desc, {1, 2, 7});
}

TEST(NormGradient, OfZeroIsZero) {
  for (const double power : Doubles{0.5, 1, 2, 3, INFINITY}) {
    EXPECT_EQ(row_gradient(power, {0, 0}), (Values{0, 0})) << power;
    EXPECT_EQ(row_gradient(power, {0, -4}), (Values{0, -1})) << power;
  }
  EXPECT_EQ(row_gradient(-INFINITY, {0, -4}), (Values{0, 0}));
}

TEST(NormGradient, OfAnInfinitePowerGoesToTheFirstExtreme) {
  EXPECT_EQ(row_gradient(INFINITY, {1, -3, 3}), (Values{0, -1, 0}));
  EXPECT_EQ(row_gradient(-INFINITY, {3, 1, -1}), (Values{0, 1, 0}));
}

TEST(NormGradient, KeepsTheSignOfInfinityAndPassesNanOn) {
  EXPECT_EQ(row_gradient(INFINITY, {1, -INFINITY}), (Values{0, -1}));
  EXPECT_EQ(row_gradient(1, {INFINITY, -2, -INFINITY}), (Values{1, -1, -1}));
  for (const double power : Doubles{1, 2, 3, INFINITY, -INFINITY})
    EXPECT_TRUE(std::isnan(row_gradient(power, {1, NAN, 2})[1])) << power;
}

TEST(NormGradient, NeitherOverflowsNorVanishes) {
  for (const float size : {1e-37F, 1e37F})
    EXPECT_NEAR(row_gradient(100, {size, size})[1], std::pow(2, -0.99), 1e-6);
}

TEST(NormGradient, IsTheSameInEveryLayoutAndZeroesPaddedChannels) {
  const pool_desc_t desc = lp(3, {.kernel = 2});
  const Shape shape = {2, 19, 3, 3};
  const Values x = wave<float>(2 * 19 * 9);
  const Values expected = gradient(desc, tensor_of(shape), x);
  pool_tensor_t wide_blocks = tensor_of(shape, POOL_LAYOUT_CUSTOM);
  wide_blocks.block_count = wide_blocks.block_axes[0] = 1;
  wide_blocks.block_sizes[0] = 40;
  std::ranges::copy(Shape{360, 360, 120, 40}, wide_blocks.strides);
  for (const pool_tensor_t& input :
       {tensor_of(shape, POOL_LAYOUT_CHANNELS_LAST), tensor_of(shape, POOL_LAYOUT_BLOCKED_8),
        tensor_of(shape, POOL_LAYOUT_BLOCKED_16), wide_blocks}) {
    EXPECT_EQ(gradient(desc, input, x), lay_out(input, expected)) << input.layout;
  }
}

// Sixteen channels of this length are done in two tiles, and one channel in one.
TEST(NormGradient, IsTheSameWhereWindowsSpanTiles) {
  const Shape shape = {1, 16, 8200};
  const Values x = wave<float>(16 * 8200);
  const pool_tensor_t interleaved = tensor_of(shape, POOL_LAYOUT_CHANNELS_LAST);
  for (const WindowSizes& window :
       {WindowSizes{.kernel = 8200}, {.kernel = 40, .stride = 61, .dilation = 3}}) {
    const pool_desc_t desc = lp(2, window);
    EXPECT_TRUE(gradient(desc, interleaved, x) ==
                lay_out(interleaved, gradient(desc, tensor_of(shape), x)));
  }
}

TEST(NormGradient, NeedsAForwardInputApartFromTheOutput) {
  pool_desc_t desc = lp(2, {.kernel = 2});
  desc.operation = POOL_BACKWARD;
  const pool_tensor_t input = tensor_of({1, 1, 1});
  const pool_tensor_t output = tensor_of({1, 1, 2});
  const OwnedPlan plan = plan_of(desc, input, output);
  const float one = 1;
  Values y(3, 77);
  EXPECT_TRUE(
      refuses(pool_compute(&desc, &input, &one, &output, y.data(), nullptr), "pool_plan_run"));
  EXPECT_TRUE(refuses(pool_plan_execute(plan.get(), &one, y.data(), nullptr), "pool_plan_run"));
  pool_execution_t execution = execution_of(&one, y.data());
  EXPECT_TRUE(refuses(pool_plan_run(plan.get(), &execution), "forward input has no data"));
  execution.forward_input_data = &y[1];
  EXPECT_TRUE(refuses(pool_plan_run_part(plan.get(), &execution, 0), "overlaps the forward input"));
  EXPECT_EQ(y, Values(3, 77));
}

TEST(NormGradient, RefusesBlocksOnOtherAxes) {
  pool_desc_t desc = lp(2, {});
  desc.operation = POOL_BACKWARD;
  pool_tensor_t tensor = tensor_of({2, 1, 1}, POOL_LAYOUT_CUSTOM);
  tensor.block_count = 1;
  tensor.block_sizes[0] = 2;
  pool_plan_t* plan = nullptr;
  EXPECT_TRUE(
      refuses(pool_plan_create(&desc, &tensor, &tensor, &plan), "blocks", POOL_UNSUPPORTED));
}

}  // namespace
}  // namespace pool::test
