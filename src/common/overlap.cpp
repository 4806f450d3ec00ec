#include "common/overlap.hpp"

#include <algorithm>

#include "common/arithmetic.hpp"

namespace pool {
namespace {

// A tensor as nested repetitions of one solid run of bytes.
struct Footprint {
  struct Repeat {
    int64_t stride_bytes;
    int64_t count;
  };

  Footprint(const Layout& layout, int element_bytes) : run_bytes(element_bytes) {
    for (int block = 0; block < layout.block_count; ++block) run_bytes *= layout.block_sizes[block];
    for (int axis = 0; axis < layout.rank; ++axis) {
      const int64_t count = divide_up(layout.padded_sizes[axis], layout.block_size(axis));
      if (count > 1) storage[repeat_count++] = {layout.strides[axis] * element_bytes, count};
    }
  }

  std::span<Repeat> repeats() { return {storage.data(), repeat_count}; }

  // The length of the interval that holds all its bytes, with addresses taken modulo `period`.
  int64_t length_modulo(int64_t period) {
    int64_t length = run_bytes;
    for (const Repeat& repeat : repeats()) {
      if (repeat.stride_bytes % period != 0) length += repeat.stride_bytes * (repeat.count - 1);
    }
    return length;
  }

  int64_t run_bytes;
  std::array<Repeat, max_rank> storage{};
  size_t repeat_count = 0;
};

uintptr_t first_address(const PlacedTensor& tensor) {
  return reinterpret_cast<uintptr_t>(tensor.base) +
         tensor.layout.offset * traits(tensor.type).bytes;
}

}  // namespace

void require_data(const PlacedTensor& tensor, const char* name) {
  POOL_REQUIRE(tensor.base != nullptr || tensor.layout.element_count() == 0, "%s has no data",
               name);
}

bool may_overlap_itself(const Layout& layout) {
  if (layout.element_count() == 0) return false;
  Footprint footprint(layout, 1);
  const auto repeats = footprint.repeats();
  std::sort(repeats.begin(), repeats.end(),
            [](const auto& a, const auto& b) { return a.stride_bytes < b.stride_bytes; });
  int64_t covered = footprint.run_bytes;
  for (const auto& repeat : repeats) {
    if (repeat.stride_bytes < covered) return true;
    covered += repeat.stride_bytes * (repeat.count - 1);
  }
  return false;
}

bool may_overlap(const PlacedTensor& first, const PlacedTensor& second) {
  const bool in_order = first_address(first) <= first_address(second);
  const PlacedTensor& low = in_order ? first : second;
  const PlacedTensor& high = in_order ? second : first;
  const uintptr_t distance = first_address(high) - first_address(low);
  if (distance >= static_cast<uintptr_t>(low.layout.extent() * traits(low.type).bytes) ||
      high.layout.element_count() == 0) {
    return false;
  }
  // Slices of one parent interleave: within each step of some stride they keep to their own part.
  Footprint low_footprint(low.layout, traits(low.type).bytes);
  Footprint high_footprint(high.layout, traits(high.type).bytes);
  const auto separates = [&](const Footprint::Repeat& repeat) {
    const int64_t period = repeat.stride_bytes;
    if (period == 0) return false;
    const int64_t shift = static_cast<int64_t>(distance) % period;
    return low_footprint.length_modulo(period) <= shift &&
           shift + high_footprint.length_modulo(period) <= period;
  };
  return std::ranges::none_of(low_footprint.repeats(), separates) &&
         std::ranges::none_of(high_footprint.repeats(), separates);
}

}  // namespace pool
