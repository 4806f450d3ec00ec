// What is compiled: a row for each reducer, and a column for each instruction set.
#pragma once

#include <iterator>

#include "cpu/base/isa.hpp"
#include "cpu/kernels/interface/reducer.hpp"

namespace pool {

// Each tier has the kernels of those before it. A row costs 30 to 150 KB in each instruction set.
enum class Tier : uint8_t {
  none,    // SSE4.2 takes a wider reducer, or one that reads any type. AVX-512 leaves it to AVX2
  basic,   // the kernels that between them take any window
  shaped,  // those for small windows of particular shapes
  fast,    // every variant of those
  peak,    // and the walks, which are large
};

namespace catalogue {

using enum DataType;
using enum Fold;
using enum Reading;
using enum Tier;

constexpr Reducer extremum(DataType type, Fold fold) {
  return {type, plain, type, fold, Writing::plain, type};
}
constexpr Reducer truth_extremum(Fold fold) { return {u8, truth, u8, fold, Writing::plain, u8}; }
constexpr Reducer half_extremum(Fold fold) {
  return {s16, half_keys, s16, fold, Writing::half_keys, s16};
}
constexpr Reducer keyed(DataType type, Fold fold) {
  return {type, keys, type, fold, Writing::keys, type};
}
// For the folds that only take maxima. With Reading::any, `element` is the working type.
constexpr Reducer flipping(DataType element, Reading reading, DataType work, Fold fold) {
  return {element, reading, work, fold, Writing::flipped, work};
}
constexpr Reducer sum(DataType element, Reading reading, DataType work, DataType result) {
  return {element, reading, work, add, Writing::quotient, result};
}
constexpr Reducer byte_mean(DataType type) {
  return {type, plain, s16, add, Writing::byte_quotient, type};
}
constexpr Reducer long_mean(DataType type) {
  return {type, shifted, s32, add, Writing::long_quotient, type};
}
// These share their code with the first stages of the other integer sums.
constexpr Reducer word_sum(DataType type, Reading reading = shifted) {
  return {type, reading, s32, add, Writing::plain, s32};
}
constexpr Reducer requantizing(DataType type, DataType work) {
  return {type, shifted, work, add, Writing::requantized, type};
}

struct Row {
  Reducer reducer;
  Tier sse42, avx2, avx512, neon;
  // Builds for sanitizers and linters keep to a sample, which between them run every kernel.
  bool is_sample;

  constexpr Tier in(Isa isa) const {
    return isa == Isa::sse42 ? sse42 : isa == Isa::avx512 ? avx512 : isa == Isa::neon ? neon : avx2;
  }
};

// Rare cases share the rows that read `any` type.
// clang-format off
inline constexpr Row rows[] = {
    //                                           SSE4.2  AVX2    AVX-512 NEON    sample
    {extremum(f32, max),                         fast,   peak,   peak,   peak,   true},
    {extremum(f32, min),                         basic,  fast,   fast,   fast,   false},
    {extremum(f64, max),                         basic,  fast,   none,   fast,   false},
    {extremum(f64, min),                         basic,  fast,   none,   fast,   false},
    {extremum(s32, max),                         basic,  fast,   none,   fast,   false},
    {extremum(s32, min),                         basic,  fast,   none,   fast,   false},
    {extremum(s16, max),                         basic,  fast,   none,   fast,   false},
    {extremum(s16, min),                         basic,  fast,   none,   fast,   false},
    {extremum(s8, max),                          fast,   peak,   peak,   peak,   false},
    {extremum(s8, min),                          basic,  fast,   none,   fast,   false},
    {extremum(u8, max),                          fast,   peak,   peak,   peak,   true},
    {extremum(u8, min),                          basic,  fast,   none,   fast,   false},
    {truth_extremum(max),                        basic,  fast,   none,   fast,   false},
    {truth_extremum(min),                        basic,  fast,   none,   fast,   false},
    {half_extremum(max),                         basic,  peak,   peak,   peak,   false},
    {half_extremum(min),                         basic,  fast,   none,   fast,   false},
    {keyed(s32, max),                            basic,  shaped, none,   shaped, false},
    {keyed(s64, max),                            basic,  shaped, none,   shaped, false},
    {extremum(s16, half_max),                    none,   none,   none,   peak,   false},
    {extremum(s16, half_min),                    none,   none,   none,   fast,   false},
    {extremum(s16, half_max_or_nan),             none,   none,   none,   peak,   false},
    {extremum(f32, max_or_nan),                  none,   none,   none,   peak,   false},
    {flipping(f32, flipped, f32, max),           none,   none,   none,   shaped, false},
    {flipping(f64, flipped, f64, max),           none,   none,   none,   shaped, false},
    {flipping(f32, flipped, f32, max_or_nan),    shaped, shaped, shaped, fast,   true},
    {flipping(f64, flipped, f64, max_or_nan),    basic,  shaped, none,   fast,   false},
    {flipping(f32, any, f32, max_or_nan),        basic,  basic,  none,   basic,  false},
    {flipping(f64, any, f64, max_or_nan),        basic,  basic,  none,   basic,  false},

    {flipping(f32, plain, f32, argmax),          fast,   peak,   peak,   peak,   true},
    {flipping(f32, flipped, f32, argmax),        none,   basic,  none,   basic,  false},
    {flipping(bf16, flipped, f32, argmax),       none,   shaped, shaped, basic,  false},
    {flipping(f16, flipped, f32, argmax),        none,   basic,  shaped, basic,  false},
    {flipping(f64, flipped, f64, argmax),        none,   basic,  none,   basic,  false},
    {keyed(s64, argmax),                         basic,  basic,  none,   basic,  false},
    {flipping(f32, any, f32, argmax),            basic,  basic,  none,   basic,  false},
    {flipping(f64, any, f64, argmax),            basic,  basic,  none,   basic,  false},
    {flipping(f32, flipped, f32, argmax_or_nan), none,   shaped, shaped, shaped, false},
    {flipping(f32, any, f32, argmax_or_nan),     shaped, shaped, shaped, shaped, true},
    {flipping(f64, any, f64, argmax_or_nan),     basic,  basic,  none,   basic,  false},

    {sum(f32, plain, f32, f32),                  fast,   peak,   peak,   peak,   true},
    {sum(f64, plain, f64, f64),                  basic,  fast,   none,   fast,   false},
    {sum(bf16, plain, f32, bf16),                none,   peak,   peak,   peak,   false},
    {sum(bf16, plain, f32, f32),                 none,   fast,   none,   fast,   false},
    {sum(f16, plain, f32, f16),                  none,   peak,   peak,   peak,   false},
    {sum(f16, plain, f32, f32),                  none,   fast,   none,   fast,   false},
    {sum(f32, weighted, f32, f32),               fast,   peak,   peak,   peak,   true},
    {sum(f64, weighted, f64, f64),               none,   basic,  none,   basic,  false},
    {sum(f32, squared, f32, f32),                none,   shaped, shaped, shaped, false},
    {sum(f32, scaled_squares, f32, f32),         none,   shaped, shaped, shaped, false},
    {sum(f32, numbers, f32, f32),                none,   fast,   fast,   fast,   false},
    {sum(f64, numbers, f64, f64),                none,   fast,   none,   fast,   false},
    {sum(f32, any, f32, f32),                    basic,  basic,  basic,  basic,  true},
    {sum(f64, any, f64, f64),                    basic,  basic,  none,   basic,  false},

    {byte_mean(s8),                              fast,   peak,   peak,   peak,   false},
    {byte_mean(u8),                              fast,   peak,   peak,   peak,   true},
    {requantizing(s8, s16),                      none,   fast,   none,   fast,   false},
    {requantizing(u8, s16),                      none,   fast,   none,   fast,   false},
    {requantizing(s8, s32),                      basic,  fast,   fast,   fast,   false},
    {requantizing(u8, s32),                      basic,  fast,   fast,   fast,   false},
    {requantizing(s16, s32),                     none,   fast,   none,   fast,   false},
    {requantizing(u16, s32),                     none,   fast,   none,   fast,   false},
    {long_mean(u16),                             none,   fast,   none,   fast,   false},
    {word_sum(s8),                               basic,  fast,   fast,   fast,   false},
    {word_sum(u8),                               basic,  fast,   fast,   fast,   false},
    {word_sum(s16),                              none,   fast,   none,   fast,   false},
    {word_sum(u16),                              none,   fast,   none,   fast,   false},
    {word_sum(u8, truth),                        none,   shaped, none,   shaped, false},
    {sum(s8, shifted, s32, f32),                 none,   basic,  none,   basic,  false},
    {sum(u8, shifted, s32, f32),                 none,   basic,  none,   basic,  false},
    {sum(s8, shifted, s32, f64),                 none,   basic,  none,   basic,  false},
    {sum(u8, shifted, s32, f64),                 none,   basic,  none,   basic,  false},
    {sum(s16, shifted, s32, f64),                none,   basic,  none,   basic,  false},
    {sum(u16, shifted, s32, f64),                none,   basic,  none,   basic,  false},
    {sum(u8, truth, s32, f32),                   none,   basic,  none,   basic,  false},
    {sum(u8, truth, s32, f64),                   none,   basic,  none,   basic,  false},
    {sum(s32, plain, f64, s32),                  none,   basic,  none,   basic,  false},

    {sum(f32, matching_u8, f32, f32),            fast,   fast,   fast,   fast,   true},
    {sum(f32, matching_s32, f32, f32),           basic,  fast,   fast,   fast,   false},
    {sum(f64, matching_u8, f64, f64),            basic,  basic,  none,   basic,  false},
    {sum(f64, matching_s32, f64, f64),           basic,  basic,  none,   basic,  false},
};
// clang-format on

}  // namespace catalogue

inline constexpr int reducer_count = std::size(catalogue::rows);

[[gnu::always_inline]] constexpr const Reducer& reducer_at(int number) {
  return catalogue::rows[number].reducer;
}

// A reducer's row, or -1.
constexpr int number_of(const Reducer& reducer) {
  for (int number = 0; number < reducer_count; ++number) {
    if (reducer_at(number) == reducer) return number;
  }
  return -1;
}

}  // namespace pool
