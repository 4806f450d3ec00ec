// Highway, set up for the one instruction set that this file is being compiled for, and the
// operations it lacks. Vector sources put all their code between POOL_BEGIN_VECTOR_CODE and
// POOL_END_VECTOR_CODE, which is namespace pool::<isa>.
#pragma once

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#define POOL_BEGIN_VECTOR_CODE \
  HWY_BEFORE_NAMESPACE();      \
  namespace pool::POOL_ISA {
#define POOL_END_VECTOR_CODE \
  }                          \
  HWY_AFTER_NAMESPACE();

#define POOL_INLINE [[gnu::always_inline]] inline
#define POOL_INLINE_LAMBDA __attribute__((always_inline))

#if defined(POOL_ISA_AVX512)
static_assert(HWY_STATIC_TARGET <= HWY_AVX3);
#elif defined(POOL_ISA_AVX2)
static_assert(HWY_STATIC_TARGET <= HWY_AVX2);
#endif

POOL_BEGIN_VECTOR_CODE

namespace hn = hwy::HWY_NAMESPACE;

#if defined(POOL_ISA_AVX512)
inline constexpr int vector_bytes = 64;
#elif defined(POOL_ISA_AVX2)
inline constexpr int vector_bytes = 32;
#else
inline constexpr int vector_bytes = 16;
#endif

template <class T>
using FullTag = hn::CappedTag<T, vector_bytes / sizeof(T)>;

template <class D>
inline constexpr int lanes_of = static_cast<int>(hn::MaxLanes(D()));

// Copies fewer than 2 * Piece bytes without a call, which would spill every live vector.
template <size_t Piece>
POOL_INLINE void copy_short(void* to, const void* from, size_t bytes) {
  if (bytes >= Piece) {
    std::memcpy(to, from, Piece);
    std::memcpy(static_cast<char*>(to) + bytes - Piece,
                static_cast<const char*>(from) + bytes - Piece, Piece);
  } else if constexpr (Piece > 1) {
    copy_short<Piece / 2>(to, from, bytes);
  }
}

// Static, so that the compiler knows which registers survive the call.
[[gnu::noinline, maybe_unused]] static void copy_rarely(void* to, const void* from, size_t bytes) {
  copy_short<vector_bytes>(to, from, bytes);
}

// These two touch only the first `count` elements, 0 to all lanes. Other lanes load as zero.
template <class D>
POOL_INLINE hn::Vec<D> load_first(D d, const hn::TFromD<D>* from, int64_t count) {
#if defined(POOL_ISA_AVX512)
  return hn::MaskedLoad(hn::FirstN(d, count), d, from);
#else
  hn::TFromD<D> buffer[lanes_of<D>] = {};
  copy_short<sizeof(buffer)>(buffer, from, count * sizeof(*from));
  return hn::LoadU(d, buffer);
#endif
}

template <class D>
POOL_INLINE void store_first(hn::Vec<D> vector, D d, hn::TFromD<D>* to, int64_t count) {
#if defined(POOL_ISA_AVX512)
  hn::BlendedStore(vector, hn::FirstN(d, count), d, to);
#else
  hn::TFromD<D> buffer[lanes_of<D>];
  hn::StoreU(vector, d, buffer);
  copy_short<sizeof(buffer)>(to, buffer, count * sizeof(*to));
#endif
}

// For partial vectors that a loop meets rarely. Without masks, a call keeps the loop's code small.
template <class D>
POOL_INLINE hn::Vec<D> load_first_rarely(D d, const hn::TFromD<D>* from, int64_t count) {
#if defined(POOL_ISA_AVX512)
  return load_first(d, from, count);
#else
  hn::TFromD<D> buffer[lanes_of<D>] = {};
  copy_rarely(buffer, from, count * sizeof(*from));
  return hn::LoadU(d, buffer);
#endif
}

template <class D>
POOL_INLINE void store_first_rarely(hn::Vec<D> vector, D d, hn::TFromD<D>* to, int64_t count) {
#if defined(POOL_ISA_AVX512)
  store_first(vector, d, to, count);
#else
  hn::TFromD<D> buffer[lanes_of<D>];
  hn::StoreU(vector, d, buffer);
  copy_rarely(to, buffer, count * sizeof(*to));
#endif
}

// value > best ? value : best, where `best` is not NaN; either zero if they tie.
template <class V>
POOL_INLINE V max_skipping_nan(V value, V best) {
#if defined(POOL_ISA_NEON)
  // Arm's maximum turns a signalling NaN into a quiet one instead of skipping it.
  if constexpr (hwy::IsFloat<hn::TFromV<V>>())
    return hn::IfThenElse(hn::Gt(value, best), value, best);
#endif
  return hn::Max(value, best);
}

// The greater of the two, or a NaN if either is one.
template <class V>
POOL_INLINE V max_propagating_nan(V value, V best) {
#if defined(POOL_ISA_NEON)
  return V(vmaxq_f32(value.raw, best.raw));
#else
  return hn::IfThenElse(hn::IsNaN(value), value, hn::Max(value, best));
#endif
}

// mask ? min(least, value) : least, for 32-bit integers that are not negative.
template <class M, class V>
POOL_INLINE V min_where(M mask, V least, V value) {
#if defined(POOL_ISA_AVX2)
  // Avoids a blend, which competes with float comparisons for the same ports.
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

// Calls body(0) to body(Count - 1), fully unrolled so that arrays of vectors stay in registers.
template <int Count, class Body>
POOL_INLINE void unrolled(const Body& body) {
#pragma GCC unroll 16
  for (int step = 0; step < Count; ++step) body(step);
}

// Unrolled if the count is Fixed; a loop to `count` if Fixed is 0.
template <int Fixed, class Body>
POOL_INLINE void repeat(int count, const Body& body) {
  if constexpr (Fixed > 0) {
    unrolled<Fixed>(body);
  } else {
    for (int step = 0; step < count; ++step) body(step);
  }
}

// Covers [begin, end), which is at least `size` long, with pieces of that size. The last piece
// overlaps the one before instead of falling short.
template <class Body>
POOL_INLINE void cover(int64_t begin, int64_t end, int64_t size, const Body& body) {
  const int64_t last = end - size;
  for (int64_t start = begin;; start = std::min(start + size, last)) {
    body(start);
    if (start == last) break;
  }
}

POOL_END_VECTOR_CODE
