#include "cpu/base/tensor_view.hpp"

#include "common/arithmetic.hpp"

namespace pool {
namespace {

int64_t block_of(const Layout& layout) {
  return layout.block_count == 0 ? 1 : layout.block_sizes[0];
}

}  // namespace

bool has_view(const Layout& layout) {
  if (layout.block_count > 1 || (layout.block_count == 1 && layout.block_axes[0] != 1)) {
    return false;
  }
  for (int axis = 0; axis < 5; ++axis) {
    const int64_t size = layout.sizes[axis];
    const int64_t padded_size = axis == 1 ? round_up(size, block_of(layout)) : size;
    if (layout.padded_offsets[axis] != 0 || layout.padded_sizes[axis] != padded_size) return false;
  }
  return true;
}

TensorView view_of(const Layout& layout, DataType type) {
  const auto stride = [&](int axis) { return layout.sizes[axis] == 1 ? 0 : layout.strides[axis]; };
  const bool is_blocked = block_of(layout) > 1 && layout.sizes[1] > 1;
  return {.type = type,
          .offset = layout.offset,
          .batch_stride = stride(0),
          .channels = layout.sizes[1],
          .padded_channels = layout.padded_sizes[1],
          .block = is_blocked ? block_of(layout) : INT64_MAX,
          .block_stride = stride(1),
          .channel_stride = is_blocked ? 1 : stride(1),
          .axis_strides = {stride(2), stride(3), stride(4)}};
}

int64_t natural_channels(const Layout& layout) {
  if (block_of(layout) > 1) return block_of(layout);
  return layout.strides[1] == 1 ? layout.sizes[1] : 1;
}

}  // namespace pool
