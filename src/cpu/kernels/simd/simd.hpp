// Highway, set up for the one instruction set that this file is being compiled for, and the
// operations it lacks. Vector sources put all their code between POOL_BEGIN_VECTOR_CODE and
// POOL_END_VECTOR_CODE, which is namespace pool::<isa>.
#pragma once

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "cpu/base/isa.hpp"

#define POOL_BEGIN_VECTOR_CODE \
  HWY_BEFORE_NAMESPACE();      \
  namespace pool::POOL_ISA {
#define POOL_END_VECTOR_CODE \
  }                          \
  HWY_AFTER_NAMESPACE();

#ifdef POOL_INSTRUMENTED
#define POOL_INLINE inline
#define POOL_INLINE_LAMBDA
#else
#define POOL_INLINE [[gnu::always_inline]] inline
#define POOL_INLINE_LAMBDA __attribute__((always_inline))
#endif

#if defined(POOL_ISA_AVX512)
static_assert(HWY_STATIC_TARGET <= HWY_AVX3);
#elif defined(POOL_ISA_AVX2)
static_assert(HWY_STATIC_TARGET <= HWY_AVX2);
#elif defined(POOL_ISA_SSE42)
static_assert(HWY_STATIC_TARGET <= HWY_SSE4);
#endif

POOL_BEGIN_VECTOR_CODE

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr Isa isa = Isa::POOL_ISA;

inline constexpr int vector_bytes = vector_bytes_of(isa);

template <class T>
using FullTag = hn::CappedTag<T, vector_bytes / sizeof(T)>;

template <class D>
inline constexpr int lanes_of = static_cast<int>(hn::MaxLanes(D()));

// The standard ones take references, which makes GCC keep their arguments in memory.
POOL_INLINE constexpr int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
POOL_INLINE constexpr int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
POOL_INLINE constexpr int64_t clamped(int64_t value, int64_t low, int64_t high) {
  return smaller(larger(value, low), high);
}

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

// As store_first, for fewer lanes than a vector has, and without a trip through the stack.
template <class D>
POOL_INLINE void store_few(hn::Vec<D> vector, D d, hn::TFromD<D>* to, int64_t count) {
#if defined(POOL_ISA_AVX512)
  store_first(vector, d, to, count);
#else
  static_cast<void>(d);
  if constexpr (lanes_of < D >> 1) {
    const hn::Half<D> half;
    auto rest = hn::LowerHalf(half, vector);
    if ((count & lanes_of<D> / 2) != 0) {
      // As bytes, since Highway stores a single float through a pointer that must be aligned.
      const hn::Repartition<uint8_t, decltype(half)> bytes;
      hn::StoreU(hn::BitCast(bytes, rest), bytes, reinterpret_cast<uint8_t*>(to));
      to += lanes_of<D> / 2;
      rest = hn::UpperHalf(half, vector);
    }
    store_few(rest, half, to, count);
  }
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

POOL_END_VECTOR_CODE
