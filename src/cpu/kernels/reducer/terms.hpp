// Reading::any: what a sum or a norm takes of an element whose type is known at run time.
#pragma once

#include "cpu/kernels/reducer/reader.hpp"
#include "cpu/kernels/simd/math.hpp"

POOL_BEGIN_VECTOR_CODE

// Of integers below 2^32, by making them the fraction of 2^52.
POOL_INLINE Doubles as_doubles(hn::Vec<FullTag<uint64_t>> words) {
  const Doubles base = hn::Set(doubles, 0x1p52);
  return hn::Sub(hn::Or(hn::BitCast(doubles, words), base), base);
}

template <class T>
POOL_INLINE Doubles read_wide_integers(Term term, const void* base, int64_t at, Within amount) {
  const FullTag<uint64_t> d;
  if constexpr (sizeof(T) == 4) {
    return as_doubles(load_as<uint32_t>(d, base, at, amount));
  } else {
    constexpr uint64_t raise = std::is_signed_v<T> ? uint64_t{1} << 31 : 0;
    const auto bits = load(d, base, at, amount);
    const Doubles low = as_doubles(hn::And(bits, hn::Set(d, UINT32_MAX)));
    if (term == Term::low_word) return low;
    const Doubles high = hn::Sub(as_doubles(hn::Xor(hn::ShiftRight<32>(bits), hn::Set(d, raise))),
                                 hn::Set(doubles, raise));
    return term == Term::high_word ? high : hn::MulAdd(high, hn::Set(doubles, 0x1p32), low);
  }
}

// Numerics give wide types only to doubles.
template <class T, class D>
POOL_INLINE hn::Vec<D> load_any(D d, Term term, const void* base, int64_t at, Within amount) {
  using Work = hn::TFromD<D>;
  constexpr bool is_wide_integer =
      std::is_integral_v<T> && (sizeof(T) == 8 || std::is_same_v<T, uint32_t>);
  if constexpr (is_wide_integer && sizeof(Work) == 8) {
    return read_wide_integers<T>(term, base, at, amount);
  } else if constexpr (is_wide_integer || sizeof(T) > sizeof(Work)) {
    return hn::Zero(d);
  } else {
    return load_as<T>(d, base, at, amount);
  }
}

template <class D>
POOL_INLINE hn::Vec<D> term_of(D d, const Constants& constants, hn::Vec<D> value) {
  using Work = hn::TFromD<D>;
  if (constants.term == Term::truth) value = hn::Min(value, hn::Set(d, 1));
  if (constants.term == Term::number) value = hn::IfThenZeroElse(hn::IsNaN(value), value);
  if (constants.term == Term::nan_count) return hn::IfThenElseZero(hn::IsNaN(value), hn::Set(d, 1));

  if (constants.zero_point != 0) {
    value = hn::Sub(value, hn::Set(d, static_cast<Work>(constants.zero_point)));
  }
  if (constants.weight != 1) {
    const auto weight = hn::Set(d, static_cast<Work>(constants.weight));
    if (constants.power == 0) return hn::Mul(value, weight);
    value =
        scaled_magnitude(value, weight, hn::Set(d, scaled_least_normal<Work>(constants.weight)));
  }
  if (constants.power != 0) value = hn::Abs(value);
  if (constants.flips) return hn::Neg(value);
  if (constants.power == 0 || constants.power == 1) return value;
  if (constants.power == 2) return hn::Mul(value, value);
  if (constants.power == 3) return hn::Mul(hn::Mul(value, value), value);
  return pow(value, constants.power);
}

POOL_END_VECTOR_CODE
