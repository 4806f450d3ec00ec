// The contract of a reducer. It reads stored elements into lanes of its
// working type, folds them into a state, and writes states as results.
#pragma once

#include <cstdint>

#include "common/data_type.hpp"

namespace pool {

enum class Reading : uint8_t {
  plain,
  flipped,    // negated for a minimum
  half_keys,  // bf16, f16 or u16, as signed integers that sort like them
  keys,       // the same for wider integers, with their bits inverted for a minimum
  shifted,    // less the zero point
  truth,      // 1 for any byte but 0
  weighted,   // times the weight
  squared,
  scaled_squares,  // of the element times the weight, a power of two
  numbers,         // Term::number or Term::nan_count
  any,             // of a type known at run time, with any of the above, and any power
  states,          // values and indices that an earlier kernel left
  matching_u8,     // zero unless the index stored beside it, of that type, is the tap's
  matching_s32,
};

enum class Fold : uint8_t {
  add,
  max,  // these three skip NaN; on Arm the first two may stumble on a signalling one
  min,
  argmax,  // the maximum, with the index of its first tap
  max_or_nan,
  argmax_or_nan,  // the last NaN wins
  half_max,       // these three on the bits of f16, with Arm's arithmetic for it
  half_min,
  half_max_or_nan,
};

enum class Writing : uint8_t {
  plain,
  flipped,
  half_keys,
  keys,
  quotient,
  byte_quotient,  // in 16-bit integers, for divisors up to `largest_byte_divisor`
  long_quotient,  // in f64, rounded to u16, for divisors below 2^24
  requantized,    // the quotient in f32, times the factor, rounded, plus the zero point
};

inline constexpr int largest_byte_divisor = 128;

struct Reducer {
  DataType element;
  Reading reading;
  DataType work;
  Fold fold;
  Writing writing;
  DataType result;

  constexpr bool operator==(const Reducer&) const = default;
};

// What Reading::any takes of each element.
enum class Term : uint8_t {
  whole,
  truth,   // 1 for any byte but 0
  number,  // 0 for NaN
  nan_count,
  low_word,  // these two of an integer of 64 bits
  high_word,
};

// What a reducer learns at run time.
struct Constants {
  double start = 0;  // of an extremum; a value of the type that is compared
  bool flips = false;
  Term term = Term::whole;
  int16_t key_offset = 0;
  int64_t key_mask = 0;  // the bits that are inverted; for half keys, only those of negative ones
  DataType element = DataType::f32;
  int32_t zero_point = 0;
  double weight = 1;
  double power = 0;  // of each element's magnitude; 0 takes the element as it is
  float factor = 1;
  int32_t result_zero_point = 0;
};

// Between kernels, states wait in scratch. A role says which ends of a kernel are not there.
enum class Role : uint8_t { whole, first, middle, last };
inline constexpr int role_count = 4;

[[gnu::always_inline]] constexpr bool writes_states(Role role) {
  return role == Role::first || role == Role::middle;
}

[[gnu::always_inline]] constexpr bool keeps_indices(Fold fold) {
  return fold == Fold::argmax || fold == Fold::argmax_or_nan;
}

[[gnu::always_inline]] constexpr bool compares_halves(Fold fold) { return fold >= Fold::half_max; }

[[gnu::always_inline]] constexpr bool matches_indices(Reading reading) {
  return reading == Reading::matching_u8 || reading == Reading::matching_s32;
}

// Roles that come out equal share their code. That is why floats go to scratch as quotients (by 1),
// and why `flipped` writing does nothing there.
[[gnu::always_inline]] constexpr Reducer in_role(Reducer reducer, Role role) {
  if (role == Role::middle || role == Role::last) {
    reducer.element = reducer.work;
    reducer.reading = keeps_indices(reducer.fold) ? Reading::states : Reading::plain;
  }
  if (writes_states(role)) {
    reducer.result = reducer.work;
    if (reducer.writing != Writing::flipped) {
      const bool sums_floats = reducer.fold == Fold::add && traits(reducer.work).is_float;
      reducer.writing = sums_floats ? Writing::quotient : Writing::plain;
    }
  }
  return reducer;
}

[[gnu::always_inline]] constexpr bool sums_integers(Reducer reducer) {
  return reducer.fold == Fold::add && !traits(reducer.work).is_float;
}

[[gnu::always_inline]] constexpr bool sums_in_f32(Reducer reducer) {
  return reducer.fold == Fold::add && reducer.work == DataType::f32;
}

}  // namespace pool
