// Conversions of the short floats that an instruction set has none for. `d` is a tag of floats, and
// the short ones' bits lie in lanes of 32.
#pragma once

#include "common/data_type.hpp"
#include "cpu/kernels/simd/simd.hpp"

POOL_BEGIN_VECTOR_CODE

template <class T>
struct InFloat : ShortFloat<T> {
  static constexpr int shift = 23 - fraction_bits<T>;
  static constexpr int sign_shift = 32 - 8 * sizeof(T);
  static constexpr int32_t rebias = (127 - ShortFloat<T>::bias) << 23;
  static constexpr int32_t smallest_normal = rebias + (1 << 23);
  static constexpr int32_t infinity = 0x7f800000;
};

template <class T, class D>
POOL_INLINE hn::Vec<D> widen_bits(D d, hn::Vec<hn::RebindToSigned<D>> bits) {
  using Format = InFloat<T>;
  const hn::RebindToSigned<D> words;
  const auto set = [&](int32_t value) POOL_INLINE_LAMBDA { return hn::Set(words, value); };
  const auto size = hn::And(bits, set(Format::sign - 1));
  const auto normal = hn::Add(hn::ShiftLeft<Format::shift>(size), set(Format::rebias));
  // A subnormal is given a leading one, which is then taken away. No f32 is subnormal meanwhile.
  const auto subnormal = hn::Sub(hn::BitCast(d, hn::Add(normal, set(1 << 23))),
                                 hn::BitCast(d, set(Format::smallest_normal)));
  auto wide = hn::IfThenElse(hn::Lt(size, set(1 << Format::fraction)),
                             hn::BitCast(words, subnormal), normal);
  wide = hn::Or(wide,
                hn::IfThenElseZero(hn::Gt(size, set(Format::overflow - 1)), set(Format::infinity)));
  return hn::BitCast(d, hn::Or(wide, hn::ShiftLeft<Format::sign_shift>(hn::Xor(bits, size))));
}

template <class T, class D>
POOL_INLINE hn::Vec<hn::RebindToSigned<D>> narrow_to_bits(D d, hn::Vec<D> value) {
  using Format = InFloat<T>;
  const hn::RebindToSigned<D> words;
  const auto set = [&](int32_t number) POOL_INLINE_LAMBDA { return hn::Set(words, number); };
  const auto size = hn::BitCast(words, hn::Abs(value));
  const auto is_odd = hn::And(hn::ShiftRight<Format::shift>(size), set(1));
  const auto normal = hn::ShiftRight<Format::shift>(
      hn::Add(hn::Add(size, is_odd), set((1 << (Format::shift - 1)) - 1 - Format::rebias)));
  // Adding this rounds to a whole number of the smallest steps.
  const auto rounder = set(Format::smallest_normal + (Format::shift << 23));
  const auto subnormal =
      hn::Sub(hn::BitCast(words, hn::Add(hn::Abs(value), hn::BitCast(d, rounder))), rounder);
  auto bits = hn::IfThenElse(hn::Lt(size, set(Format::smallest_normal)), subnormal,
                             hn::Min(normal, set(Format::overflow)));
  bits = hn::IfThenElse(hn::Gt(size, set(Format::infinity)), set(Format::nan), bits);
  return hn::Or(bits, hn::And(hn::ShiftRight<Format::sign_shift>(hn::BitCast(words, value)),
                              set(Format::sign)));
}

POOL_END_VECTOR_CODE
