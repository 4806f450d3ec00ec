// Turns runs of stored indices into the offsets of the elements that they name, in a tile. An index
// that names no element of its window there gives -1. A vector may be written past a run's end, and
// the tables, which have an entry for each index of a run, are read that far.
#pragma once

#include <cstdint>

namespace pool {

// The same part of several images.
struct IndexRuns {
  static constexpr int64_t longest = 256;
  static constexpr int64_t capacity = longest + 16;  // with the longest vector

  const void* indices;
  int64_t length;
  int64_t count;
  int64_t step;         // between the runs, in elements
  int64_t first_index;  // these two for IndexDecoder, whose tables count from here
  int64_t index_step;
  int32_t (*offsets)[capacity];
};

// For tap numbers of one byte. A tap's distances along the three axes are packed in fields of 10
// bits, as are the positions of windows, so that one sum checks them all.
struct TapDecoder {
  static constexpr int field_bits = 10;
  static constexpr int32_t top = 1 << (field_bits - 1);
  static constexpr int32_t tops = top * (1 + (1 << field_bits) + (1 << 2 * field_bits));

  int32_t taps;
  float inverses[2];  // of the taps in a row and in a plane, or 0 for one plane
  // What each tap adds, then what each whole row and each whole plane before it add as well.
  int32_t distance_steps[3];
  int32_t offset_steps[3];
  int32_t past_last;  // the tile's last position, plus twice `tops`
  // Where the windows start, from the run's first row: positions plus `tops`, and offsets.
  int32_t positions[IndexRuns::capacity];
  int32_t offsets[IndexRuns::capacity];
  int32_t row_position;
  int32_t row_offset;
};

// For indices of 64 bits. Windows are clipped to the tile.
struct IndexDecoder {
  static constexpr int32_t longest_reach = 1 << 21;

  // Of depth and height. An inverse of 0 says that windows have one position there.
  float inverses[2];
  int32_t index_steps[2];
  // An offset is a distance in indices times `column_stride`, plus these for each plane and row.
  int32_t extra_strides[2];
  int32_t column_stride;
  // Of each window's first element, from the run's first row.
  int32_t first_indices[IndexRuns::capacity];
  int32_t offsets[IndexRuns::capacity];
  int32_t sizes[3][IndexRuns::capacity];
  int32_t row_offset;
};

}  // namespace pool
