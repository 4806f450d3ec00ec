// Conversions of contiguous runs between stored types and 32-bit lanes. None touches anything past
// `count` elements, and those that narrow may work in place.
#pragma once

#include "cpu/kernels/general/vectors.hpp"

POOL_BEGIN_GENERAL_CODE

void widen_to_floats(DataType type, const void* from, float* to, int64_t count);
void narrow_floats(DataType type, const float* from, void* to, int64_t count);

void widen_bytes(const uint8_t* from, int32_t* to, int64_t count);
// To any integer type, with saturation.
void store_integers(DataType type, const int32_t* from, void* to, int64_t count);

// A change of scale and zero point, done in doubles as the reference does it:
// (value - offset) * factor, then rounded to f32 or to an integer.
struct Rescale {
  enum class Rounding : uint8_t {
    nearest_float,
    odd_float,  // leaves a later rounding to 16 bits the only one that counts
    integer_ties_to_even,
    integer_ties_away,
  };

  double offset = 0;
  double factor = 1;
  double sentinel = not_a_number;  // a value equal to this gives `replacement`, rounded
  double replacement = 0;
  int32_t zero_point = 0;  // added to an integer after rounding
  int32_t integer_for_nan = 0;
  Rounding rounding = Rounding::nearest_float;

  POOL_INLINE bool gives_integers() const { return rounding >= Rounding::integer_ties_to_even; }
};

// The bits of the results.
Ints rescaled(const Rescale& rescale, Doubles lower, Doubles upper);

// In place.
void rescale_run(const Rescale& rescale, bool holds_integers, Word* values, int64_t count);

POOL_END_GENERAL_CODE
