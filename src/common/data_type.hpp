// The element types and their fixed properties.
#pragma once

#include <cfloat>
#include <cstdint>

namespace pool {

enum class DataType : uint8_t {
  f64,
  f32,
  bf16,
  f16,
  s64,
  s32,
  s16,
  s8,
  u8,
  u16,
  u32,
  u64,
  f8_e5m2,
  f8_e4m3,  // has no infinities: what is too large becomes NaN
};

// Bit patterns of the short floats; element.hpp converts them.
enum class Bfloat16 : uint16_t {};
enum class Float16 : uint16_t {};
enum class Float8E5M2 : uint8_t {};
enum class Float8E4M3 : uint8_t {};

// A short float has a sign, then an exponent, then this many bits of fraction.
template <class T>
inline constexpr int fraction_bits = 0;
template <>
inline constexpr int fraction_bits<Bfloat16> = 7;
template <>
inline constexpr int fraction_bits<Float16> = 10;
template <>
inline constexpr int fraction_bits<Float8E5M2> = 2;
template <>
inline constexpr int fraction_bits<Float8E4M3> = 3;

template <class T>
struct ShortFloat {
  static constexpr int fraction = fraction_bits<T>;
  static constexpr int sign = 1 << (8 * sizeof(T) - 1);
  static constexpr int bias = (sign >> fraction) / 2 - 1;
  static constexpr bool has_infinity = fraction != fraction_bits<Float8E4M3>;
  // The bits that follow the largest number, and those of a quiet NaN.
  static constexpr int overflow = sign - (has_infinity ? 1 << fraction : 1);
  static constexpr int nan = overflow | 1 << (fraction - 1);
};

struct DataTypeTraits {
  const char* name;
  int bytes;
  bool is_float;
  double lowest;   // finite
  double highest;  // rounded down, for integers of 64 bits
};

[[gnu::always_inline]] constexpr DataTypeTraits traits(DataType type) {
  switch (type) {
    case DataType::f64: return {"f64", 8, true, -DBL_MAX, DBL_MAX};
    case DataType::f32: return {"f32", 4, true, -FLT_MAX, FLT_MAX};
    case DataType::bf16: return {"bf16", 2, true, -0x1.fep127, 0x1.fep127};
    case DataType::f16: return {"f16", 2, true, -65504, 65504};
    case DataType::f8_e5m2: return {"f8_e5m2", 1, true, -57344, 57344};
    case DataType::f8_e4m3: return {"f8_e4m3", 1, true, -448, 448};
    case DataType::s64: return {"s64", 8, false, -0x1p63, 0x1.fffffffffffffp62};
    case DataType::u64: return {"u64", 8, false, 0, 0x1.fffffffffffffp63};
    case DataType::s32: return {"s32", 4, false, INT32_MIN, INT32_MAX};
    case DataType::u32: return {"u32", 4, false, 0, UINT32_MAX};
    case DataType::s16: return {"s16", 2, false, INT16_MIN, INT16_MAX};
    case DataType::u16: return {"u16", 2, false, 0, UINT16_MAX};
    case DataType::s8: return {"s8", 1, false, INT8_MIN, INT8_MAX};
    case DataType::u8: break;
  }
  return {"u8", 1, false, 0, UINT8_MAX};
}

// Integers that an f64 cannot hold.
[[gnu::always_inline]] constexpr bool is_long_integer(DataType type) {
  return type == DataType::s64 || type == DataType::u64;
}

// Types that go by way of f64, where the others go by way of f32.
[[gnu::always_inline]] constexpr bool is_wide(DataType type) {
  return type == DataType::f64 || type == DataType::u32 || is_long_integer(type);
}

// Calls `visitor` with a zero of the C++ type that stores `type`.
template <class Visitor>
[[gnu::always_inline]] inline auto visit_type(DataType type, Visitor&& visitor) {
  switch (type) {
    case DataType::f64: return visitor(double{});
    case DataType::f32: return visitor(float{});
    case DataType::bf16: return visitor(Bfloat16{});
    case DataType::f16: return visitor(Float16{});
    case DataType::f8_e5m2: return visitor(Float8E5M2{});
    case DataType::f8_e4m3: return visitor(Float8E4M3{});
    case DataType::s64: return visitor(int64_t{});
    case DataType::u64: return visitor(uint64_t{});
    case DataType::s32: return visitor(int32_t{});
    case DataType::u32: return visitor(uint32_t{});
    case DataType::s16: return visitor(int16_t{});
    case DataType::u16: return visitor(uint16_t{});
    case DataType::s8: return visitor(int8_t{});
    case DataType::u8: break;
  }
  return visitor(uint8_t{});
}

}  // namespace pool
