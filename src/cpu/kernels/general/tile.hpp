// A tile of the forward pass: the outputs that go through the pipeline together, in the source's
// order, and their windows.
#pragma once

#include "cpu/kernels/general/common.hpp"

POOL_BEGIN_GENERAL_CODE

inline constexpr int64_t max_tile_size = 2048;
inline constexpr int64_t max_row_vectors = 256;
inline constexpr int64_t max_tile_rows = 128;
inline constexpr int64_t max_column_groups = 128;

// What one step along an axis adds. Indices count within a plane or a kernel, and wrap around.
struct AxisSteps {
  int64_t bytes_per_position;
  int64_t bytes_per_tap;
  uint32_t index_per_position;  // 0 when indices number taps
  uint32_t index_per_tap;
};

// How vectors cover the source. A vector is loaded at an output pixel's tap, and runs on over the
// pixels that follow it. With few lanes, these hold the same tap of later outputs.
struct Traversal {
  std::array<AxisSteps, 3> steps;
  int64_t element_bytes;
  int64_t image_bytes;
  int64_t bytes_per_output;  // along a row
  uint32_t index_per_output;
  int32_t outputs_per_vector;
  int32_t lanes_per_output;  // the distance between those outputs
  bool numbers_taps;
};

Traversal plan_traversal(const Problem& problem, int64_t lanes);

// The outputs whose windows are shifted copies of one another.
Range shared_windows(const Axis& axis);

// The real taps of windows along some of the axes.
struct Taps {
  int64_t first_byte;  // within an image
  int64_t reach;       // bytes from the first tap to the last
  double divisor;
  uint32_t first_index;
};

// Depth and height of the windows of one output row.
struct Row : Taps {
  int64_t depth_count;
  int64_t height_count;

  POOL_INLINE bool is_empty() const { return depth_count == 0 || height_count == 0; }
};

// Neighbouring outputs whose windows have the same taps along the width.
struct ColumnGroup : Taps {
  int64_t width_count;
  int32_t outputs;
  int32_t vectors;
};

struct Tile {
  Range images;
  Range rows;  // depth and height, numbered together
  Range columns;
  Range lanes;

  Row row_list[max_tile_rows];
  ColumnGroup group_list[max_column_groups];
  int64_t group_count = 0;
  bool has_empty_row = false;
  bool has_empty_column = false;

  // These do nothing if the tile already has that range, as it often does from the last item.
  void set_rows(const Problem& problem, const Traversal& traversal, Range range);
  void set_columns(const Problem& problem, const Traversal& traversal, Range range,
                   Range lane_range);

  // Sets the results of windows that have no real element.
  void fill_empty_windows(Word* results, Word value) const;
};

POOL_END_GENERAL_CODE
