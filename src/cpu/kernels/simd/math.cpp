#include "cpu/kernels/simd/math.hpp"

#include <cmath>

POOL_BEGIN_VECTOR_CODE
namespace {

POOL_INLINE Doubles whole_power(Doubles x, int exponent) {
  Doubles result = hn::Set(doubles, 1);
  for (int rest = std::abs(exponent); rest != 0; rest >>= 1) {
    if (rest % 2 != 0) result = hn::Mul(result, x);
    if (rest > 1) x = hn::Mul(x, x);
  }
  return exponent < 0 ? hn::Div(hn::Set(doubles, 1), result) : result;
}

Doubles power_of_magnitude(Doubles x, double exponent) {
  const Doubles one = hn::Set(doubles, 1);
  const Doubles product = hn::Mul(logarithm(doubles, hn::Abs(x)), hn::Set(doubles, exponent));
  const Doubles limit = hn::Set(doubles, 700);
  Doubles result = hn::Exp(doubles, hn::Min(max_skipping_nan(product, hn::Neg(limit)), limit));
  // Multiplying raises the flags of overflow and underflow, for all but a power of 0.
  const Doubles tiny = hn::IfThenZeroElse(hn::IsInf(product), hn::Set(doubles, 1e-300));
  result =
      hn::Mul(result, hn::IfThenElse(hn::Gt(product, limit), hn::Set(doubles, 1e300),
                                     hn::IfThenElse(hn::Lt(product, hn::Neg(limit)), tiny, one)));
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

Doubles pow(Doubles x, double exponent) { return power(x, exponent); }

Floats pow(Floats x, double exponent, double factor) {
  const DoublePair pair = to_doubles(x);
  return from_doubles(floats, hn::Mul(power(pair.lower, exponent), hn::Set(doubles, factor)),
                      hn::Mul(power(pair.upper, exponent), hn::Set(doubles, factor)));
}

POOL_END_VECTOR_CODE
