// The extrema of two vectors, by what each does with NaN. `best` is never a NaN that is skipped.
// Either zero may win a tie.
#pragma once

#include "cpu/kernels/simd/simd.hpp"

POOL_BEGIN_VECTOR_CODE

// Arm's instruction turns a signalling NaN into a quiet one instead of skipping it, and raises the
// invalid flag. max_skipping_nan does not, and takes two.
template <class V>
POOL_INLINE V max_skipping_quiet_nan(V value, V best) {
  return hn::Max(value, best);
}

template <class V>
POOL_INLINE V min_skipping_quiet_nan(V value, V best) {
  return hn::Min(value, best);
}

// Gives floats the sign of a zero times their own, in a form that those two skip.
template <class V>
POOL_INLINE V flipped_and_quiet(V value, V zero) {
  const V one = hn::Set(hn::DFromV<V>(), 1);
  return isa == Isa::neon ? hn::Mul(value, hn::Or(zero, one)) : hn::Xor(value, zero);
}

template <class V>
POOL_INLINE V max_keeping_nan(V value, V best) {
#if defined(POOL_ISA_NEON)
  if constexpr (sizeof(hn::TFromV<V>) == 4)
    return V(vmaxq_f32(value.raw, best.raw));
  else
    return V(vmaxq_f64(value.raw, best.raw));
#else
  return hn::IfThenElse(hn::IsNaN(value), value, max_skipping_nan(value, best));
#endif
}

// The same on the bits of f16. Only these three instructions need a CPU with that arithmetic, so
// they are written out, and the code around them is compiled for any.
// NOLINTBEGIN(bugprone-macro-parentheses): a name, and a part of a string
#if defined(POOL_ISA_NEON)
#define POOL_HALF_OPERATION(name, instruction)                      \
  template <class V>                                                \
  POOL_INLINE V name(V value, V best) {                             \
    V result;                                                       \
    asm(".arch_extension fp16\n" instruction " %0.8h, %1.8h, %2.8h" \
        : "=w"(result.raw)                                          \
        : "w"(value.raw), "w"(best.raw));                           \
    return result;                                                  \
  }
#else
#define POOL_HALF_OPERATION(name, instruction) \
  template <class V>                           \
  V name(V value, V best) = delete;
#endif
// NOLINTEND(bugprone-macro-parentheses)
POOL_HALF_OPERATION(half_max_skipping_quiet_nan, "fmaxnm")
POOL_HALF_OPERATION(half_min_skipping_quiet_nan, "fminnm")
POOL_HALF_OPERATION(half_max_keeping_nan, "fmax")
#undef POOL_HALF_OPERATION

POOL_END_VECTOR_CODE
