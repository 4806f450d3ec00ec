// A request's axes in the order of memory and in their simplest form, and its tiles.
#pragma once

#include <span>

#include "common/window.hpp"
#include "cpu/ops/arrays/request.hpp"

namespace pool::arrays {

// Output o takes `size` positions from `o * step - before` on.
struct GridAxis {
  int64_t inputs, outputs;
  int64_t size, step, before;
  int64_t tile;  // outputs
  std::array<int64_t, operand_count> strides;

  int64_t span_of(int64_t count) const { return (count - 1) * step + size; }
};

// Has at least two axes, so that any box is rows of elements.
struct Grid {
  explicit Grid(const Request& request);

  std::span<const GridAxis> axes() const { return {storage.data(), static_cast<size_t>(rank)}; }

  // The most that a tile reads.
  int64_t tile_elements() const;

  std::array<GridAxis, most_axes + 2> storage;
  int rank = 0;
  int64_t window_elements = 1;
  int64_t fewest_inside = 1;  // of a window's positions, that lie in the array
};

// Positions along each axis of a grid.
struct GridBox {
  GridBox() {}  // NOLINT(modernize-use-equals-default): that would clear them all

  int64_t volume(int first_axis, int end_axis) const {
    int64_t product = 1;
    for (int axis = first_axis; axis < end_axis; ++axis) product *= size(axis);
    return product;
  }
  int64_t size(int axis) const { return ranges[axis].end - ranges[axis].begin; }
  Range& operator[](int axis) { return ranges[axis]; }
  const Range& operator[](int axis) const { return ranges[axis]; }

  union {
    Range ranges[most_axes + 2];
  };
};

// Finds a tile's boxes, and returns whether its inputs reach past the array.
bool place_tile(const Grid& grid, int64_t tile, GridBox& outputs, GridBox& inputs);

// `leaf` states fit in the first-level cache, and `most` in the second. Tiles depend on the request
// alone, and so do the results.
void cut_into_tiles(Grid& grid, int64_t leaf, int64_t most);

}  // namespace pool::arrays
