// Turns a row of stored indices into the offsets of the elements that they name, in a tile. An
// index that names no element of its window there gives -1. A vector may be written past the row's
// end, and the tables, which have an entry for each index, are read that far.
#pragma once

#include <cstdint>

namespace pool {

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
  // Where the windows start: positions in the tile plus `tops`, and offsets.
  const int32_t* positions;
  const int32_t* offsets;
  int32_t row_position;
  int32_t row_offset;
};

// For indices of 64 bits, counted from column 0 of the first row that their windows have in the
// tile.
struct IndexDecoder {
  static constexpr int32_t longest_reach = 1 << 21;

  // Of depth and height. An inverse of 0 says that windows have one position there.
  float inverses[2];
  int32_t index_steps[2];
  int32_t sizes[2];
  int32_t strides[3];
  const int32_t* lane_indices;
  const int32_t* begins;  // of the windows' columns
  const int32_t* ends;
  const int32_t* offsets;  // of column 0
  int32_t row_offset;
};

}  // namespace pool
