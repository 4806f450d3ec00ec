#include "cpu/kernels/reducer/reader.hpp"

#include "cpu/kernels/simd/math.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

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

// Numerics give wide types only to doubles, and stage f8.
template <class D>
POOL_INLINE hn::Vec<D> read_term(D d, const Constants& constants, const void* base, int64_t at,
                                 Within amount) {
  using Work = hn::TFromD<D>;
  hn::Vec<D> value = visit_type(constants.element, [&]<class T>(T) POOL_INLINE_LAMBDA {
    constexpr bool is_wide_integer =
        std::is_integral_v<T> && (sizeof(T) == 8 || std::is_same_v<T, uint32_t>);
    if constexpr (is_wide_integer && sizeof(Work) == 8) {
      return read_wide_integers<T>(constants.term, base, at, amount);
    } else if constexpr (is_wide_integer || sizeof(T) > sizeof(Work) ||
                         (std::is_enum_v<T> && sizeof(T) == 1)) {
      return hn::Zero(d);
    } else {
      return load_as<T>(d, base, at, amount);
    }
  });
  if (constants.term == Term::truth) value = hn::Min(value, hn::Set(d, 1));
  if (constants.term == Term::number) value = hn::IfThenZeroElse(hn::IsNaN(value), value);
  if (constants.term == Term::nan_count) return hn::IfThenElseZero(hn::IsNaN(value), hn::Set(d, 1));
  if (constants.weight != 1) return hn::Mul(value, hn::Set(d, static_cast<Work>(constants.weight)));
  if (constants.zero_point != 0) {
    value = hn::Sub(value, hn::Set(d, static_cast<Work>(constants.zero_point)));
  }
  if (constants.power != 0) value = hn::Abs(value);
  if (constants.flips) return hn::Neg(value);
  if (constants.power == 0 || constants.power == 1) return value;
  if (constants.power == 2) return hn::Mul(value, value);
  if (constants.power == 3) return hn::Mul(hn::Mul(value, value), value);
  return pow(value, constants.power);
}

}  // namespace

Floats read_any(FloatTag d, const Constants& constants, const void* base, int64_t at,
                Within amount) {
  return read_term(d, constants, base, at, amount);
}

Doubles read_any(DoubleTag d, const Constants& constants, const void* base, int64_t at,
                 Within amount) {
  return read_term(d, constants, base, at, amount);
}

POOL_END_VECTOR_CODE
