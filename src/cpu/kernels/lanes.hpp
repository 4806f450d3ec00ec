// Operations on lanes that Highway lacks, or that one instruction set does better in its own way.
#pragma once

#include "cpu/kernels/simd.hpp"

POOL_BEGIN_VECTOR_CODE

struct SmallNumbers {
  constexpr SmallNumbers() {
    for (int32_t number = 0; number < count; ++number) values[number] = number;
  }
  static constexpr int count = 512;
  int32_t values[count] = {};
};
inline constexpr SmallNumbers small_numbers;

// Broadcasting from memory takes no vector arithmetic; from a register it takes two operations.
template <class D>
POOL_INLINE hn::Vec<D> broadcast_small(D d, int64_t number) {
  return hn::Set(d, small_numbers.values[number]);
}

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

// mask ? min(least, value) : least, for 32-bit integers that are not negative.
template <class M, class V>
POOL_INLINE V min_where(M mask, V least, V value) {
#if defined(POOL_ISA_AVX2)
  // Cheaper than a blend on Intel.
  const hn::RebindToUnsigned<hn::DFromV<V>> words;
  const V others = hn::Not(hn::VecFromMask(hn::DFromV<V>(), mask));
  return hn::BitCast(hn::DFromV<V>(),
                     hn::Min(hn::BitCast(words, least), hn::BitCast(words, hn::Or(value, others))));
#else
  return hn::IfThenElse(mask, hn::Min(least, value), least);
#endif
}

// mask ? sum + value : sum, where `sum` is not -0.
template <class M, class V>
POOL_INLINE V add_masked(M mask, V sum, V value) {
#if defined(POOL_ISA_AVX512)
  return hn::IfThenElse(mask, hn::Add(sum, value), sum);
#else
  return hn::Add(sum, hn::IfThenElseZero(mask, value));
#endif
}

// Fills a full vector with the first `bytes` bytes at an aligned address: 16, 32 or all.
template <class D>
POOL_INLINE hn::Vec<D> load_repeated(D d, const uint8_t* from, int64_t bytes) {
  if constexpr (vector_bytes == 64) {
    const auto half = hn::Load(hn::Half<D>(), from);
    if (bytes == 32) return hn::Combine(d, half, half);
  }
  return bytes == 16 ? hn::LoadDup128(d, from) : hn::Load(d, from);
}

// The last lane of `previous`, then all of `current` but its last lane. For full vectors.
template <class D>
POOL_INLINE hn::Vec<D> shift_in_one_lane(D d, hn::Vec<D> previous, hn::Vec<D> current) {
  constexpr int lane_bytes = sizeof(hn::TFromD<D>);
#if defined(POOL_ISA_AVX512)
  const hn::Repartition<int32_t, D> words;
  const __m512i low = hn::BitCast(words, previous).raw;
  const __m512i high = hn::BitCast(words, current).raw;
  if constexpr (lane_bytes == 4) {
    return hn::BitCast(d, hn::Vec512<int32_t>{_mm512_alignr_epi32(high, low, 15)});
  }
  const auto blocks_before =
      hn::BitCast(d, hn::Vec512<int32_t>{_mm512_alignr_epi32(high, low, 12)});
#elif defined(POOL_ISA_AVX2)
  const auto blocks_before = hn::ConcatLowerUpper(d, current, previous);
#else
  const auto blocks_before = previous;
#endif
  return hn::CombineShiftRightBytes<16 - lane_bytes>(d, current, blocks_before);
}

// Fills a vector with chosen lanes of two, numbered through the first and then the second. For
// vectors of 16 bytes, and for full ones with lanes of 4 bytes.
template <class D>
class LanePicker {
  static constexpr int lane_bytes = sizeof(hn::TFromD<D>);
  static constexpr bool picks_bytes = lanes_of<D> * lane_bytes == 16;
  using Index = std::conditional_t<picks_bytes, uint8_t, int32_t>;
  using IndexTag = hn::Repartition<Index, D>;

 public:
  // `number_of` maps each lane of the result to the lane that it takes.
  template <class NumberOf>
  POOL_INLINE explicit LanePicker(const NumberOf& number_of) {
    constexpr int parts = picks_bytes ? lane_bytes : 1;
    Index indices[lanes_of<IndexTag>];
    for (int part = 0; part < lanes_of<IndexTag>; ++part) {
      indices[part] = number_of(part / parts) * parts + part % parts;
    }
    indices_ = hn::LoadU(IndexTag(), indices);
  }

  POOL_INLINE hn::Vec<D> operator()(hn::Vec<D> first, hn::Vec<D> second) const {
    const IndexTag tag;
    const auto low = hn::BitCast(tag, first);
    const auto high = hn::BitCast(tag, second);
    using Parts = hn::Vec<IndexTag>;
#if defined(POOL_ISA_NEON)
    return hn::BitCast(D(), Parts(vqtbl2q_u8({low.raw, high.raw}, indices_.raw)));
#else
    if constexpr (picks_bytes) {
      // A byte index with its top bit set picks zero.
      const Parts from_low = hn::TableLookupBytesOr0(low, hn::Add(indices_, hn::Set(tag, 112)));
      const Parts from_high = hn::TableLookupBytesOr0(high, hn::Sub(indices_, hn::Set(tag, 16)));
      return hn::BitCast(D(), hn::Or(from_low, from_high));
    } else {
#if defined(POOL_ISA_AVX512)
      return hn::BitCast(D(), Parts{_mm512_permutex2var_epi32(low.raw, indices_.raw, high.raw)});
#else
      return hn::BitCast(D(),
                         hn::IfThenElse(hn::Gt(indices_, hn::Set(tag, 7)),
                                        Parts{_mm256_permutevar8x32_epi32(high.raw, indices_.raw)},
                                        Parts{_mm256_permutevar8x32_epi32(low.raw, indices_.raw)}));
#endif
    }
#endif
  }

 private:
  hn::Vec<IndexTag> indices_;
};

// Small numbers, one for each lane of D, in the form that is cheapest to compare.
template <class D>
class ByteLanes {
 public:
#if defined(POOL_ISA_AVX512)
  POOL_INLINE explicit ByteLanes(const uint8_t* from) : numbers_(hn::LoadU(Tag(), from)) {}
  POOL_INLINE hn::Mask<D> equal_to(int number) const {
    const auto mask = hn::Eq(numbers_, hn::Set(Tag(), number));
    return {static_cast<decltype(hn::Mask<D>().raw)>(mask.raw)};
  }

 private:
  using Tag = hn::Rebind<uint8_t, D>;
#else
  POOL_INLINE explicit ByteLanes(const uint8_t* from)
      : numbers_(hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<uint8_t, D>(), from))) {}
  POOL_INLINE hn::Mask<D> equal_to(int number) const {
    return hn::RebindMask(D(), hn::Eq(numbers_, broadcast_small(Tag(), number)));
  }

 private:
  using Tag = hn::RebindToSigned<D>;
#endif
  hn::Vec<Tag> numbers_;
};

POOL_END_VECTOR_CODE
