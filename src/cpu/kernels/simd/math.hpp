// Transcendental functions for every argument, NaN and the infinities included. Highway's own are
// defined on finite ranges only.
#pragma once

#include <hwy/contrib/math/math-inl.h>

#include "cpu/kernels/simd/vectors.hpp"

POOL_BEGIN_VECTOR_CODE

template <class V>
POOL_INLINE V keeping_nan(V x, V result) {
  return hn::IfThenElse(hn::Eq(x, x), result, x);
}

// NaN becomes `low`.
POOL_INLINE Floats within(Floats x, float low, float high) {
  return hn::Min(max_skipping_nan(x, splat(low)), splat(high));
}

template <class D>
POOL_INLINE hn::Vec<D> logarithm(D d, hn::Vec<D> x) {
  const auto edge =
      hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Set(d, not_a_number),
                     hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -infinity), x));
  const auto is_regular = hn::And(hn::Gt(x, hn::Zero(d)), hn::Lt(x, hn::Set(d, infinity)));
  return hn::IfThenElse(is_regular, hn::Log(d, hn::IfThenElse(is_regular, x, hn::Set(d, 1))), edge);
}

// Beyond these, exp is 0 and infinite in f32.
inline constexpr float lowest_exponent = -105;
inline constexpr float highest_exponent = 89;

// exp(-|x|), and 0 for NaN.
POOL_INLINE Floats decay(Floats x) {
  return hn::Exp(floats, max_skipping_nan(hn::Neg(hn::Abs(x)), splat(lowest_exponent)));
}

POOL_INLINE Floats exp(Floats x) {
  return keeping_nan(x, hn::Exp(floats, within(x, lowest_exponent, highest_exponent)));
}

POOL_INLINE Floats expm1(Floats x) {
  return keeping_nan(x, hn::Expm1(floats, within(x, lowest_exponent, highest_exponent)));
}

POOL_INLINE Floats log(Floats x) { return logarithm(floats, x); }

// It rounds to 1 long before 20.
POOL_INLINE Floats tanh(Floats x) { return keeping_nan(x, hn::Tanh(floats, within(x, -20, 20))); }

// log(1 + exp(x))
POOL_INLINE Floats softplus(Floats x) {
  return keeping_nan(x, hn::Add(hn::Max(x, splat(0)), hn::Log1p(floats, decay(x))));
}

// 1 / (1 + exp(-x))
POOL_INLINE Floats logistic(Floats x) {
  const Floats small = decay(x);
  const Floats numerator = hn::IfThenElse(hn::Lt(x, splat(0)), small, splat(1));
  return keeping_nan(x, hn::Div(numerator, hn::Add(small, splat(1))));
}

template <size_t Count>
POOL_INLINE Floats polynomial(Floats x, const float (&from_highest_power)[Count]) {
  Floats sum = splat(from_highest_power[0]);
#pragma GCC unroll 16
  for (size_t term = 1; term < Count; ++term)
    sum = hn::MulAdd(sum, x, splat(from_highest_power[term]));
  return sum;
}

// The standard normal distribution's probability of a value below x, to within 4e-7; not for NaN.
POOL_INLINE Floats normal_cdf(Floats x) {
  // Weighted minimax fits: of log2(erfc(d / sqrt(2)) / 2) on [0, 13], and of 2^f on [-1/2, 1/2].
  constexpr float log_of_tail[] = {
      8.2027265e-09F, -3.14798001e-07F, 3.58484249e-06F, 1.18256639e-05F, -0.000681743026F,
      0.00784674101F, -0.0530650206F,   -0.459024072F,   -1.15112412F,    -1};
  constexpr float power_of_2[] = {0.00132646516F, 0.00967151858F, 0.0555073395F,
                                  0.240222424F,   0.693147004F,   1};
  const Floats distance = hn::Abs(x);
  const Floats exponent = polynomial(distance, log_of_tail);
  // Adding this rounds to a whole number, which is left in the lowest bits.
  const Floats shifted = hn::Add(exponent, splat(0x1.8p23F));
  const Floats fraction = hn::Sub(exponent, hn::Sub(shifted, splat(0x1.8p23F)));
  const Ints bits =
      hn::Add(as_ints(polynomial(fraction, power_of_2)), hn::ShiftLeft<23>(as_ints(shifted)));
  const Floats tail = hn::IfThenElseZero(hn::Lt(distance, splat(12.5F)), as_floats(bits));
  return hn::IfThenElse(hn::Lt(x, splat(0)), tail, hn::Sub(splat(1), tail));
}

// factor * std::pow(x, exponent)
Floats pow(Floats x, double exponent, double factor = 1);
Doubles pow(Doubles x, double exponent);

POOL_END_VECTOR_CODE
