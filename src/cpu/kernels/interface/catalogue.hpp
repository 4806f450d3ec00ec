// Which reducers get how much code in each instruction set. Each entry costs size and build time.
#pragma once

#include "cpu/base/isa.hpp"
#include "cpu/kernels/interface/reducer.hpp"

namespace pool {

// These take a reducer in any role. The main ones are those of f32 networks and plain bytes.
[[gnu::always_inline]] constexpr bool is_main(Reducer reducer) {
  using enum DataType;
  if (reducer.fold == Fold::min || keeps_nan(reducer.fold)) return false;
  if (reducer.element == f32 && reducer.result == f32) {
    return reducer.reading == Reading::plain || reducer.reading == Reading::states ||
           reducer.reading == Reading::weighted || reducer.reading == Reading::matching_u8;
  }
  return reducer.reading == Reading::plain && reducer.writing != Writing::requantized &&
         (traits(reducer.work).bytes == 1 || (reducer.work == s16 && reducer.fold == Fold::add));
}

// Only these get the kernels, and the variants of kernels, that are merely faster than another.
[[gnu::always_inline]] constexpr bool is_common(Reducer reducer, Isa isa) {
  using enum DataType;
  if (isa == Isa::sse42) return is_main(reducer);
  if (reducer.reading == Reading::any || keeps_nan(reducer.fold)) return false;
  if (reducer.reading == Reading::keys || reducer.writing == Writing::keys) return false;
  if (reducer.reading == Reading::squared || reducer.reading == Reading::flipped) return false;
  if (reducer.reading == Reading::weighted) return reducer.element == f32;
  if (keeps_indices(reducer.fold) || matches_indices(reducer.reading)) return reducer.element == f32;
  if (traits(reducer.work).bytes == 8 || reducer.result == f64)
    return reducer.element == f64 && reducer.result == f64;
  // Of sums of bytes in 32 bits, only the kernels that do not divide.
  return reducer.work != s32 || reducer.writing == Writing::plain ||
         traits(reducer.result).bytes == 2;
}

// Whether a reducer that keeps NaN stands behind a common one, and so needs the same kernels.
[[gnu::always_inline]] constexpr bool backs_common(Reducer reducer, Isa isa) {
  if (reducer.work == DataType::f32 && reducer.fold == Fold::argmax_or_nan) return true;
  return reducer.fold == Fold::max_or_nan && reducer.reading == Reading::flipped &&
         is_common(catalogue::extremum(reducer.work, Fold::max), isa);
}

[[gnu::always_inline]] constexpr bool is_kept_small(Reducer reducer, Isa isa) {
  return isa == Isa::sse42 ? !is_main(reducer) : reducer.fold == Fold::argmax_or_nan;
}

// The rest take entries of the catalogue.

// SSE4.2 leaves these out, and recipes take a wider one, or one that reads any type.
[[gnu::always_inline]] constexpr bool has_stand_in(Reducer reducer) {
  if (reducer.fold == Fold::argmax) return reducer.reading == Reading::flipped;
  if (reducer.fold != Fold::add || reducer.reading == Reading::any ||
      matches_indices(reducer.reading))
    return false;
  const bool is_for_gradients =
      reducer.reading == Reading::plain && reducer.element == DataType::f64;
  if (reducer.writing == Writing::requantized && reducer.work == DataType::s16) return true;
  return !is_main(reducer) && !is_for_gradients && traits(reducer.result).bytes != 1;
}

// AVX-512 leaves all others to AVX2, if that is compiled.
[[gnu::always_inline]] constexpr bool is_worth_widest(Reducer reducer) {
  using enum DataType;
  if (reducer.reading == Reading::half_keys) return reducer.fold == Fold::max;
  if (reducer.reading == Reading::squared) return true;
  if (reducer.reading == Reading::any && reducer.fold == Fold::add) return reducer.work == f32;
  if (reducer.element == bf16 || reducer.element == f16) return reducer.result == reducer.element;
  if (reducer.writing == Writing::requantized)
    return reducer.work == s32 && traits(reducer.result).bytes == 1;
  return is_main(reducer) ||
         (reducer.work == f32 && (reducer.fold == Fold::min || backs_common(reducer, Isa::avx512)));
}

// Between them these run every kernel. Optimising all under the sanitizers is too slow.
[[gnu::always_inline]] constexpr bool is_sample(Reducer reducer) {
  using enum DataType;
  if (reducer.work == f32 && backs_common(reducer, Isa::avx2)) return true;
  if (reducer == catalogue::sum(f32, Reading::any, f32, f32)) return true;  // mends overflows
  return is_main(reducer) && reducer.element != s8 && reducer.element != s16;
}

}  // namespace pool
