// The backward pass's buffers, and the ways to add staged gradients to a box.
#pragma once

#include "cpu/kernels/general/common.hpp"

POOL_BEGIN_GENERAL_CODE

inline constexpr int64_t max_box_size = 8192;
inline constexpr int64_t max_row_size = 2048;
inline constexpr int64_t max_stage_size = max_row_size * sizeof(float) / sizeof(int64_t);
inline constexpr int64_t max_staged_pixels = 64;
inline constexpr int64_t max_box_lanes = 128;
// Boxes with no more lanes than this use short vectors.
using ShortTag = hn::CappedTag<float, 4>;

// The taps of one output that fall within the box, along one axis.
struct Reach {
  int64_t output;
  int32_t first;  // within the box
  int32_t count;
  uint32_t first_index;
  float divisor;
};

// What one tap along an axis adds to a place in the box, and to an index.
struct TapStep {
  int64_t place;
  uint32_t index;
};

struct Box {
  Range batch;
  Range channels;
  std::array<Range, 3> positions;
  int64_t pitch;  // between pixels: the lanes in use, rounded up to a vector, full or short
  std::array<int64_t, 3> places;  // between positions
  std::array<TapStep, 3> steps;
  // For each lane, the index of its plane's first element.
  alignas(vector_bytes) int64_t index_offsets[max_box_lanes];
  alignas(vector_bytes) float sums[max_box_size];
};

// Neighbouring outputs of one row.
struct Stage {
  Reach deep;
  Reach high;
  Reach columns[max_staged_pixels];
  int64_t column_count;
  alignas(vector_bytes) float gradients[max_stage_size];
  alignas(vector_bytes) int32_t indices[max_stage_size];
  // Holds elements before they are widened, and then a row of the box.
  alignas(vector_bytes) std::byte scratch[max_row_size * sizeof(float)];
};

using Spread = void (*)(const Problem&, Stage&, Box&);

// The cheapest way for boxes with that many lanes in use.
Spread choose_spread(const Problem& problem, int64_t lanes, int64_t pitch);

POOL_END_GENERAL_CODE
