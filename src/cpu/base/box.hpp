// The six dimensions in which the engine works, and boxes in them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/arithmetic.hpp"
#include "common/window.hpp"

namespace pool {

// An image is one group of channels of one batch entry, whose pixels hold those side by side.
namespace dimension {
inline constexpr int batch = 0;
inline constexpr int image = 1;
inline constexpr int depth = 2;
inline constexpr int height = 3;
inline constexpr int width = 4;
inline constexpr int channel = 5;
inline constexpr int count = 6;
inline constexpr std::array spatial = {depth, height, width};
}  // namespace dimension

using Sizes = std::array<int64_t, dimension::count>;
using Strides = Sizes;
using Box = std::array<Range, dimension::count>;

[[gnu::always_inline]] inline bool operator==(Range first, Range second) {
  return first.begin == second.begin && first.end == second.end;
}

[[gnu::always_inline]] inline int64_t size_of(Range range) { return range.end - range.begin; }

// Empty ranges come out with a size of 0.
[[gnu::always_inline]] inline Range intersection(Range range, Range limits) {
  const int64_t begin = std::clamp(range.begin, limits.begin, limits.end);
  return {begin, std::clamp(range.end, begin, limits.end)};
}

[[gnu::always_inline]] inline Sizes sizes_of(const Box& box) {
  Sizes sizes;
  for (int number = 0; number < dimension::count; ++number) sizes[number] = size_of(box[number]);
  return sizes;
}

[[gnu::always_inline]] inline Box box_of(const Sizes& sizes) {
  Box box;
  for (int number = 0; number < dimension::count; ++number) box[number] = {0, sizes[number]};
  return box;
}

[[gnu::always_inline]] inline int64_t volume_of(const Sizes& sizes) {
  int64_t volume = 1;
  for (const int64_t size : sizes) volume *= size;
  return volume;
}

// For sizes that need not fit in memory.
[[gnu::always_inline]] inline int64_t saturating_volume_of(const Sizes& sizes) {
  int64_t volume = 1;
  for (const int64_t size : sizes) volume = saturating_multiply(volume, size);
  return volume;
}

[[gnu::always_inline]] inline Strides dense_strides(const Sizes& sizes) {
  Strides strides;
  int64_t stride = 1;
  for (int number = dimension::count - 1; number >= 0; --number) {
    strides[number] = stride;
    stride *= sizes[number];
  }
  return strides;
}

// Whether a box with these sizes lies as a dense one does.
[[gnu::always_inline]] inline bool is_contiguous(const Sizes& sizes, const Strides& strides) {
  const Strides dense = dense_strides(sizes);
  for (int number = 0; number < dimension::count; ++number) {
    if (sizes[number] > 1 && strides[number] != dense[number]) return false;
  }
  return true;
}

// Of the box's first element.
[[gnu::always_inline]] inline int64_t offset_of(const Box& box, const Strides& strides) {
  int64_t offset = 0;
  for (int number = 0; number < dimension::count; ++number) {
    offset += box[number].begin * strides[number];
  }
  return offset;
}

}  // namespace pool
