#include "api/onednn/views.hpp"

#include <algorithm>

#include "common/arithmetic.hpp"

namespace pool::onednn {
namespace {

void require_rearrangeable(const Generation& generation, const MemoryDesc& desc) {
  validate(generation, desc, "the original");
  POOL_REQUIRE(desc.rank != 0 && desc.extra_flags == 0 &&
                   (desc.format == format_kind::blocked || desc.format == format_kind::any),
               "the original is not a plain or blocked tensor");
  POOL_REQUIRE(!has_runtime_sizes(desc), "the original has run-time sizes or strides");
}

void move_axis(const Layout& from, int from_axis, MemoryDesc& to, int to_axis) {
  to.sizes[to_axis] = from.sizes[from_axis];
  to.padded_sizes[to_axis] = from.padded_sizes[from_axis];
  to.padded_offsets[to_axis] = from.padded_offsets[from_axis];
  to.strides[to_axis] = from.strides[from_axis];
  for (int block = 0; block < from.block_count; ++block) {
    if (from.block_axes[block] == from_axis) to.block_axes[block] = to_axis;
  }
}

// Axes of size 0 count as 1, as in oneDNN's test of whether two shapes match.
int64_t nonzero_volume(const MemoryDesc& desc) {
  int64_t volume = 1;
  for (int axis = 0; axis < desc.rank; ++axis) {
    volume = checked_multiply(volume, std::max<int64_t>(desc.sizes[axis], 1), "the tensor");
  }
  return volume;
}

// Pairs old axes with new ones, from the innermost outwards.
class Reshaper {
 public:
  Reshaper(const Layout& from, MemoryDesc& to)
      : from_(from), to_(to), old_(from.rank - 1), new_(to.rank - 1) {}

  void run() {
    while (old_ >= 0 || new_ >= 0) {
      const bool old_is_unit = old_ >= 0 && from_.sizes[old_] == 1;
      if (old_is_unit && from_.padded_sizes[old_] == 1 && from_.block_size(old_) == 1) {
        --old_;
      } else if (!old_is_unit && new_ >= 0 && to_.sizes[new_] == 1) {
        to_.strides[new_--] = stride_of_added_axis();
      } else if (old_ >= 0 && new_ >= 0 && from_.sizes[old_] == to_.sizes[new_]) {
        move_axis(from_, old_--, to_, new_--);
      } else {
        regroup();
      }
    }
  }

 private:
  int64_t stride_of_added_axis() const {
    const int inner = old_ + 1;
    if (inner < from_.rank)
      return saturating_multiply(from_.strides[inner], from_.sizes[inner]) /
             from_.block_size(inner);
    int64_t block_volume = 1;
    for (int block = 0; block < from_.block_count; ++block)
      block_volume *= from_.block_sizes[block];
    return block_volume;
  }

  // Takes axes from both sides until their volumes agree.
  void regroup() {
    POOL_REQUIRE(old_ >= 0 && new_ >= 0, "the sizes do not match the original's");
    const int64_t step = from_.strides[old_];
    int64_t old_volume = 1;
    int64_t new_volume = 1;
    do {
      if (old_volume <= new_volume) {
        POOL_REQUIRE(old_ >= 0 && from_.sizes[old_] != 0, "the sizes do not match the original's");
        POOL_REQUIRE(from_.block_size(old_) == 1 && from_.padded_sizes[old_] == from_.sizes[old_] &&
                         from_.strides[old_] == saturating_multiply(step, old_volume),
                     "axis %d is blocked, padded or out of order, so it cannot be joined or split",
                     old_);
        old_volume *= from_.sizes[old_--];
      } else {
        POOL_REQUIRE(new_ >= 0 && to_.sizes[new_] != 0, "the sizes do not match the original's");
        to_.strides[new_] = saturating_multiply(step, new_volume);
        new_volume *= to_.sizes[new_--];
      }
    } while (old_volume != new_volume);
  }

  const Layout& from_;
  MemoryDesc& to_;
  int old_;  // the next axis of each side
  int new_;
};

}  // namespace

MemoryDesc submemory(const Generation& generation, const MemoryDesc& parent, const int64_t* sizes,
                     const int64_t* offsets) {
  validate(generation, parent, "the parent");
  POOL_REQUIRE(sizes != nullptr && offsets != nullptr, "dims or offsets is null");
  POOL_SUPPORT(!has_runtime_sizes(parent), "the parent has run-time sizes or strides");
  for (int axis = 0; axis < parent.rank; ++axis) {
    POOL_SUPPORT(sizes[axis] != runtime_size && offsets[axis] != runtime_size,
                 "axis %d has a run-time size or offset", axis);
    POOL_REQUIRE(
        sizes[axis] >= 0 && offsets[axis] >= 0 && offsets[axis] <= parent.sizes[axis] - sizes[axis],
        "the part leaves its parent along axis %d", axis);
  }
  POOL_SUPPORT(parent.format == format_kind::blocked, "the parent has no strides");
  const Layout layout = to_layout(parent);
  MemoryDesc part = parent;
  for (int axis = 0; axis < parent.rank; ++axis) {
    const int64_t block = layout.block_size(axis);
    const bool reaches_end = offsets[axis] + sizes[axis] == parent.sizes[axis];
    POOL_SUPPORT(offsets[axis] % block == 0 && parent.padded_offsets[axis] == 0 &&
                     (reaches_end || sizes[axis] % block == 0 || sizes[axis] < block),
                 "the part cuts through a block along axis %d", axis);
    part.sizes[axis] = sizes[axis];
    part.padded_sizes[axis] = reaches_end ? parent.padded_sizes[axis] - offsets[axis] : sizes[axis];
    part.offset = checked_add(
        part.offset, checked_multiply(offsets[axis] / block, parent.strides[axis], "the offset"),
        "the offset");
  }
  validate(generation, part, "the part");
  return part;
}

MemoryDesc reshaped(const Generation& generation, const MemoryDesc& original, int rank,
                    const int64_t* sizes) {
  require_rearrangeable(generation, original);
  MemoryDesc result = describe_by_tag(generation, rank, sizes, original.type, format_tag::any);
  POOL_REQUIRE(rank != 0 && nonzero_volume(result) == nonzero_volume(original),
               "the sizes do not match the original's");
  if (original.format == format_kind::any) return result;
  const Layout layout = to_layout(original);
  result.format = format_kind::blocked;
  result.offset = layout.offset;
  result.block_count = layout.block_count;
  result.block_sizes = layout.block_sizes;
  result.extra = original.extra;
  Reshaper(layout, result).run();
  validate(generation, result, "the reshaped tensor");
  return result;
}

MemoryDesc permuted(const Generation& generation, const MemoryDesc& original,
                    const int* permutation) {
  require_rearrangeable(generation, original);
  POOL_REQUIRE(permutation != nullptr, "permutation is null");
  const Layout layout = to_layout(original);
  MemoryDesc result = original;
  for (int axis = 0; axis < layout.rank; ++axis) {
    const int target = permutation[axis];
    POOL_REQUIRE(target >= 0 && target < layout.rank &&
                     std::count(permutation, permutation + axis, target) == 0,
                 "entry %d of the permutation is out of range or repeated", axis);
    move_axis(layout, axis, result, target);
  }
  return result;
}

}  // namespace pool::onednn
