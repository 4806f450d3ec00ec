// The vector types that the epilogue works in.
#pragma once

#include <algorithm>
#include <cstddef>

#include "cpu/kernels/simd/elements.hpp"

POOL_BEGIN_VECTOR_CODE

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

POOL_INLINE Floats splat(float value) { return hn::Set(floats, value); }
POOL_INLINE Floats as_floats(Ints bits) { return hn::BitCast(floats, bits); }

template <class V>
POOL_INLINE Ints as_ints(V vector) {
  return hn::BitCast(ints, vector);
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

POOL_END_VECTOR_CODE
