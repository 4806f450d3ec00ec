// Vectors of each stored type to and from f32, with the results of common/element.hpp.
// T is any type that is not `is_wide`; `d` is a tag of floats.
#pragma once

#include <limits>
#include <type_traits>

#include "cpu/kernels/simd/short_floats.hpp"

POOL_BEGIN_VECTOR_CODE

// The lane type that holds the bits of a T.
template <class T>
using Lane = std::conditional_t<std::is_enum_v<T>, hwy::UnsignedFromSize<sizeof(T)>, T>;

// Without F16C, Highway gets infinities, NaN and rounding wrong.
template <class T>
inline constexpr bool is_native_half = std::is_same_v<T, Float16>&& isa != Isa::sse42;

template <class T, class D>
using StoredTag = hn::Rebind<Lane<T>, D>;

template <class T, class D>
POOL_INLINE hn::Vec<D> widen(D d, hn::Vec<StoredTag<T, D>> stored) {
  const hn::RebindToSigned<D> integers;
  if constexpr (std::is_same_v<T, float>) {
    return stored;
  } else if constexpr (std::is_same_v<T, Bfloat16>) {
#if defined(POOL_ISA_NEON)
    if constexpr (lanes_of<D> == 4)
      return hn::BitCast(d, hn::Vec<FullTag<uint32_t>>(vshll_n_u16(stored.raw, 16)));
#endif
    return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(integers, stored)));
  } else if constexpr (is_native_half<T>) {
    return hn::PromoteTo(d, hn::BitCast(hn::Rebind<hwy::float16_t, D>(), stored));
  } else if constexpr (std::is_enum_v<T>) {
    return widen_bits<T>(d, hn::PromoteTo(integers, stored));
  } else if constexpr (std::is_same_v<T, int32_t>) {
    return hn::ConvertTo(d, stored);
  } else {
    return hn::ConvertTo(d, hn::PromoteTo(integers, stored));
  }
}

// Rounds each lane to bf16, which is left in its upper half; the lower half is junk. A NaN must
// have no payload in that half, or rounding could carry out of it.
template <class D>
POOL_INLINE hn::Vec<hn::RebindToUnsigned<D>> round_number_to_bfloat16(D /*d*/, hn::Vec<D> value) {
  const hn::RebindToUnsigned<D> words;
  const auto bits = hn::BitCast(words, value);
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
  return hn::Add(hn::Add(bits, hn::Set(words, 0x7fff)), odd);
}

// The same for any NaN.
template <class D>
POOL_INLINE hn::Vec<hn::RebindToUnsigned<D>> round_to_bfloat16(D d, hn::Vec<D> value) {
  const hn::RebindToUnsigned<D> words;
  const auto bits = hn::BitCast(words, value);
  const auto rounded = round_number_to_bfloat16(d, value);
  return hn::IfThenElse(hn::RebindMask(words, hn::Eq(value, value)), rounded,
                        hn::Or(bits, hn::Set(words, 0x400000)));
}

template <class T, class D>
POOL_INLINE hn::Vec<StoredTag<T, D>> narrow(D d, hn::Vec<D> value) {
  const StoredTag<T, D> stored;
  const hn::RebindToSigned<D> integers;
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else if constexpr (std::is_same_v<T, Bfloat16>) {
    return hn::DemoteTo(stored,
                        hn::BitCast(integers, hn::ShiftRight<16>(round_to_bfloat16(d, value))));
  } else if constexpr (is_native_half<T>) {
    return hn::BitCast(stored, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), value));
  } else if constexpr (std::is_enum_v<T>) {
    return hn::DemoteTo(stored, narrow_to_bits<T>(d, value));
  } else if constexpr (std::is_same_v<T, int32_t>) {
    // NearestInt saturates; NaN is raised to the lowest value first.
    return hn::NearestInt(max_skipping_nan(value, hn::Set(d, -0x1p31F)));
  } else {
    const auto raised = hn::Max(value, hn::Set(d, std::numeric_limits<T>::lowest()));
    const auto number = hn::IfThenElseZero(hn::Eq(value, value), raised);
    const auto bounded = hn::Min(number, hn::Set(d, std::numeric_limits<T>::max()));
    // Adding this rounds to an integer, and leaves its two's complement in the low bits.
    const auto bits =
        hn::BitCast(hn::RebindToUnsigned<D>(), hn::Add(bounded, hn::Set(d, 0x1.8p23F)));
    return hn::BitCast(stored, hn::TruncateTo(hn::RebindToUnsigned<decltype(stored)>(), bits));
  }
}

template <class T, class D>
POOL_INLINE hn::Vec<D> load_widened(D d, const T* from) {
  return widen<T>(d, hn::LoadU(StoredTag<T, D>(), reinterpret_cast<const Lane<T>*>(from)));
}

template <class T, class D>
POOL_INLINE hn::Vec<D> load_widened(D d, const T* from, int64_t count) {
  return widen<T>(d, load_first(StoredTag<T, D>(), reinterpret_cast<const Lane<T>*>(from), count));
}

template <class T, class D>
POOL_INLINE void store_narrowed(hn::Vec<D> value, D d, T* to) {
  hn::StoreU(narrow<T>(d, value), StoredTag<T, D>(), reinterpret_cast<Lane<T>*>(to));
}

template <class T, class D>
POOL_INLINE void store_narrowed(hn::Vec<D> value, D d, T* to, int64_t count) {
  store_first(narrow<T>(d, value), StoredTag<T, D>(), reinterpret_cast<Lane<T>*>(to), count);
}

POOL_END_VECTOR_CODE
