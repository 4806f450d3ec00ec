// The vector types of the general pipeline, which works in 32-bit lanes.
#pragma once

#include <algorithm>
#include <cstddef>

#include "cpu/kernels/elements.hpp"

#define POOL_BEGIN_GENERAL_CODE POOL_BEGIN_VECTOR_CODE namespace general {
#define POOL_END_GENERAL_CODE \
  }                           \
  POOL_END_VECTOR_CODE

POOL_BEGIN_GENERAL_CODE

using FloatTag = FullTag<float>;
using IntTag = FullTag<int32_t>;
using DoubleTag = FullTag<double>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Doubles = hn::Vec<DoubleTag>;

inline constexpr FloatTag floats;
inline constexpr IntTag ints;
inline constexpr DoubleTag doubles;
inline constexpr int vector_lanes = lanes_of<FloatTag>;

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

// One lane of a scratch buffer, which holds floats at some stages and integers at others.
using Word = int32_t;

POOL_INLINE Floats splat(float value) { return hn::Set(floats, value); }
POOL_INLINE Floats as_floats(Ints bits) { return hn::BitCast(floats, bits); }

template <class V>
POOL_INLINE Ints as_ints(V vector) {
  return hn::BitCast(ints, vector);
}

POOL_INLINE float* as_floats(Word* words) { return reinterpret_cast<float*>(words); }

// As store_first, for fewer lanes than a vector has, and without a trip through the stack.
template <class D = IntTag>
POOL_INLINE void store_few(hn::Vec<D> vector, Word* to, int64_t count) {
  if constexpr (HWY_MEM_OPS_MIGHT_FAULT == 0) {
    store_first(vector, D(), to, count);
  } else if constexpr (lanes_of<D> > 1) {
    const hn::Half<D> half;
    auto rest = hn::LowerHalf(half, vector);
    if ((count & lanes_of<decltype(half)>) != 0) {
      hn::StoreU(rest, half, to);
      to += lanes_of<decltype(half)>;
      rest = hn::UpperHalf(half, vector);
    }
    store_few<hn::Half<D>>(rest, to, count);
  }
}

// A vector of floats or integers at double precision.
struct DoublePair {
  Doubles lower;
  Doubles upper;
};

template <class V>
POOL_INLINE DoublePair to_doubles(V vector) {
  const hn::Half<hn::DFromV<V>> half;
  return {hn::PromoteTo(doubles, hn::LowerHalf(half, vector)),
          hn::PromoteTo(doubles, hn::UpperHalf(half, vector))};
}

template <class D>
POOL_INLINE hn::Vec<D> from_doubles(D d, Doubles lower, Doubles upper) {
  const hn::Half<D> half;
  return hn::Combine(d, hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
}

POOL_INLINE const std::byte* element_at(const void* base, DataType type, int64_t index) {
  return static_cast<const std::byte*>(base) + index * traits(type).bytes;
}

POOL_INLINE std::byte* element_at(void* base, DataType type, int64_t index) {
  return static_cast<std::byte*>(base) + index * traits(type).bytes;
}

// As visit_type, for the types that fit a lane. Does nothing for the others.
template <class Visitor>
POOL_INLINE void visit_lane_type(DataType type, const Visitor& visitor) {
  visit_type(type, [&]<class T>(T zero) {
    if constexpr (sizeof(T) <= sizeof(Word)) visitor(zero);
  });
}

POOL_END_GENERAL_CODE
