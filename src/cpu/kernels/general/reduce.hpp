// The loops of the forward pass that depend on the source's type: from taps to one 32-bit result
// for each window.
#pragma once

#include "cpu/kernels/general/convert.hpp"
#include "cpu/kernels/general/tile.hpp"

POOL_BEGIN_GENERAL_CODE

enum class Method : uint8_t {
  extremum,    // gives a stored value: an integer for s32, otherwise a float
  float_sum,   // gives a float; a sum of integers must be exact in f32
  exact_sum,   // of integers, up to max_exact_sum_taps; gives what the Rescale does
  long_sum,    // the same in doubles, for larger windows
  square_sum,  // gives a float, the root of the quotient
  power_sum,   // likewise
};

constexpr int64_t max_exact_sum_taps(DataType type) {
  return traits(type).bytes == 1 ? int64_t{1} << 23 : int64_t{1} << 15;
}

struct Reducing {
  Traversal traversal;
  Rescale rescale;  // from the source's units
  double power;
  int32_t zero_point;
  bool only_rounds;  // the Rescale does no more than round to nearest even
  // A minimum is found as the maximum of values whose bits are flipped by `flip`. `threshold` is
  // the flipped value that an element must exceed.
  Word flip;
  Word threshold;
  bool names_tap_0_by_default;  // where nothing exceeds it
};

// What finishing needs to know about a window.
struct Totals {
  int64_t count;
  double divisor;
};

// The real taps of a window.
struct Shape {
  int64_t depth_count;
  int64_t height_count;
  int64_t width_count;
  Totals totals;
};

// Where one vector is read and written. Its spare lanes hold later elements of the source, and are
// stored too if they come before `end`: the vectors that follow overwrite them.
struct Place {
  int64_t byte;       // in the source, of the first tap
  uint16_t position;  // in the tile
  uint16_t end;
  uint32_t index;  // of the first tap of the first output
};

// What is the same for a whole tile.
struct Workbench {
  const Reducing& reducing;
  const std::byte* source;
  int64_t source_bytes;
  Word* results;
  Word* indices;
  Ints compaction;    // for each result, the lane in which it was computed
  Ints lane_indices;  // what each lane's output adds to its index
};

// Vectors reduced side by side, to share the loops over taps and hide the latency of each sum.
inline constexpr int batch_size = 4;

// Each of these reduces `count` places, in order, whose windows have one shape, not empty.
struct Loops {
  using Loop = void (*)(const Workbench&, const Shape&, const Place* places, int64_t count);
  // For whole batches, and vectors that all lie within the source.
  Loop in_batches;
  // For vectors that may reach past the source's end.
  Loop carefully;
  // For single outputs of one lane, without dilation along the width. Null if there are indices.
  Loop along_windows;
};

const Loops& loops_for(const Problem& problem, Method method);

POOL_END_GENERAL_CODE
