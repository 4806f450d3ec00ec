// The first stage of the forward pass: from the source to one 32-bit result for each window.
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
  // A minimum is found as the maximum of values whose bits are flipped by `flip`. `threshold` is
  // the flipped value that an element must exceed.
  Word flip;
  Word threshold;
  bool names_tap_0_by_default;  // where nothing exceeds it
};

struct ReduceJob {
  const Tile& tile;
  const std::byte* source;
  int64_t source_bytes;
  // Both have a vector of room past the tile. Empty windows are left undefined.
  Word* results;
  Word* indices;
};

using ReduceFunction = void (*)(const Reducing&, const ReduceJob&);

ReduceFunction reduce_function(const Problem& problem, Method method);

POOL_END_GENERAL_CODE
