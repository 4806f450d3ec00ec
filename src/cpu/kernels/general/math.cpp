#include "cpu/kernels/general/math.hpp"

#include <hwy/contrib/math/math-inl.h>

#include <cmath>

POOL_BEGIN_GENERAL_CODE
namespace {

// Above this, exp overflows f32.
constexpr float highest_exponent = 89;

template <class V>
POOL_INLINE V keeping_nan(V x, V result) {
  return hn::IfThenElse(hn::Eq(x, x), result, x);
}

template <class D>
POOL_INLINE hn::Vec<D> logarithm(D d, hn::Vec<D> x) {
  const auto edge =
      hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Set(d, not_a_number),
                     hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -infinity), x));
  const auto is_regular = hn::And(hn::Gt(x, hn::Zero(d)), hn::Lt(x, hn::Set(d, infinity)));
  return hn::IfThenElse(is_regular, hn::Log(d, x), edge);
}

POOL_INLINE Doubles whole_power(Doubles x, int exponent) {
  Doubles result = hn::Set(doubles, 1);
  for (int rest = std::abs(exponent); rest != 0; rest >>= 1, x = hn::Mul(x, x)) {
    if (rest % 2 != 0) result = hn::Mul(result, x);
  }
  return exponent < 0 ? hn::Div(hn::Set(doubles, 1), result) : result;
}

Doubles power_of_magnitude(Doubles x, double exponent) {
  const Doubles one = hn::Set(doubles, 1);
  const Doubles product = hn::Mul(logarithm(doubles, hn::Abs(x)), hn::Set(doubles, exponent));
  const Doubles limit = hn::Set(doubles, 700);
  Doubles result = hn::Exp(doubles, hn::Clamp(product, hn::Neg(limit), limit));
  result = hn::IfThenElse(hn::Gt(product, limit), hn::Set(doubles, infinity), result);
  result = hn::IfThenZeroElse(hn::Lt(product, hn::Neg(limit)), result);
  return hn::IfThenElse(hn::Eq(hn::Abs(x), one), one, keeping_nan(product, result));
}

// In doubles, because f32 would lose a bit for each doubling of the result's exponent.
POOL_INLINE Doubles power(Doubles x, double exponent) {
  const bool is_whole = std::trunc(exponent) == exponent;
  if (is_whole && std::abs(exponent) <= 64) return whole_power(x, static_cast<int>(exponent));
  const Doubles result = exponent == 0.5 ? hn::Sqrt(hn::Abs(x)) : power_of_magnitude(x, exponent);
  if (is_whole) {
    const bool is_odd = std::trunc(exponent / 2) != exponent / 2;
    return is_odd ? hn::CopySignToAbs(result, x) : result;
  }
  const auto has_no_root =
      hn::And(hn::Lt(x, hn::Zero(doubles)), hn::Gt(x, hn::Set(doubles, -infinity)));
  return hn::IfThenElse(has_no_root, hn::Set(doubles, not_a_number), result);
}

}  // namespace

Floats exp(Floats x) {
  return keeping_nan(x, hn::Exp(floats, hn::Min(x, splat(highest_exponent))));
}

Floats expm1(Floats x) {
  return keeping_nan(x, hn::Expm1(floats, hn::Min(x, splat(highest_exponent))));
}

Floats log(Floats x) { return logarithm(floats, x); }

Floats tanh(Floats x) { return keeping_nan(x, hn::Tanh(floats, x)); }

Floats softplus(Floats x) {
  const Floats tail = hn::Log1p(floats, hn::Exp(floats, hn::Neg(hn::Abs(x))));
  return keeping_nan(x, hn::Add(hn::Max(x, splat(0)), tail));
}

Floats logistic(Floats x) {
  const Floats decay = hn::Exp(floats, hn::Neg(hn::Abs(x)));
  const Floats numerator = hn::IfThenElse(hn::Lt(x, splat(0)), decay, splat(1));
  return keeping_nan(x, hn::Div(numerator, hn::Add(decay, splat(1))));
}

Floats normal_cdf(Floats x) {
  // With t = 1 / (1 + z / 2), a least-squares fit of erfc(z) * exp(z^2) / t in powers of t - 1/2.
  // Its relative error is below 7e-8 for z from 0 to 11, where erfc leaves f32.
  constexpr float coefficients[] = {-0.0602450073F, 0.0491122827F, 0.0954828188F,
                                    -0.103161372F,  -0.171870425F, 0.145750448F,
                                    0.558939099F,   0.68716085F,   0.510791361F};
  const Floats distance = hn::Min(hn::Abs(x), splat(15));
  const Floats t = hn::Div(splat(1), hn::MulAdd(distance, splat(0.353553391F), splat(1)));
  Floats fit = splat(0);
#pragma GCC unroll 9
  for (const float coefficient : coefficients) {
    fit = hn::MulAdd(fit, hn::Sub(t, splat(0.5F)), splat(coefficient));
  }
  // exp would magnify the rounding error of the square, so that error is put back.
  const Floats half = hn::Mul(distance, splat(-0.5F));
  const Floats exponent = hn::Mul(half, distance);
  const Floats rough = hn::Exp(floats, exponent);
  const Floats bell = hn::MulAdd(rough, hn::MulSub(half, distance, exponent), rough);
  const Floats tail = hn::Mul(hn::Mul(hn::Mul(t, splat(0.5F)), fit), bell);
  return keeping_nan(x, hn::IfThenElse(hn::Lt(x, splat(0)), tail, hn::Sub(splat(1), tail)));
}

Floats pow(Floats x, double exponent, double factor) {
  const DoublePair pair = to_doubles(x);
  return from_doubles(floats, hn::Mul(power(pair.lower, exponent), hn::Set(doubles, factor)),
                      hn::Mul(power(pair.upper, exponent), hn::Set(doubles, factor)));
}

POOL_END_GENERAL_CODE
