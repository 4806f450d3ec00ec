// A pipeline is the list of steps that takes one tile from the input to its results.
#pragma once

#include <span>

#include "cpu/lower/lowered.hpp"

namespace pool {

// Bit n is dimension n.
using AxisSet = uint8_t;

constexpr AxisSet only(int number) { return static_cast<AxisSet>(1 << number); }
constexpr bool has(AxisSet axes, int number) { return (axes & only(number)) != 0; }
inline constexpr AxisSet all_axes =
    only(dimension::depth) | only(dimension::height) | only(dimension::width);

enum class Method : uint8_t {
  windows,  // any axes; with none, a copy
  spans,    // the width and any other axes, where pixels have one lane
  roll,     // one axis at stride 1, in short windows
  slide,    // the same in long ones
  scan,     // the width at stride 1, where pixels have one lane
  line,     // the width of padded rows at stride 1, in a few rounds of doubling
  pick,     // divides, and after a line that stays padded takes every stride-th pixel
  divide,   // going backward, each gradient by its window's divisor
  halving,  // all axes
  stencil,  // the height and the width, in a small square at stride 1
  spread,   // going backward, the width and any others; divides as well
  scatter,  // all axes; adds each gradient to its argmax
};

struct Stage {
  Method method = Method::windows;
  AxisSet axes = 0;  // that have their written size after this step
  // Its rows are written as long as their windows reach, with the reducer's start as padding.
  bool pads = false;
};

struct Pipeline {
  static constexpr int most_stages = 6;

  void add(Stage step) { storage[count++] = step; }
  Stage& back() { return storage[count - 1]; }
  std::span<const Stage> steps() const { return {storage, static_cast<size_t>(count)}; }
  bool uses(Method method) const {
    return std::ranges::find(steps(), method, &Stage::method) != steps().end();
  }
  bool divides_first() const { return uses(Method::divide) || uses(Method::spread); }
  Role role(int number) const {
    if (number == 0) return count == 1 ? Role::whole : Role::first;
    return number + 1 == count ? Role::last : Role::middle;
  }

  Stage storage[most_stages];
  int count = 0;
};

// The most taps that Pass::windows and its kin get in a list, and the most that are worth it for a
// task. Longer windows are streamed.
inline constexpr int64_t most_listed_taps = 512;
int64_t most_taps_to_list(const Lowered& lowered, AxisSet axes, int64_t taps_in_a_row);

// The fewest of a task's pixels that fill whole or half vectors, if its windows' rows hold enough
// such groups to repay merging their members. Otherwise 1.
int64_t pixels_in_a_group(const Lowered& lowered);
inline constexpr int64_t most_grouped_pixels = 32;
inline constexpr int64_t most_grouped_elements = 224;
inline constexpr int64_t shortest_row_in_groups = 12;

// Method::pick has a divisor for each lane of pixels up to this wide, and else one for each pixel.
inline constexpr int64_t most_packed_channels = 32;

// Method::line reduces `radix` pixels, then `radix` of those results, and so on for `levels`
// rounds. Each window is then put together from these and from single pixels.
struct Doubling {
  int levels = 0;
  int64_t radix = 1;
};
Doubling doubling_for(int64_t kernel);
// The rows of a plane that go through all the rounds together, so as to stay in the first-level
// cache; 0 if the whole tile does.
int64_t rows_doubled_at_once(const Doubling& doubling, const Sizes& padded);

// How Method::spread takes a tile. Packed lanes lie along the row.
struct SpreadPass {
  bool is_possible;
  bool is_short;
  bool is_packed;
  bool is_carried = false;
};
SpreadPass spread_pass_for(const Lowered& lowered, int64_t lanes, bool starts_even,
                           bool has_dense_pixels);

// Whether Pass::stencil should take each pixel in pairs of vectors, instead of packing a row.
bool takes_wide_stencil(const Lowered& lowered);

// Whether Pass::fill has whole vectors for pixels with that many lanes.
bool fills_whole_vectors(const Lowered& lowered, int64_t lanes);

// Method::scatter leaves out a block's padding where that is most of it. What remains is decoded
// one index at a time, which takes three times as long, and in a volume six.
int64_t scattered_channels(const Geometry& geometry);

// The most positions in a padded row with that many written ones.
int64_t reach_of(const Geometry& geometry, int64_t positions);

// The sizes after a step, given those before it and the tile's.
Sizes sizes_after(const Geometry& geometry, const Stage& step, Sizes sizes, const Sizes& tile);

}  // namespace pool
