// The compiler's own vectors, at the width of the flags that this is compiled with.
#pragma once

#include <cstring>
#include <limits>
#include <type_traits>

#include "cpu/kernels/interface/array_passes.hpp"

namespace pool::POOL_ISA::arrays {

#if defined(POOL_ISA_AVX512)
inline constexpr int native_bytes = 64;
#elif defined(POOL_ISA_AVX2)
inline constexpr int native_bytes = 32;
#else
inline constexpr int native_bytes = 16;
#endif

template <class T, int Lanes>
struct VectorOf {
  using Type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
};
template <class T>
struct VectorOf<T, 1> {
  using Type = T;
};

template <class T>
inline constexpr int native_lanes = native_bytes / sizeof(T);
template <class T, int Lanes = native_lanes<T>>
using Vector = typename VectorOf<T, Lanes>::Type;

// A T or a vector, that many of T from the base.
template <class V, class T = V>
[[gnu::always_inline]] inline V get(const void* base, int64_t at) {
  V value;
  __builtin_memcpy(&value, static_cast<const std::byte*>(base) + at * int64_t{sizeof(T)},
                   sizeof(V));
  return value;
}

template <class T, class V>
[[gnu::always_inline]] inline void put(void* base, int64_t at, V value) {
  __builtin_memcpy(static_cast<std::byte*>(base) + at * int64_t{sizeof(T)}, &value, sizeof(V));
}

}  // namespace pool::POOL_ISA::arrays
