// The shapes of loop that kernels are written with.
#pragma once

#include <utility>

#include "cpu/kernels/simd/simd.hpp"

POOL_BEGIN_VECTOR_CODE

// Arm decodes four instructions in a cycle, and its loads are no part of an operation. So its loops
// must do more in a turn, for which it has the registers.
inline constexpr bool wants_long_turns = isa == Isa::neon;

// Calls body(0) to body(Count - 1), fully unrolled so that arrays of vectors stay in registers.
template <int Count, class Body>
POOL_INLINE void unrolled(const Body& body) {
  [&]<int... Step>(std::integer_sequence<int, Step...>) POOL_INLINE_LAMBDA { (body(Step), ...); }
  (std::make_integer_sequence<int, Count>());
}

// The same with each number as a template argument.
template <int Count, class Body>
POOL_INLINE void unrolled_constants(const Body& body) {
  [&]<int... Step>(std::integer_sequence<int, Step...>) POOL_INLINE_LAMBDA {
    (body.template operator()<Step>(), ...);
  }
  (std::make_integer_sequence<int, Count>());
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
  // The counter is never clamped, or each turn would wait three cycles for the one before.
  for (int64_t next = begin;; next += size) {
    body(smaller(next, last));
    if (next >= last) break;
  }
}

POOL_END_VECTOR_CODE
