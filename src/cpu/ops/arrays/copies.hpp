// Moving elements between the caller's arrays and dense scratch, and between types.
#pragma once

#include "cpu/kernels/interface/array_passes.hpp"
#include "cpu/ops/arrays/grid.hpp"

namespace pool::arrays {

using GridNumbers = std::array<int64_t, most_axes + 2>;

// Elements with a stride in bytes along each axis.
struct Strided {
  std::byte* first;
  GridNumbers strides;
};

Strided dense_view(std::byte* first, const GridBox& box, int rank, int64_t bytes);
// Of the element with that number, in row-major order, among the first `rank` axes of a box.
int64_t offset_of(int64_t number, const GridBox& box, int rank, const Strided& view);
void copy_box(const WidthPasses& passes, const Strided& to, const Strided& from, const GridBox& box,
              int rank);

// A dense copy of a box that may reach past the array's ends.
struct Gathering {
  const Grid& grid;
  const GridBox& box;
  Border border;
  const WidthPasses& passes;
  int bytes;
  const std::byte* data;  // null leaves the inside as it is
  Operand operand;
  const void* outside;  // one element, for a border that is constant or absent
};
void gather(const Gathering& gathering, std::byte* to);

// Rounds and saturates, for any two types. The buffers do not overlap.
void convert(const ArrayPasses& passes, DataType from_type, const void* from, DataType to_type,
             void* to, int64_t count);

}  // namespace pool::arrays
