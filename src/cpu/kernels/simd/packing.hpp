// Narrowing several full vectors of f32 into one, with the results of `narrow` in fewer operations.
#pragma once

#include "cpu/kernels/simd/elements.hpp"

POOL_BEGIN_VECTOR_CODE

// Whether `pack` takes the type. Single vectors narrow as cheaply in 128 bits, and to f16.
template <class T>
inline constexpr bool can_pack = vector_bytes > 16 &&
                                 (std::is_same_v<T, Bfloat16> || std::is_same_v<T, int16_t> ||
                                  (std::is_integral_v<T> && sizeof(T) == 1));

using FullFloats = hn::Vec<FullTag<float>>;

// The lanes of 4 / sizeof(T) vectors, in order.
template <class T>
POOL_INLINE hn::Vec<FullTag<Lane<T>>> pack(const FullFloats* parts);

#if defined(POOL_ISA_AVX2) || defined(POOL_ISA_AVX512)

#if defined(POOL_ISA_AVX512)
#define POOL_X86(operation) _mm512_##operation
#else
#define POOL_X86(operation) _mm256_##operation
#endif

// x86 packs within 128-bit blocks. This undoes the mixing of `Parts` vectors that results.
template <class T, int Parts, class Raw>
POOL_INLINE hn::Vec<FullTag<Lane<T>>> in_order(Raw packed) {
  const FullTag<int32_t> d;
  constexpr int part_words = lanes_of<FullTag<int32_t>> / Parts;
  constexpr int run_words = 4 / Parts;
  static constexpr struct Order {
    constexpr Order() {
      for (int word = 0; word < Parts * part_words; ++word) {
        words[word] =
            word % part_words / run_words * 4 + word / part_words * run_words + word % run_words;
      }
    }
    int32_t words[Parts * part_words] = {};
  } order;
  const auto ordered =
      hn::TableLookupLanes(hn::Vec<FullTag<int32_t>>{packed}, hn::SetTableIndices(d, order.words));
  return hn::BitCast(FullTag<Lane<T>>(), ordered);
}

// Rounding a NaN may carry into its exponent, so pairs that hold one take the longer way.
#if defined(POOL_ISA_AVX512)
POOL_INLINE hn::Vec<FullTag<uint16_t>> pack_bfloat16(FullFloats first, FullFloats second) {
  const FullTag<uint16_t> d;
  using Halves = hn::Vec<decltype(d)>;
  const Halves one = hn::Set(d, 1);
  const Halves lows{_mm512_set_epi16(62, 60, 58, 56, 54, 52, 50, 48, 46, 44, 42, 40, 38, 36, 34, 32,
                                     30, 28, 26, 24, 22, 20, 18, 16, 14, 12, 10, 8, 6, 4, 2, 0)};
  const Halves highs = hn::Add(lows, one);
  const auto pick = [&](Halves numbers, auto low, auto high) POOL_INLINE_LAMBDA {
    return Halves{
        _mm512_permutex2var_epi16(hn::BitCast(d, low).raw, numbers.raw, hn::BitCast(d, high).raw)};
  };
  if (_mm512_cmp_ps_mask(first.raw, second.raw, _CMP_UNORD_Q) != 0) [[unlikely]] {
    const FullTag<float> floats;
    return pick(highs, round_to_bfloat16(floats, first), round_to_bfloat16(floats, second));
  }
  const Halves kept = pick(highs, first, second);
  // The lowest kept bit tips a tie.
  const auto rises = hn::Gt(hn::OrAnd(pick(lows, first, second), kept, one), hn::Set(d, 0x8000));
  return {_mm512_mask_add_epi16(kept.raw, rises.raw, kept.raw, one.raw)};
}
#else
POOL_INLINE hn::Vec<FullTag<uint16_t>> pack_bfloat16(FullFloats first, FullFloats second) {
  const bool has_nan = _mm256_movemask_ps(_mm256_cmp_ps(first.raw, second.raw, _CMP_UNORD_Q)) != 0;
  const auto rounded = [&](FullFloats value) POOL_INLINE_LAMBDA {
    if (has_nan) [[unlikely]]
      return hn::ShiftRight<16>(round_to_bfloat16(FullTag<float>(), value));
    return hn::ShiftRight<16>(round_number_to_bfloat16(FullTag<float>(), value));
  };
  return in_order<Bfloat16, 2>(_mm256_packus_epi32(rounded(first).raw, rounded(second).raw));
}
#endif

template <class T>
POOL_INLINE hn::Vec<FullTag<Lane<T>>> pack(const FullFloats* parts) {
  if constexpr (std::is_same_v<T, Bfloat16>) {
    return pack_bfloat16(parts[0], parts[1]);
  } else {
    // NaN and what is too low become the lowest s32, which the packing saturates.
    const auto rounded = [&](int part) POOL_INLINE_LAMBDA {
      auto value = hn::Min(hn::Set(FullTag<float>(), std::numeric_limits<T>::max()), parts[part]);
      if (std::is_signed_v<T>) value = hn::IfThenElseZero(hn::Eq(parts[part], parts[part]), value);
      return POOL_X86(cvtps_epi32)(value.raw);
    };
    const auto low = POOL_X86(packs_epi32)(rounded(0), rounded(1));
    if constexpr (sizeof(T) == 2) {
      return in_order<T, 2>(low);
    } else {
      const auto high = POOL_X86(packs_epi32)(rounded(2), rounded(3));
      return in_order<T, 4>(std::is_signed_v<T> ? POOL_X86(packs_epi16)(low, high)
                                                : POOL_X86(packus_epi16)(low, high));
    }
  }
}

#undef POOL_X86
#endif

POOL_END_VECTOR_CODE
