// Every operation gives in any pair of layouts what it gives in the plain one.
#include <algorithm>

#include "native/support.hpp"
#include "support/random.hpp"

namespace pool::test {
namespace {

// Half of the custom ones have a block, on any axis. All have gaps, and their axes in any order.
pool_tensor_t random_tensor(Random& random, const Shape& shape) {
  pool_tensor_t tensor = tensor_of(shape, random.between(POOL_LAYOUT_PLAIN, POOL_LAYOUT_CUSTOM));
  tensor.block_count = random.between(0, 1);
  tensor.block_axes[0] = random.between(0, tensor.rank - 1);
  tensor.block_sizes[0] = random.between(2, 4);
  Shape order = {0, 1, 2, 3, 4};
  order.resize(tensor.rank);
  random.shuffle(order);
  int64_t stride = tensor.block_count == 0 ? 1 : tensor.block_sizes[0];
  for (const int64_t axis : order) {
    tensor.strides[axis] = stride + random.between(0, 1);
    stride = tensor.strides[axis] * shape[axis];
  }
  return tensor;
}

// Small integers, so that sums are exact in any order.
Values random_values(Random& random, const Shape& shape) {
  Values values(offsets_of(tensor_of(shape)).size());
  for (float& value : values) value = random.between(-50, 50);
  return values;
}

TEST(Layouts, DoNotChangeResults) {
  for_each_isa([] {
    for (uint64_t seed = 0; seed < 300; ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      Shape shape = {2, random.pick({1, 3, 16, 20}), random.between(3, 7), random.between(3, 5), 4};
      shape.resize(random.between(3, 5));
      pool_desc_t desc =
          desc_of(random.between(POOL_MAX, POOL_SUM), {.kernel = random.between(2, 3),
                                                       .stride = random.between(1, 2),
                                                       .padding = random.between(0, 1)});
      desc.window = random.between(POOL_WINDOW_FIXED, POOL_WINDOW_ADAPTIVE);
      std::fill_n(desc.output_size, 3, 3);
      if (desc.reduction != POOL_SUM)
        desc.indices = random.between(POOL_INDICES_PLANE, POOL_INDICES_TENSOR_COLUMN_MAJOR);

      const Values values = random_values(random, shape);
      const Result pooled = compute(desc, tensor_of(shape), values);
      const pool_tensor_t large = random_tensor(random, shape);
      const pool_tensor_t small = random_tensor(random, pooled.shape);
      for (const Result& result :
           {compute(desc, large, values), compute(desc, large, small, values)}) {
        ASSERT_EQ(result.values, pooled.values);
        ASSERT_EQ(result.indices, pooled.indices);
      }
      desc.operation = desc.reduction == POOL_SUM || random.one_in(2) ? POOL_BACKWARD : POOL_UNPOOL;
      const Values input = random_values(random, pooled.shape);
      ASSERT_EQ(
          compute(desc, small, large, input, pooled.indices).values,
          compute(desc, tensor_of(pooled.shape), tensor_of(shape), input, pooled.indices).values);
    }
  });
}

TEST(Layouts, UnpoolingLeavesGapsAndZeroesPaddedLanes) {
  pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 2, .stride = 2});
  desc.operation = POOL_UNPOOL;
  desc.indices = POOL_INDICES_PLANE;
  pool_tensor_t input = tensor_of({1, 1, 1}, POOL_LAYOUT_PLAIN, POOL_U8);
  pool_tensor_t output = tensor_of({1, 1, 2}, POOL_LAYOUT_CUSTOM, POOL_U8);
  input.zero_point = output.zero_point = 5;
  output.block_count = output.block_axes[0] = 1;
  output.block_sizes[0] = 2;
  output.strides[2] = 3;
  const uint8_t value = 7;
  int64_t index = 1;
  std::vector<uint8_t> result(5, 9);
  ASSERT_EQ(pool_compute(&desc, &input, &value, &output, result.data(), &index), POOL_SUCCESS);
  EXPECT_EQ(result, (std::vector<uint8_t>{5, 0, 9, 7, 0}));
}

TEST(Layouts, BytesIncludePaddedLanes) {
  const pool_tensor_t tensor = tensor_of({2, 17, 3}, POOL_LAYOUT_BLOCKED_16, POOL_BF16);
  int64_t bytes = 0;
  ASSERT_EQ(pool_tensor_bytes(&tensor, &bytes), POOL_SUCCESS);
  EXPECT_EQ(bytes, 2 * 32 * 3 * 2);
}

}  // namespace
}  // namespace pool::test
