// How the separable kernel cuts a problem into tiles that fit its scratch.
#pragma once

#include "cpu/kernels/tuned/choose.hpp"

POOL_BEGIN_VECTOR_CODE

inline constexpr int separable_scratch_bytes = 32768;
// Output rows that share their loads when the vertical stride is 1.
inline constexpr int sliding_rows = 4;

// A tile is `band` output rows by `width` output pixels, taken `chunk` channels at a time. Scratch
// has one line for each of its rows, with the real columns first and then a gap, which serves as
// this line's right padding and the next line's left.
struct SeparableSettings {
  Images images;
  ReductionSettings reduction;
  int64_t band;
  int64_t bands;
  int64_t width;
  int64_t tiles_in_row;
  int64_t chunk;   // all of a pixel's lanes, or a multiple of the vector
  int64_t margin;  // elements before the first line
  int64_t pitch;   // elements from line to line
  bool slides;
};

// Elements in the longest line that leaves room for `sliding_rows` of them.
constexpr int64_t longest_line(int64_t capacity) { return capacity / sliding_rows; }

// `capacity` is the scratch in elements. Returns false if windows are too wide for it.
bool cut_into_tiles(int64_t vector_lanes, int64_t capacity, SeparableSettings& settings);

POOL_END_VECTOR_CODE
