#include "common/layout.hpp"

#include <algorithm>
#include <cinttypes>
#include <numeric>
#include <tuple>

#include "common/arithmetic.hpp"

namespace pool {
namespace {

constexpr std::array<int, max_rank> ascending_axes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

Layout with_sizes(std::span<const int64_t> sizes) {
  POOL_REQUIRE(sizes.size() <= max_rank, "rank %zu is above the limit of %d", sizes.size(),
               max_rank);
  Layout layout;
  layout.rank = static_cast<int>(sizes.size());
  for (int axis = 0; axis < layout.rank; ++axis) {
    POOL_REQUIRE(sizes[axis] >= 0 && sizes[axis] <= max_extent,
                 "size %" PRId64 " of axis %d is negative or too large", sizes[axis], axis);
    layout.sizes[axis] = layout.padded_sizes[axis] = sizes[axis];
  }
  return layout;
}

// Saturates, because an axis of size 0 can follow huge ones.
int64_t product(const Dims& factors, int count) {
  return std::accumulate(factors.begin(), factors.begin() + count, int64_t{1},
                         [](int64_t a, int64_t b) { return saturating_multiply(a, b); });
}

}  // namespace

int64_t Layout::offset_of(const Dims& position) const {
  Dims padded = position;
  for (int axis = 0; axis < rank; ++axis) padded[axis] += padded_offsets[axis];
  return offset_of_padded(padded);
}

int64_t Layout::offset_of_padded(Dims position) const {
  int64_t result = offset;
  int64_t block_stride = 1;
  for (int block = block_count - 1; block >= 0; --block) {
    int64_t& coordinate = position[block_axes[block]];
    result += coordinate % block_sizes[block] * block_stride;
    coordinate /= block_sizes[block];
    block_stride *= block_sizes[block];
  }
  for (int axis = 0; axis < rank; ++axis) result += position[axis] * strides[axis];
  return result;
}

Dims Layout::padded_position(int64_t number) const {
  Dims position{};
  for (int axis = rank - 1; axis >= 0; --axis) {
    position[axis] = number % padded_sizes[axis];
    number /= padded_sizes[axis];
  }
  return position;
}

bool Layout::strip_padding(Dims& position) const {
  for (int axis = 0; axis < rank; ++axis) {
    position[axis] -= padded_offsets[axis];
    if (position[axis] < 0 || position[axis] >= sizes[axis]) return false;
  }
  return true;
}

int64_t Layout::block_size(int axis) const {
  int64_t size = 1;
  for (int block = 0; block < block_count; ++block) {
    if (block_axes[block] == axis) size *= block_sizes[block];
  }
  return size;
}

int64_t Layout::element_count() const { return rank == 0 ? 0 : product(sizes, rank); }

int64_t Layout::padded_element_count() const { return rank == 0 ? 0 : product(padded_sizes, rank); }

int64_t Layout::extent() const {
  if (element_count() == 0) return 0;
  int64_t result = product(block_sizes, block_count);
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t last = padded_sizes[axis] - 1;
    const int64_t last_block = block_count == 0 ? last : last / block_size(axis);
    result = checked_add(result, checked_multiply(last_block, strides[axis], "a tensor's extent"),
                         "a tensor's extent");
  }
  return result;
}

Layout dense_layout(std::span<const int64_t> sizes, std::span<const int> order,
                    std::span<const Block> blocks) {
  Layout layout = with_sizes(sizes);
  POOL_REQUIRE(order.size() == sizes.size() &&
                   std::is_permutation(order.begin(), order.end(), ascending_axes.begin()),
               "the format does not have the tensor's rank of %d", layout.rank);
  POOL_REQUIRE(blocks.size() <= max_rank, "more than %d inner blocks", max_rank);
  int64_t stride = 1;
  for (const Block& block : blocks) {
    POOL_REQUIRE(block.axis >= 0 && block.axis < layout.rank && block.size > 0,
                 "an inner block has a bad axis or size");
    layout.block_axes[layout.block_count] = block.axis;
    layout.block_sizes[layout.block_count++] = block.size;
    stride = checked_multiply(stride, block.size, "an inner block");
  }
  for (int place = layout.rank - 1; place >= 0; --place) {
    const int axis = order[place];
    const int64_t block = layout.block_size(axis);
    const int64_t block_count = block == 1 ? sizes[axis] : divide_up(sizes[axis], block);
    layout.padded_sizes[axis] = block_count * block;
    layout.strides[axis] = stride;
    stride = checked_multiply(stride, std::max<int64_t>(block_count, 1), "a tensor's size");
  }
  return layout;
}

Layout row_major_layout(std::span<const int64_t> sizes) {
  return dense_layout(sizes, {ascending_axes.data(), std::min<size_t>(sizes.size(), max_rank)});
}

Layout channels_last_layout(std::span<const int64_t> sizes) {
  std::array order = ascending_axes;
  const size_t rank = std::min<size_t>(sizes.size(), max_rank);
  if (rank > 2) std::rotate(order.begin() + 1, order.begin() + 2, order.begin() + rank);
  return dense_layout(sizes, {order.data(), rank});
}

Layout strided_layout(std::span<const int64_t> sizes, std::span<const int64_t> strides) {
  Layout layout = with_sizes(sizes);
  POOL_REQUIRE(strides.size() == sizes.size(), "there must be one stride for each axis");
  std::copy(strides.begin(), strides.end(), layout.strides.begin());
  validate(layout, DataType::u8, "the tensor");
  return layout;
}

Layout dense_layout_like(const Layout& model, std::span<const int64_t> sizes) {
  // Of two axes with one stride, the inner one has a single block: it added nothing to the stride.
  Dims blocks_on{};
  for (int axis = 0; axis < model.rank; ++axis) {
    blocks_on[axis] = model.padded_sizes[axis] / model.block_size(axis);
  }
  std::array order = ascending_axes;
  std::sort(order.begin(), order.begin() + model.rank, [&](int a, int b) {
    return std::tie(model.strides[a], blocks_on[a], b) >
           std::tie(model.strides[b], blocks_on[b], a);
  });
  std::array<Block, max_rank> blocks{};
  for (int block = 0; block < model.block_count; ++block) {
    blocks[block] = {static_cast<int>(model.block_axes[block]), model.block_sizes[block]};
  }
  return dense_layout(sizes, std::span(order).first(model.rank),
                      std::span(blocks).first(model.block_count));
}

void validate(const Layout& layout, DataType type, const char* name) {
  POOL_REQUIRE(layout.rank >= 0 && layout.rank <= max_rank, "%s has rank %d, outside 0 to %d", name,
               layout.rank, max_rank);
  POOL_REQUIRE(layout.block_count >= 0 && layout.block_count <= max_rank,
               "%s has %d inner blocks, outside 0 to %d", name, layout.block_count, max_rank);
  int64_t block_volume = 1;
  for (int block = 0; block < layout.block_count; ++block) {
    POOL_REQUIRE(layout.block_axes[block] >= 0 && layout.block_axes[block] < layout.rank &&
                     layout.block_sizes[block] > 0,
                 "inner block %d of %s has a bad axis or size", block, name);
    block_volume = checked_multiply(block_volume, layout.block_sizes[block], name);
  }
  for (int axis = 0; axis < layout.rank; ++axis) {
    const int64_t size = layout.sizes[axis];
    const int64_t padded = layout.padded_sizes[axis];
    POOL_REQUIRE(size >= 0 && padded <= max_extent,
                 "axis %d of %s has a negative or too large size", axis, name);
    POOL_REQUIRE(padded >= size && layout.padded_offsets[axis] >= 0 &&
                     layout.padded_offsets[axis] <= padded - size,
                 "axis %d of %s does not fit its padded size", axis, name);
    POOL_REQUIRE(layout.strides[axis] >= 0 && layout.strides[axis] <= max_extent,
                 "axis %d of %s has a negative or too large stride", axis, name);
  }
  POOL_REQUIRE(layout.offset >= 0, "%s has a negative offset", name);
  const int bytes = traits(type).bytes;
  checked_multiply(checked_add(layout.offset, layout.extent(), name), bytes, name);
  checked_multiply(layout.padded_element_count(), bytes, name);
}

Layout with_three_spatial_axes(const Layout& layout) {
  POOL_REQUIRE(layout.rank >= 3 && layout.rank <= 5, "pooling takes rank 3 to 5, not %d",
               layout.rank);
  const int added = 5 - layout.rank;
  Layout result = layout;
  result.rank = 5;
  for (int axis = 2; axis < 5; ++axis) {
    const int from = axis - added;
    result.sizes[axis] = from < 2 ? 1 : layout.sizes[from];
    result.padded_sizes[axis] = from < 2 ? 1 : layout.padded_sizes[from];
    result.padded_offsets[axis] = from < 2 ? 0 : layout.padded_offsets[from];
    result.strides[axis] = from < 2 ? 0 : layout.strides[from];
  }
  for (int block = 0; block < std::min(layout.block_count, max_rank); ++block) {
    if (layout.block_axes[block] >= 2 && layout.block_axes[block] < max_rank) {
      result.block_axes[block] += added;
    }
  }
  return result;
}

int64_t dense_lanes(const Layout& layout) {
  const int64_t channels = layout.sizes[1];
  if (layout.block_count == 1 && has_dense_lanes(layout, layout.block_sizes[0])) {
    return layout.block_sizes[0];
  }
  if (has_dense_lanes(layout, channels)) return channels;
  return has_dense_lanes(layout, 1) ? 1 : 0;
}

bool has_dense_lanes(const Layout& layout, int64_t lanes) {
  if (layout.rank != 5 || lanes <= 0 || layout.padded_offsets[1] != 0) return false;
  const int64_t channels = layout.sizes[1];
  const bool blocked = layout.block_count != 0;
  if (blocked) {
    if (layout.block_count != 1 || layout.block_axes[0] != 1 || layout.block_sizes[0] != lanes) {
      return false;
    }
  } else if (lanes != 1 && (lanes != channels || layout.strides[1] != 1)) {
    return false;
  }
  const int64_t groups = divide_up(channels, lanes);
  int64_t stride = lanes;
  for (int axis = 4; axis >= 0; --axis) {
    const int64_t count = axis == 1 ? groups : layout.sizes[axis];
    if (layout.padded_sizes[axis] != (axis == 1 ? groups * lanes : count)) return false;
    if (count > 1 && layout.strides[axis] != stride) return false;
    stride = saturating_multiply(stride, count);
  }
  return true;
}

}  // namespace pool
