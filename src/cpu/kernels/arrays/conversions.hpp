// The conversions that every element of a usual job goes through.
#pragma once

#include <utility>

#include "cpu/kernels/arrays/vectors.hpp"

namespace pool::POOL_ISA::arrays {

// The same way as simd/short_floats.hpp.
template <class T>
[[gnu::always_inline]] inline float widen(T stored) {
  using Format = ShortFloat<T>;
  constexpr int shift = 23 - Format::fraction;
  constexpr uint32_t rebias = (127 - Format::bias) << 23, least_normal = rebias + (1 << 23);
  const auto bits = static_cast<uint32_t>(stored);
  if constexpr (std::is_same_v<T, Bfloat16>) return __builtin_bit_cast(float, bits << 16);
  const uint32_t size = bits & (Format::sign - 1);
  const uint32_t normal = (size << shift) + rebias;
  const float subnormal =
      __builtin_bit_cast(float, normal + (1 << 23)) - __builtin_bit_cast(float, least_normal);
  const uint32_t wide =
      size >> Format::fraction == 0 ? __builtin_bit_cast(uint32_t, subnormal) : normal;
  return __builtin_bit_cast(float, wide | (size >= Format::overflow ? 0x7f800000 : 0) |
                                       (bits ^ size) << (32 - 8 * sizeof(T)));
}

template <class To, class From>
[[gnu::always_inline]] inline To converted(From value) {
  if constexpr (std::is_enum_v<From>) {
    return widen(value);
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    constexpr From low = std::numeric_limits<To>::lowest(), high = std::numeric_limits<To>::max();
    const From bounded = value > low ? (value < high ? value : high) : value <= low ? low : 0;
    // Adding this rounds to an integer, and leaves its two's complement in the low bits.
    constexpr From rounder = sizeof(From) == 4 ? 0x1.8p23 : 0x1.8p52;
    using Bits = std::conditional_t<sizeof(From) == 4, uint32_t, uint64_t>;
    return static_cast<To>(__builtin_bit_cast(Bits, bounded + rounder));
  } else {
    return static_cast<To>(value);
  }
}

template <class To, class From>
void convert(const void* __restrict from, void* __restrict to, int64_t count) {
  for (int64_t at = 0; at < count; ++at) put<To>(to, at, converted<To>(get<From>(from, at)));
}

template <class To, class From>
constexpr Conversion conversion() {
  constexpr bool to_double = std::is_same_v<To, double>;
  constexpr bool to_float = std::is_same_v<To, float> && !std::is_enum_v<From> && sizeof(From) > 1;
  constexpr bool rounds =
      std::is_floating_point_v<From> && std::is_integral_v<To> && sizeof(To) < sizeof(From);
  constexpr bool widens = std::is_integral_v<From> && std::is_integral_v<To> &&
                          std::is_signed_v<To> && sizeof(To) > sizeof(From);
  if constexpr (!std::is_same_v<To, From> && (to_double || to_float || rounds || widens))
    return convert<To, From>;
  else
    return nullptr;
}

// In the order of DataType.
template <class... T>
constexpr void list_conversions_among(ArrayPasses& passes) {
  int from = 0;
  const auto list_from = [&]<class From>(From) {
    int to = 0;
    ((passes.conversions[from][to++] = conversion<T, From>()), ...);
    ++from;
  };
  (list_from(T{}), ...);
}

constexpr void list_conversions(ArrayPasses& passes) {
  list_conversions_among<double, float, Bfloat16, Float16, int64_t, int32_t, int16_t, int8_t,
                         uint8_t, uint16_t, uint32_t, uint64_t, Float8E5M2, Float8E4M3>(passes);
}

}  // namespace pool::POOL_ISA::arrays
