#include "core/random_layout.hpp"

#include <numeric>
#include <vector>

namespace pool::test {
namespace {

std::vector<int> ascending(size_t rank) {
  std::vector<int> order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

Layout layout_of(Format format, std::span<const int64_t> sizes) {
  if (format == Format::plain) return row_major_layout(sizes);
  if (format == Format::channels_last) return channels_last_layout(sizes);
  const Block block{1, format == Format::blocked_8 ? 8 : 16};
  return dense_layout(sizes, ascending(sizes.size()), {&block, 1});
}

Layout arbitrary_layout(Random& random, std::span<const int64_t> sizes) {
  const int rank = static_cast<int>(sizes.size());
  std::vector<int> order = ascending(rank);
  if (random.one_in(2)) random.shuffle(order);
  std::vector<Block> blocks(random.pick({0, 0, 0, 1, 1, 2}));
  for (Block& block : blocks) {
    block.axis = random.one_in(2) ? 1 % rank : static_cast<int>(random.between(0, rank - 1));
    block.size = random.pick({2, 3, 4, 4, block.axis == 1 ? 32 : 1});
  }
  // A view into a parent that is longer on one axis, where the rest is either a gap or padding.
  std::vector<int64_t> parent(sizes.begin(), sizes.end());
  const int64_t axis = random.between(0, rank - 1);
  const int64_t extra = random.pick({0, 0, 1, 2});
  parent[axis] += extra;
  Layout layout = dense_layout(parent, order, blocks);
  layout.sizes[axis] = sizes[axis];
  if (random.one_in(3)) {
    layout.padded_offsets[axis] = random.between(0, extra);
  } else {
    layout.padded_sizes[axis] = dense_layout(sizes, order, blocks).padded_sizes[axis];
  }
  if (blocks.empty() && random.one_in(5)) {
    for (int64_t& stride : layout.strides) stride *= 2;
  }
  if (random.one_in(3)) layout.offset = random.between(1, 40);
  return layout;
}

DataType random_type(Random& random) {
  using enum DataType;
  if (random.one_in(5)) return random.pick({u16, u16, u32, s64, u64, f8_e5m2, f8_e4m3});
  return random.pick({f32, f32, f32, bf16, bf16, f16, f16, s8, s8, u8, u8, s32, s16, f64});
}

}  // namespace pool::test
