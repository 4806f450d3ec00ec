// How much of a vector a load or a store may touch. This is the only place that reads past what it
// needs, or writes junk for a later store to overwrite.
#pragma once

#include <cassert>

#include "cpu/kernels/simd/lanes.hpp"

POOL_BEGIN_VECTOR_CODE

// Every lane.
struct Whole {};

// No more than `count` elements, which may be more than a vector has. Other lanes are unspecified.
struct AtMost {
  int64_t count;
};

// The same where a loop often has less than a vector. Storing that takes more code, and less time.
struct OftenAtMost : AtMost {};

// Only the offsets in a range, wherever the vector starts. Other lanes are unspecified.
struct Within {
  int64_t begin;
  int64_t end;
};

// For `needed` elements at an offset, where all offsets below `limit` may be touched as well.
POOL_INLINE AtMost up_to(int64_t limit, int64_t at, int64_t needed) {
  assert(needed > 0);
  return {larger(limit - at, needed)};
}

POOL_INLINE Within as_range(Whole /*amount*/, int64_t at) { return {at, INT64_MAX}; }
POOL_INLINE Within as_range(AtMost amount, int64_t at) { return {at, at + amount.count}; }
POOL_INLINE Within as_range(Within amount, int64_t /*at*/) { return amount; }

// What is left after some lanes.
POOL_INLINE Whole after(Whole amount, int /*lanes*/) { return amount; }
template <class Amount>
POOL_INLINE Amount after(Amount amount, int lanes) {
  amount.count = larger(amount.count - lanes, 0);
  return amount;
}

template <class D>
POOL_INLINE hn::Vec<D> load(D d, const void* base, int64_t at, Whole /*amount*/) {
  return hn::LoadU(d, static_cast<const hn::TFromD<D>*>(base) + at);
}

template <class D>
POOL_INLINE hn::Vec<D> load(D d, const void* base, int64_t at, AtMost amount) {
  assert(amount.count >= 0);
  const auto* from = static_cast<const hn::TFromD<D>*>(base) + at;
  if (amount.count >= lanes_of<D>) [[likely]]
    return hn::LoadU(d, from);
  return load_first_rarely(d, from, amount.count);
}

template <class D>
POOL_INLINE hn::Vec<D> load(D d, const void* base, int64_t at, Within amount) {
  const auto* from = static_cast<const hn::TFromD<D>*>(base);
  if (at >= amount.begin && at + lanes_of<D> <= amount.end) [[likely]]
    return hn::LoadU(d, from + at);
  if constexpr (isa == Isa::avx512)
    return hn::MaskedLoad(
        lanes_between(d, amount.begin - at, smaller(amount.end, at + lanes_of<D>) - at), d,
        from + at);
  hn::TFromD<D> buffer[lanes_of<D>] = {};
  const int64_t first = larger(at, amount.begin);
  const int64_t count = smaller(at + lanes_of<D>, amount.end) - first;
  if (count > 0) copy_rarely(buffer + (first - at), from + first, count * sizeof(*from));
  return hn::LoadU(d, buffer);
}

template <class V>
POOL_INLINE void store(V vector, void* base, int64_t at, Whole /*amount*/) {
  hn::StoreU(vector, hn::DFromV<V>(), static_cast<hn::TFromV<V>*>(base) + at);
}

template <class V>
POOL_INLINE void store(V vector, void* base, int64_t at, AtMost amount) {
  assert(amount.count >= 0);
  if (amount.count >= lanes_of<hn::DFromV<V>>) [[likely]]
    return store(vector, base, at, Whole());
  store_first_rarely(vector, hn::DFromV<V>(), static_cast<hn::TFromV<V>*>(base) + at, amount.count);
}

template <class V>
POOL_INLINE void store(V vector, void* base, int64_t at, OftenAtMost amount) {
  assert(amount.count >= 0);
  if (amount.count >= lanes_of<hn::DFromV<V>>) return store(vector, base, at, Whole());
  store_few(vector, hn::DFromV<V>(), static_cast<hn::TFromV<V>*>(base) + at, amount.count);
}

POOL_END_VECTOR_CODE
