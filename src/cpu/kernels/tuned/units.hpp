// How the direct kernels sweep an area of pixels whose windows are all alike: four vectors at a
// time, which are neighbouring channels of a wide pixel, and otherwise neighbouring pixels.
#pragma once

#include "common/arithmetic.hpp"
#include "cpu/kernels/tuned/loops.hpp"

POOL_BEGIN_VECTOR_CODE

inline constexpr int units = 4;

// The lanes of a pixel as a template argument: a block size, or one of these. The first two make
// the distances between units constants, which leaves loops with next to no address arithmetic.
inline constexpr int wide_lanes = -1;
inline constexpr int any_lanes = 0;

// Whether covering a pixel with groups of vectors repeats little work.
POOL_INLINE bool is_wide(int64_t lanes, int vector_lanes) {
  const int group = units * vector_lanes;
  return lanes >= group && 3 * round_up(lanes, group) <= 4 * lanes;
}

// Returns visit(the template argument for these lanes), which only common operations specialise.
template <class Operation, class Visit>
POOL_INLINE auto with_lanes(int64_t lanes, const Visit& visit) {
  constexpr int vector_lanes = Operation::lanes;
  if constexpr (std::is_same_v<typename Operation::Element, float>) {
    if constexpr (vector_lanes == std::min(8, vector_bytes / 4)) {
      if (lanes == 8) return visit(std::integral_constant<int, 8>());
    }
    if constexpr (vector_lanes * sizeof(float) == vector_bytes) {
      if (is_wide(lanes, vector_lanes)) return visit(std::integral_constant<int, wide_lanes>());
      if (lanes == 16) return visit(std::integral_constant<int, 16>());
    }
  }
  return visit(std::integral_constant<int, any_lanes>());
}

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

// Calls visit(area) until the same area of several images is covered. Where its lines are too short
// to fill the units, those become images.
template <class Visit>
POOL_INLINE void for_each_image(Area area, const Extent& images, const Visit& visit) {
  Extent repeats = images;
  if (area.pixels.count < units && images.count >= units) std::swap(area.pixels, repeats);
  for (int64_t done = 0; done < repeats.count; ++done) {
    visit(area);
    area.input += repeats.input_step;
    area.output += repeats.output_step;
  }
}

// From the first unit to each. Units repeat one another where an area has fewer than four.
struct UnitOffsets {
  int64_t input[units];
  int64_t output[units];
};

// Calls body(input, output, offsets) until the area is covered, some of it twice. With a block
// size for `Lanes`, lines have at least four pixels.
template <int VectorLanes, int Lanes, class Body>
POOL_INLINE void sweep(const Area& area, int64_t lanes, const Body& body) {
  constexpr int group = units * VectorLanes;
  const bool is_column = Lanes <= 0 && area.pixels.count == 1;
  const Extent lines = is_column ? area.pixels : area.lines;
  const Extent pixels = is_column ? area.lines : area.pixels;
  const bool by_channels =
      Lanes == wide_lanes || (Lanes == any_lanes && lanes >= group &&
                              (is_wide(lanes, VectorLanes) || pixels.count < units));
  const int64_t pixels_at_once = by_channels ? 1
                                 : Lanes > 0 ? units
                                             : std::min<int64_t>(units, pixels.count);
  UnitOffsets offsets;
  unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
    const int64_t pixel = std::min<int64_t>(unit, pixels_at_once - 1);
    offsets.input[unit] = by_channels ? unit * VectorLanes : pixel * pixels.input_step;
    offsets.output[unit] = by_channels ? unit * VectorLanes : pixel * pixels.output_step;
  });
  offsets.input[0] = offsets.output[0] = 0;
  int64_t input = area.input;
  int64_t output = area.output;
  for (int64_t line = lines.count; line > 0; --line) {
    cover(0, pixels.count, pixels_at_once, [&](int64_t pixel) POOL_INLINE_LAMBDA {
      const int64_t from = input + pixel * pixels.input_step;
      const int64_t to = output + pixel * pixels.output_step;
      cover(0, lanes, by_channels ? group : VectorLanes,
            [&](int64_t lane) POOL_INLINE_LAMBDA { body(from + lane, to + lane, offsets); });
    });
    input += lines.input_step;
    output += lines.output_step;
  }
}

POOL_END_VECTOR_CODE
