#include "cpu/kernels/reducers/reader.hpp"

#include "cpu/kernels/finish/math.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class D>
POOL_INLINE hn::Vec<D> read_term(D d, const Constants& constants, const void* base, int64_t at,
                                 Within amount) {
  using Work = hn::TFromD<D>;
  hn::Vec<D> value = visit_type(constants.element, [&]<class T>(T) POOL_INLINE_LAMBDA {
    if constexpr (sizeof(T) <= 4 || std::is_same_v<T, Work>) {
      return load_as<T>(d, base, at, amount);
    } else {
      return hn::Zero(d);
    }
  });
  if (constants.flips) return hn::Neg(value);
  if (constants.weight != 1) return hn::Mul(value, hn::Set(d, static_cast<Work>(constants.weight)));
  if (constants.zero_point != 0) {
    value = hn::Sub(value, hn::Set(d, static_cast<Work>(constants.zero_point)));
  }
  if (constants.power == 0) return value;
  if (constants.power == 2) return hn::Mul(value, value);
  return constants.power == 1 ? hn::Abs(value) : pow(hn::Abs(value), constants.power);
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
