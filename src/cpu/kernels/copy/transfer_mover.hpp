// What the copying and the transposing transfers share: loading, converting and storing a vector.
#pragma once

#include "cpu/kernels/interface/transfer.hpp"
#include "cpu/kernels/simd/elements.hpp"
#include "cpu/kernels/simd/lanes.hpp"

POOL_BEGIN_VECTOR_CODE

// Where the vector for `position` starts so as to end within `length`, if one fits at all.
template <int Lanes>
POOL_INLINE int64_t pulled_back(int64_t position, int64_t length) {
  return length < Lanes ? position : smaller(position, length - Lanes);
}

// Returns `at` and advances it. Left to itself, the compiler keeps the offset of each row of an
// unrolled loop, and runs out of registers.
template <class T>
POOL_INLINE T* next_row(T*& at, int64_t stride) {
  T* const row = at;
  at = reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(at) + stride * sizeof(T));
  asm("" : "+r"(at));
  return row;
}

// As many lanes as fit a vector in both types, up to `Limit`.
template <class From, class To, int Limit = vector_bytes>
inline constexpr int fitting_lanes = std::min<int>(Limit, vector_bytes /
                                                              std::max(sizeof(From), sizeof(To)));

// The smallest usual block of channels.
inline constexpr int small_block = 8;

template <class From, class To, int Lanes>
struct Mover {
  using FromTag = hn::CappedTag<Lane<From>, Lanes>;
  using ToTag = hn::CappedTag<Lane<To>, Lanes>;

  POOL_INLINE explicit Mover(const Transfer& transfer, int64_t destination_rows = 0)
      : source(static_cast<const Lane<From>*>(transfer.source)),
        destination(static_cast<Lane<To>*>(transfer.destination)),
        readable((static_cast<const char*>(transfer.source_end) -
                  static_cast<const char*>(transfer.source)) /
                 int64_t{sizeof(From)}),
        writable(transfer.destination_stride == transfer.width ? destination_rows * transfer.width
                                                               : 0) {}

  POOL_INLINE static hn::Vec<ToTag> convert(hn::Vec<FromTag> vector) {
    if constexpr (std::is_same_v<From, To>) {
      return vector;
    } else {
      const hn::CappedTag<float, Lanes> floats;
      return narrow<To>(floats, widen<From>(floats, vector));
    }
  }

  POOL_INLINE hn::Vec<FromTag> load(int64_t at) const { return hn::LoadU(FromTag(), source + at); }
  POOL_INLINE void store(hn::Vec<ToTag> vector, int64_t at) const {
    hn::StoreU(vector, ToTag(), destination + at);
  }

  // Writing a few channels among many zeros waits on the stores, unless their lines are on the way.
  POOL_INLINE static void prefetch_after(const Lane<To>* to) { prefetch(to, 2048 / sizeof(To)); }

  // Lanes from `count` on are junk.
  POOL_INLINE hn::Vec<FromTag> load_edge(int64_t at, int64_t count) const {
    if (at + Lanes <= readable) [[likely]]
      return load(at);
    return load_first_rarely(FromTag(), source + at, smaller(count, Lanes));
  }
  // Lanes from `count` on may spill into the rows that follow, so those must be stored later.
  POOL_INLINE void store_edge(hn::Vec<ToTag> vector, int64_t at, int64_t count) const {
    if (count >= Lanes || at + Lanes <= writable) [[likely]]
      return store(vector, at);
    store_first(vector, ToTag(), destination + at, count & (Lanes - 1));
  }

  const Lane<From>* source;
  Lane<To>* destination;
  int64_t readable;
  int64_t writable;
};

POOL_END_VECTOR_CODE
