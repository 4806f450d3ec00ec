#include "layout.hpp"

#include <stdexcept>

namespace bench {
namespace {

Tag spell_out(const Tag& tag, int rank) {
  if (const std::optional<Tag> whole = at_rank(tag, rank)) return *whole;
  throw std::logic_error("the tag is for another rank");
}

}  // namespace

Layout::Layout(const Tag& tag, int spatial_rank, const Sizes& sizes)
    : tag_(spell_out(tag, 2 + spatial_rank)), padded_sizes_(sizes) {
  Sizes block_sizes = {1, 1, 1, 1, 1};
  for (auto block = tag_.blocks.rbegin(); block != tag_.blocks.rend(); ++block) {
    const int axis = axis_of(block->letter - 'a', spatial_rank);
    blocks_.push_back({axis, block->size, element_count_});
    block_sizes[axis] *= block->size;
    element_count_ *= block->size;
  }
  for (auto letter = tag_.order.rbegin(); letter != tag_.order.rend(); ++letter) {
    const int axis = axis_of(*letter - 'a', spatial_rank);
    const int64_t block_count = (sizes[axis] + block_sizes[axis] - 1) / block_sizes[axis];
    padded_sizes_[axis] = block_count * block_sizes[axis];
    strides_[axis] = element_count_;
    element_count_ *= block_count;
  }
}

int64_t Layout::offset(int axis, int64_t index) const {
  int64_t within_blocks = 0;
  for (const Block& block : blocks_) {
    if (block.axis != axis) continue;
    within_blocks += index % block.size * block.stride;
    index /= block.size;
  }
  return index * strides_[axis] + within_blocks;
}

}  // namespace bench
