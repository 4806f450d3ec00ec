// Operations on lanes that Highway lacks, or that one instruction set does better in its own way.
#pragma once

#include "cpu/kernels/simd/simd.hpp"

POOL_BEGIN_VECTOR_CODE

// The lanes of four full vectors of numbers below 256, in order, as bytes.
POOL_INLINE hn::Vec<FullTag<uint8_t>> pack_bytes(const hn::Vec<FullTag<uint32_t>> (&parts)[4]) {
#if defined(POOL_ISA_AVX512)
  const __m512i blocks = _mm512_packus_epi16(_mm512_packus_epi32(parts[0].raw, parts[1].raw),
                                             _mm512_packus_epi32(parts[2].raw, parts[3].raw));
  const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  return {_mm512_maskz_permutexvar_epi32(0xffff, order, blocks)};
#elif defined(POOL_ISA_AVX2)
  const __m256i blocks = _mm256_packus_epi16(_mm256_packus_epi32(parts[0].raw, parts[1].raw),
                                             _mm256_packus_epi32(parts[2].raw, parts[3].raw));
  return {_mm256_permutevar8x32_epi32(blocks, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
#elif defined(POOL_ISA_SSE42)
  return {_mm_packus_epi16(_mm_packus_epi32(parts[0].raw, parts[1].raw),
                           _mm_packus_epi32(parts[2].raw, parts[3].raw))};
#else
  const FullTag<uint8_t> d;
  const auto evens = [&](auto low, auto high) {
    return hn::ConcatEven(d, hn::BitCast(d, high), hn::BitCast(d, low));
  };
  return evens(evens(parts[0], parts[1]), evens(parts[2], parts[3]));
#endif
}

// Asks for the cache line `elements` further on, which need not exist.
template <class T>
POOL_INLINE void prefetch(const T* address, int64_t elements) {
  __builtin_prefetch(
      reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) + elements * sizeof(T)));
}

// mask ? min(least, value) : least, for doubles, and for 32-bit integers that are not negative.
template <class M, class V>
POOL_INLINE V min_where(M mask, V least, V value) {
#if defined(POOL_ISA_AVX2) || defined(POOL_ISA_SSE42)
  if constexpr (sizeof(hn::TFromV<V>) == 4) {  // cheaper than a blend on Intel
    const hn::RebindToUnsigned<hn::DFromV<V>> words;
    const V others = hn::Not(hn::VecFromMask(hn::DFromV<V>(), mask));
    return hn::BitCast(hn::DFromV<V>(), hn::Min(hn::BitCast(words, least),
                                                hn::BitCast(words, hn::Or(value, others))));
  }
#endif
  return hn::IfThenElse(mask, hn::Min(least, value), least);
}

// An address that the compiler must keep in a register, and cannot take apart.
POOL_INLINE const void* advanced(const void* address, int64_t bytes) {
  uintptr_t moved = reinterpret_cast<uintptr_t>(address) + bytes;
  asm("" : "+r"(moved));
  return reinterpret_cast<const void*>(moved);
}

// value > before ? won : kept, given the maximum of the two that skips NaN.
template <class V>
POOL_INLINE V if_greater([[maybe_unused]] V value, V before, [[maybe_unused]] V maximum, V won,
                         V kept) {
#if defined(POOL_ISA_AVX2) || defined(POOL_ISA_SSE42)
  // Zen compares integers on four ports, and floats on the two that also take maxima and blends.
  const hn::RebindToSigned<hn::DFromV<V>> bits;
  const auto is_same = hn::Eq(hn::BitCast(bits, maximum), hn::BitCast(bits, before));
  return hn::IfThenElse(hn::RebindMask(hn::DFromV<V>(), is_same), kept, won);
#else
  return hn::IfThenElse(hn::Gt(value, before), won, kept);
#endif
}

// The lanes of one vector of numbers below 256, as bytes.
template <class V>
POOL_INLINE auto narrow_to_bytes(V words) {
#if defined(POOL_ISA_AVX512)
  using Bytes = hn::Vec<hn::Rebind<uint8_t, hn::DFromV<V>>>;
  if constexpr (sizeof(V) == 64)
    return Bytes{_mm512_maskz_cvtepi32_epi8(0xffff, words.raw)};
  else
    return Bytes{_mm256_maskz_cvtepi32_epi8(0xff, words.raw)};
#else
  return hn::U8FromU32(words);
#endif
}

// The correctly rounded quotient, given the rounded reciprocal of a whole divisor. Intel's divider
// takes 11 cycles for 16 floats, and Arm's 7 for 4. Correcting a product by its remainder takes 3
// or 2, and is as exact (Brisebarre, Muller and Raina, 2004) unless that product is infinite, or is
// subnormal and a tie, which an odd divisor rules out.
template <class V>
POOL_INLINE V quotient_of(V dividend, V divisor, [[maybe_unused]] V reciprocal,
                          [[maybe_unused]] bool is_odd) {
  if constexpr (std::is_same_v<V, hn::Vec<FullTag<float>>>) {
    [[maybe_unused]] const V product = hn::Mul(dividend, reciprocal);
#if defined(POOL_ISA_AVX512)
    constexpr int infinite_or_subnormal = 0x38;
    if (_mm512_fpclass_ps_mask(product.raw, infinite_or_subnormal) == 0) [[likely]]
      return hn::MulAdd(hn::NegMulAdd(product, divisor, dividend), reciprocal, product);
#elif defined(POOL_ISA_NEON)
    if (is_odd) [[likely]] {
      // An infinity leaves NaN, for which the maximum puts a number.
      const V rest =
          hn::Max(hn::NegMulAdd(product, divisor, dividend), hn::Set(hn::DFromV<V>(), -0x1p127F));
      return hn::MulAdd(rest, reciprocal, product);
    }
#endif
  }
  return hn::Div(dividend, divisor);
}

// Widens 8 or 16 of bf16 in one shuffle, where the usual way takes two operations.
template <class D>
POOL_INLINE hn::Vec<D> load_upper_halves(D d, const uint16_t* from) {
  const FullTag<uint32_t> words;
#if defined(POOL_ISA_AVX512)
  const __m512i stored = _mm512_castsi256_si512(hn::LoadU(hn::Full256<uint16_t>(), from).raw);
  const auto choices = hn::ShiftLeft<16>(hn::Iota(words, 0));
  return hn::BitCast(
      d, decltype(choices){_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, choices.raw, stored)});
#else
  const auto choices =
      hn::Add(hn::Mul(hn::Iota(words, 0), hn::Set(words, 0x02020000)), hn::Set(words, 0x01008080));
  return hn::BitCast(d,
                     hn::TableLookupBytesOr0(hn::LoadDup128(FullTag<uint16_t>(), from), choices));
#endif
}

// Lanes `begin` up to `end`, which may be any numbers.
template <class D>
POOL_INLINE hn::Mask<D> lanes_between(D d, int64_t begin, int64_t end) {
  const auto below = [&](int64_t lane) POOL_INLINE_LAMBDA {
    return hn::FirstN(d, clamped(lane, 0, lanes_of<D>));
  };
  return hn::AndNot(below(begin), below(end));
}

// Interleaves the lanes of two full vectors.
template <class V>
POOL_INLINE void zip(V& first, V& second) {
  const hn::DFromV<V> d;
#if defined(POOL_ISA_AVX512)
  const hn::RebindToSigned<hn::DFromV<V>> numbers;
  constexpr int lanes = lanes_of<decltype(numbers)>;
  const auto lane = hn::Iota(numbers, 0);
  const auto low = hn::Or(hn::ShiftRight<1>(lane),
                          hn::ShiftLeft<__builtin_ctz(lanes)>(hn::And(lane, hn::Set(numbers, 1))));
  const auto pick = [&](auto indices) POOL_INLINE_LAMBDA -> V {
    if constexpr (lanes == 16)
      return {_mm512_permutex2var_ps(first.raw, indices.raw, second.raw)};
    else
      return {_mm512_permutex2var_pd(first.raw, indices.raw, second.raw)};
  };
  const V high = pick(hn::Add(low, hn::Set(numbers, lanes / 2)));
  first = pick(low);
  second = high;
  static_cast<void>(d);
#else
  const V low = hn::InterleaveLower(d, first, second);
  const V high = hn::InterleaveUpper(d, first, second);
  first = vector_bytes == 16 ? low : hn::ConcatLowerLower(d, high, low);
  second = vector_bytes == 16 ? high : hn::ConcatUpperUpper(d, high, low);
#endif
}

// The full vector that starts `Bytes` into `low` and goes on in `high`.
template <int Bytes, class V>
POOL_INLINE V shift_across(V low, V high) {
  const FullTag<int32_t> d;
  using Words = hn::Vec<FullTag<int32_t>>;
  const Words first = hn::BitCast(d, low);
  const Words second = hn::BitCast(d, high);
  const auto from_block = [&](auto block) POOL_INLINE_LAMBDA -> Words {
    if constexpr (block == 0 || block == vector_bytes / 16) {
      return block == 0 ? first : second;
    } else {
#if defined(POOL_ISA_AVX512)
      return {_mm512_maskz_alignr_epi32(0xffff, second.raw, first.raw, 4 * block)};
#else
      return hn::ConcatLowerUpper(d, second, first);
#endif
    }
  };
#if defined(POOL_ISA_AVX512)
  if constexpr (Bytes % 4 == 0) {
    return hn::BitCast(hn::DFromV<V>(),
                       Words{_mm512_maskz_alignr_epi32(0xffff, second.raw, first.raw, Bytes / 4)});
  }
#endif
  Words result = from_block(std::integral_constant<int, Bytes / 16>());
  if constexpr (Bytes % 16 != 0) {
    const Words next = from_block(std::integral_constant<int, Bytes / 16 + 1>());
    result = hn::CombineShiftRightBytes<Bytes % 16>(d, next, result);
  }
  return hn::BitCast(hn::DFromV<V>(), result);
}

// A full vector whose 16-byte blocks come from `base` plus an offset each.
POOL_INLINE hn::Vec<FullTag<uint8_t>> load_blocks(const uint8_t* base, const int64_t* offsets) {
  const auto block = [&](int number) POOL_INLINE_LAMBDA {
    return hn::LoadU(hn::Full128<uint8_t>(), base + offsets[number]);
  };
#if defined(POOL_ISA_AVX512)
  const hn::Full256<uint8_t> half;
  return hn::Combine(FullTag<uint8_t>(), hn::Combine(half, block(3), block(2)),
                     hn::Combine(half, block(1), block(0)));
#elif defined(POOL_ISA_AVX2)
  return hn::Combine(FullTag<uint8_t>(), block(1), block(0));
#else
  return block(0);
#endif
}

POOL_END_VECTOR_CODE
