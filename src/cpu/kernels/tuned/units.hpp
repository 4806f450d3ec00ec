// How the direct kernels sweep an area of pixels whose windows are all alike: four vectors at a
// time, which are neighbouring channels of a wide pixel, and otherwise neighbouring pixels.
#pragma once

#include "cpu/kernels/simd.hpp"

POOL_BEGIN_VECTOR_CODE

inline constexpr int units = 4;

// Pixels in a line, or lines in an area, with the elements from one to the next.
struct Extent {
  int64_t count;
  int64_t input_step;
  int64_t output_step;
};

struct Area {
  int64_t input;  // elements from the start of the tensor
  int64_t output;
  Extent lines;
  Extent pixels;
};

// From the first unit to each. Units repeat one another where an area has fewer than four.
struct UnitOffsets {
  int64_t input[units];
  int64_t output[units];
};

// Calls body(input, output, offsets) until the area is covered, some of it twice.
template <int VectorLanes, class Body>
POOL_INLINE void sweep(const Area& area, int64_t lanes, const Body& body) {
  const bool is_column = area.pixels.count == 1;
  const Extent lines = is_column ? area.pixels : area.lines;
  const Extent pixels = is_column ? area.lines : area.pixels;
  constexpr int wide = units * VectorLanes;
  const bool is_wide =
      lanes >= wide && (lanes % wide == 0 || lanes > 3 * wide || pixels.count < units);
  const int64_t pixels_at_once = is_wide ? 1 : std::min<int64_t>(units, pixels.count);
  const int64_t lanes_at_once = is_wide ? wide : VectorLanes;
  UnitOffsets offsets;
  unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
    const int64_t pixel = std::min<int64_t>(unit, pixels_at_once - 1);
    offsets.input[unit] = is_wide ? unit * VectorLanes : pixel * pixels.input_step;
    offsets.output[unit] = is_wide ? unit * VectorLanes : pixel * pixels.output_step;
  });
  offsets.input[0] = offsets.output[0] = 0;
  int64_t input = area.input;
  int64_t output = area.output;
  for (int64_t line = 0; line < lines.count; ++line) {
    cover(0, pixels.count, pixels_at_once, [&](int64_t pixel) POOL_INLINE_LAMBDA {
      const int64_t from = input + pixel * pixels.input_step;
      const int64_t to = output + pixel * pixels.output_step;
      cover(0, lanes, lanes_at_once,
            [&](int64_t lane) POOL_INLINE_LAMBDA { body(from + lane, to + lane, offsets); });
    });
    input += lines.input_step;
    output += lines.output_step;
  }
}

POOL_END_VECTOR_CODE
