// Splits the columns of a row by their remainder.
#pragma once

#include "cpu/kernels/reducer/vectorized.hpp"

POOL_BEGIN_VECTOR_CODE

template <class VectorReducer, class State>
POOL_INLINE State evens(const State& low, const State& high) {
  return VectorReducer::shuffled(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
    return hn::ConcatEven(hn::DFromV<decltype(first)>(), second, first);
  });
}

template <class VectorReducer, class State>
POOL_INLINE State odds(const State& low, const State& high) {
  return VectorReducer::shuffled(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
    return hn::ConcatOdd(hn::DFromV<decltype(first)>(), second, first);
  });
}

template <class State, class Vector>
POOL_INLINE void split_in_three(State* parts, Vector State::*member) {
  const hn::DFromV<Vector> d;
  constexpr int lanes = lanes_of<hn::DFromV<Vector>>;
  alignas(vector_bytes) hn::TFromV<Vector> all[3 * lanes];
  unrolled<3>([&](int part)
                  POOL_INLINE_LAMBDA { hn::Store(parts[part].*member, d, all + part * lanes); });
  hn::LoadInterleaved3(d, all, parts[0].*member, parts[1].*member, parts[2].*member);
}

// Vectors that follow one another become the columns of each phase.
template <class VectorReducer, class State, int Stride>
POOL_INLINE void split_into_phases(State (&parts)[Stride]) {
  const auto split = [&](int first, int second) POOL_INLINE_LAMBDA {
    const State odd = odds<VectorReducer>(parts[first], parts[second]);
    parts[first] = evens<VectorReducer>(parts[first], parts[second]);
    parts[second] = odd;
  };
  if constexpr (Stride == 2) {
    split(0, 1);
  } else if constexpr (Stride == 3) {
    split_in_three(parts, &State::value);
    if constexpr (VectorReducer::has_indices) split_in_three(parts, &State::index);
  } else if constexpr (Stride == 4) {
    split(0, 1), split(2, 3), split(0, 2), split(1, 3);
  }
}

POOL_END_VECTOR_CODE
