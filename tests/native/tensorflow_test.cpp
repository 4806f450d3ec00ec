// Where the TensorFlow convention differs from the others.
#include <cfloat>
#include <cmath>

#include "native/typed.hpp"

namespace pool::test {
namespace {

using Integers = std::vector<int8_t>;

pool_desc_t same(uint32_t reduction, int64_t kernel) {
  pool_desc_t desc =
      desc_of(reduction, {.kernel = kernel, .stride = 2, .convention = POOL_CONVENTION_TENSORFLOW});
  desc.padding = POOL_PADDING_SAME_UPPER;
  return desc;
}

Integers pool_quantized(const pool_desc_t& desc, const Integers& values) {
  pool_tensor_t input = tensor_of({1, 1, std::ssize(values)}, POOL_LAYOUT_PLAIN, POOL_S8);
  input.scale = 0.3F;
  input.zero_point = 10;
  return pool_row<int8_t>(desc, input, values, POOL_S8);
}

TEST(TensorFlow, DividesByRealElementsAndSkipsNan) {
  for_each_isa([] {
    EXPECT_EQ(pool_row(same(POOL_MEAN, 3), POOL_F32, Values{1, 2, 3, 4}), (Values{2, 3.5}));
    EXPECT_EQ(pool_row(same(POOL_MAX, 2), POOL_F32, Values{NAN, 2, NAN, -INFINITY}),
              (Values{2, -FLT_MAX}));
  });
}

TEST(TensorFlow, RoundsAQuantizedMeanBeforeTheZeroPointIsTakenOff) {
  const Integers x = {2, 3, -2, -3, 12, 13};
  pool_desc_t armnn = same(POOL_MEAN, 2);
  armnn.convention = POOL_CONVENTION_ARMNN;
  for_each_isa([&] {
    EXPECT_EQ(pool_quantized(same(POOL_MEAN, 2), x), (Integers{3, -3, 13}));
    EXPECT_EQ(pool_quantized(armnn, x), (Integers{2, -3, 13}));
  });
}

TEST(TensorFlow, KeepsTheZeroPointForPadding) {
  pool_desc_t desc =
      desc_of(POOL_MEAN,
              {.kernel = 2, .stride = 2, .padding = 3, .convention = POOL_CONVENTION_TENSORFLOW});
  for_each_isa([&] {
    desc.divisor = POOL_DIVISOR_BY_CONVENTION;
    EXPECT_EQ(pool_quantized(desc, {20, 30}), (Integers{10, 20, 30, 10}));
    desc.divisor = POOL_DIVISOR_WHOLE_KERNEL;
    EXPECT_EQ(pool_quantized(desc, {20, 30}), (Integers{10, 15, 20, 10}));
  });
}

TEST(TensorFlow, RefusesAKernelPastTheInput) {
  const pool_desc_t desc =
      desc_of(POOL_MAX, {.kernel = 3, .stride = 2, .convention = POOL_CONVENTION_TENSORFLOW});
  pool_tensor_t tensor = tensor_of({1, 1, 2});
  EXPECT_TRUE(refuses(pool_infer_output(&desc, &tensor, &tensor), "kernel_size"));
}

}  // namespace
}  // namespace pool::test
