// The reducers that kernels are compiled for. A reducer reads stored elements into lanes of its
// working type, folds them into a state, and writes states as results.
#pragma once

#include <cstdint>
#include <iterator>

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
  any,          // of a type known at run time, with any of the above, and any power
  states,       // values and indices that an earlier kernel left
  matching_u8,  // zero unless the index stored beside it, of that type, is the tap's
  matching_s32,
};

enum class Fold : uint8_t {
  add,
  max,  // these three skip NaN
  min,
  argmax,  // the maximum, with the index of its first tap
  max_or_nan,
  argmax_or_nan,  // the last NaN wins
};

enum class Writing : uint8_t {
  plain,
  flipped,
  half_keys,
  keys,
  quotient,
  byte_quotient,  // in 16-bit integers, for divisors up to `largest_byte_divisor`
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

[[gnu::always_inline]] constexpr bool keeps_indices(Fold fold) {
  return fold == Fold::argmax || fold == Fold::argmax_or_nan;
}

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
  if (role == Role::first || role == Role::middle) {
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

[[gnu::always_inline]] constexpr bool keeps_nan(Fold fold) {
  return fold == Fold::max_or_nan || fold == Fold::argmax_or_nan;
}

namespace catalogue {

using enum DataType;

constexpr Reducer extremum(DataType type, Fold fold) {
  return {type, Reading::plain, type, fold, Writing::plain, type};
}
constexpr Reducer truth_extremum(Fold fold) {
  return {u8, Reading::truth, u8, fold, Writing::plain, u8};
}
constexpr Reducer half_extremum(Fold fold) {
  return {s16, Reading::half_keys, s16, fold, Writing::half_keys, s16};
}
constexpr Reducer keyed(DataType type, Fold fold) {
  return {type, Reading::keys, type, fold, Writing::keys, type};
}
// For the folds that only take maxima. With Reading::any, `element` is the working type.
constexpr Reducer flipping(DataType element, Reading reading, DataType work, Fold fold) {
  return {element, reading, work, fold, Writing::flipped, work};
}
constexpr Reducer sum(DataType element, Reading reading, DataType work, DataType result) {
  return {element, reading, work, Fold::add, Writing::quotient, result};
}
constexpr Reducer byte_mean(DataType type) {
  return {type, Reading::plain, s16, Fold::add, Writing::byte_quotient, type};
}
constexpr Reducer requantizing(DataType type, DataType work) {
  return {type, Reading::shifted, work, Fold::add, Writing::requantized, type};
}

// Each entry costs code in every kernel, so rare cases share the entries that read `any` type.
inline constexpr Reducer reducers[] = {
    extremum(f32, Fold::max),
    extremum(f32, Fold::min),
    extremum(f64, Fold::max),
    extremum(f64, Fold::min),
    extremum(s32, Fold::max),
    extremum(s32, Fold::min),
    extremum(s16, Fold::max),
    extremum(s16, Fold::min),
    extremum(s8, Fold::max),
    extremum(s8, Fold::min),
    extremum(u8, Fold::max),
    extremum(u8, Fold::min),
    truth_extremum(Fold::max),
    truth_extremum(Fold::min),
    half_extremum(Fold::max),
    half_extremum(Fold::min),
    keyed(s32, Fold::max),
    keyed(s64, Fold::max),
    flipping(f32, Reading::flipped, f32, Fold::max_or_nan),
    flipping(f64, Reading::flipped, f64, Fold::max_or_nan),
    flipping(f32, Reading::any, f32, Fold::max_or_nan),
    flipping(f64, Reading::any, f64, Fold::max_or_nan),

    flipping(f32, Reading::plain, f32, Fold::argmax),
    flipping(f32, Reading::flipped, f32, Fold::argmax),
    flipping(bf16, Reading::flipped, f32, Fold::argmax),
    flipping(f16, Reading::flipped, f32, Fold::argmax),
    flipping(f64, Reading::flipped, f64, Fold::argmax),
    keyed(s64, Fold::argmax),
    flipping(f32, Reading::any, f32, Fold::argmax),
    flipping(f64, Reading::any, f64, Fold::argmax),
    flipping(f32, Reading::any, f32, Fold::argmax_or_nan),
    flipping(f64, Reading::any, f64, Fold::argmax_or_nan),

    sum(f32, Reading::plain, f32, f32),
    sum(f64, Reading::plain, f64, f64),
    sum(bf16, Reading::plain, f32, bf16),
    sum(bf16, Reading::plain, f32, f32),
    sum(f16, Reading::plain, f32, f16),
    sum(f16, Reading::plain, f32, f32),
    sum(f32, Reading::weighted, f32, f32),
    sum(f64, Reading::weighted, f64, f64),
    sum(f32, Reading::squared, f32, f32),
    sum(f32, Reading::any, f32, f32),
    sum(f64, Reading::any, f64, f64),

    byte_mean(s8),
    byte_mean(u8),
    requantizing(s8, s16),
    requantizing(u8, s16),
    requantizing(s8, s32),
    requantizing(u8, s32),
    requantizing(s16, s32),
    requantizing(u16, s32),
    sum(s8, Reading::shifted, s32, f32),
    sum(u8, Reading::shifted, s32, f32),
    sum(s8, Reading::shifted, s32, f64),
    sum(u8, Reading::shifted, s32, f64),
    sum(s16, Reading::shifted, s32, f64),
    sum(u8, Reading::truth, s32, f32),
    sum(u8, Reading::truth, s32, f64),
    sum(s32, Reading::plain, f64, s32),

    sum(f32, Reading::matching_u8, f32, f32),
    sum(f32, Reading::matching_s32, f32, f32),
    sum(f64, Reading::matching_u8, f64, f64),
    sum(f64, Reading::matching_s32, f64, f64),
};

}  // namespace catalogue

using catalogue::reducers;
inline constexpr int reducer_count = std::size(reducers);

// A reducer's place in the catalogue, or -1.
constexpr int number_of(const Reducer& reducer) {
  for (int number = 0; number < reducer_count; ++number) {
    if (reducers[number] == reducer) return number;
  }
  return -1;
}

}  // namespace pool
