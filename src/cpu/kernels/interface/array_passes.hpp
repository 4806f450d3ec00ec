// The loops that whole jobs on arrays are made of. Each is one flat pass over dense elements, with
// any alignment. They are plain C++, so one copy is also compiled for no instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/data_type.hpp"

namespace pool {

// States in scratch. One of several numbers has each in a plane of its own, `distance` bytes apart.
struct States {
  std::byte* first;
  int64_t distance;
};

// Taps lie `step` states apart, and a row's start `pitch` states after the one before.
struct TapRun {
  States from;
  int64_t count;
  int64_t step;
  int64_t pitch;
};

// These three write whole vectors, and so junk after each row, and read as far.
struct FoldPasses {
  int bytes;  // of one number
  int planes;
  int lanes;
  // to[row * length + i] = the fold of each tap[i] of both runs. The second may have none.
  void (*combine)(States to, int64_t rows, int64_t length, const TapRun& first,
                  const TapRun& second);
  // to[i] = the fold of from[2 * i] and the next
  void (*halve)(States to, States from, int64_t count);
  // to[o * step + i] = the fold of all tap[o * step + i], for o below `outputs` and i below the
  // step, which is a multiple of `slide_lanes`. It is van Herk's method, with states in registers.
  void (*slide)(States to, int64_t rows, int64_t outputs, const TapRun& taps);
};
inline constexpr int64_t slide_lanes = 8;

// Strides in bytes.
struct BlockCopy {
  std::byte* to;
  const std::byte* from;
  int64_t rows, count;
  int64_t to_pitch, from_pitch;
  int64_t to_step, from_step;
};

// Bits are in the low bytes.
struct AbsenceTest {
  uint64_t values[2];       // absent if it `compares`; a float zero has two forms
  uint64_t most_magnitude;  // but for the sign bit; any more is a NaN that is to be skipped
  uint64_t blank;           // what an absent element becomes
  bool compares;
};

// Keys are signed integers, and the one that should win is the greatest.
struct KeyCoding {
  uint64_t negative_flips;  // of the bits of a float below zero
  uint64_t flips;
  uint64_t most_magnitude;  // as above; such a NaN gets the highest key
  uint64_t other_zero;      // is taken for 0
};

// Each of the `taps` planes holds that tap of `count` blocks. They are read and written in whole
// vectors.
struct Selecting {
  States keys;
  States present;  // 1 or 0, as wide as the keys; null if all are
  int64_t taps;
  int64_t count;
  bool has_nan;  // as its highest key
};
inline constexpr int64_t most_selected_taps = 63;  // twice that fits a key of one byte

struct WidthPasses {
  void (*copy)(const BlockCopy& block);
  void (*swap_bytes)(void* elements, int64_t count);
  // Makes each flag 1 or 0, and lowers it where the test says so. Blanks what is not present.
  void (*find_present)(void* elements, uint8_t* flags, int64_t count, const AbsenceTest& test);
  void (*to_keys)(void* elements, int64_t count, const KeyCoding& coding);
  void (*from_keys)(void* elements, int64_t count, const KeyCoding& coding);
  void (*fill_absent)(void* results, const int32_t* counts, int64_t count, int32_t least,
                      uint64_t fill);
  void (*find_modes)(const Selecting& blocks, void* modes);
  void (*find_middles)(const Selecting& blocks, void* lower, void* upper);
  FoldPasses maximum;
  FoldPasses sum;  // wraps round; bytes have none
};

// Integers are rounded to even and saturate, and NaN becomes 0.
using Conversion = void (*)(const void* from, void* to, int64_t count);
inline constexpr int data_type_count = static_cast<int>(DataType::f8_e4m3) + 1;

// What results are divided by: each of `counts`, or `all` if that is null.
struct Counts {
  const int32_t* counts;
  int32_t all;
};

// The planes of a variance: one of the window's elements, the sums of the others' distances from
// that and of their squares, and their count. No large sums cancel, as they would about zero.
enum MomentPlane { pivot_plane, distance_plane, square_plane, count_plane, moment_planes };

struct ArrayPasses {
  WidthPasses by_width[4];  // of 1, 2, 4 and 8 bytes
  FoldPasses real_sum;      // in f64
  FoldPasses moments;
  Conversion conversions[data_type_count][data_type_count];  // null for rare pairs

  void (*to_truth)(uint8_t* bytes, int64_t count);
  void (*exclude)(uint8_t* flags, const uint8_t* masked, int64_t count);
  void (*mark_absent)(uint8_t* flags, const int32_t* counts, int64_t count, int32_t least);
  void (*square)(double* values, int64_t count);
  void (*take_roots)(double* values, int64_t count);
  void (*divide_floats)(float* values, int64_t count, Counts by);
  void (*divide_doubles)(double* values, int64_t count, Counts by);
  // From pivots, and flags that may be null.
  void (*start_moments)(States moments, const uint8_t* present, int64_t count);
  void (*find_variances)(States moments, double* variances, int64_t count, double ddof);
  // Leaves the low 32 bits in `numbers`.
  void (*split_words)(int64_t* numbers, int64_t* highs, int64_t count, bool is_signed);
  // Leaves the rounded means in `lows`.
  void (*join_means)(int64_t* lows, const int64_t* highs, int64_t count, Counts by);

  [[gnu::always_inline]] const WidthPasses& of_width(int bytes) const {
    return by_width[__builtin_ctz(bytes)];
  }
};

namespace scalar {
extern const ArrayPasses array_passes;
}
namespace avx2 {
extern const ArrayPasses array_passes;
}
namespace avx512 {
extern const ArrayPasses array_passes;
}

}  // namespace pool
