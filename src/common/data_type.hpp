// The element types and their fixed properties.
#pragma once

#include <cfloat>
#include <cstdint>

namespace pool {

// s64 holds indices only.
enum class DataType : uint8_t { f64, f32, bf16, f16, s64, s32, s16, s8, u8 };

// Bit patterns of the 16-bit floats; element.hpp converts them.
enum class Bfloat16 : uint16_t {};
enum class Float16 : uint16_t {};

struct DataTypeTraits {
  const char* name;
  int bytes;
  bool is_float;
  double lowest;  // finite
  double highest;
};

[[gnu::always_inline]] constexpr DataTypeTraits traits(DataType type) {
  switch (type) {
    case DataType::f64: return {"f64", 8, true, -DBL_MAX, DBL_MAX};
    case DataType::f32: return {"f32", 4, true, -FLT_MAX, FLT_MAX};
    case DataType::bf16: return {"bf16", 2, true, -0x1.fep127, 0x1.fep127};
    case DataType::f16: return {"f16", 2, true, -65504, 65504};
    case DataType::s64: return {"s64", 8, false, -0x1p63, 0x1.fffffffffffffp62};
    case DataType::s32: return {"s32", 4, false, INT32_MIN, INT32_MAX};
    case DataType::s16: return {"s16", 2, false, INT16_MIN, INT16_MAX};
    case DataType::s8: return {"s8", 1, false, INT8_MIN, INT8_MAX};
    case DataType::u8: break;
  }
  return {"u8", 1, false, 0, UINT8_MAX};
}

// Calls `visitor` with a zero of the C++ type that stores `type`.
template <class Visitor>
[[gnu::always_inline]] inline auto visit_type(DataType type, Visitor&& visitor) {
  switch (type) {
    case DataType::f64: return visitor(double{});
    case DataType::f32: return visitor(float{});
    case DataType::bf16: return visitor(Bfloat16{});
    case DataType::f16: return visitor(Float16{});
    case DataType::s64: return visitor(int64_t{});
    case DataType::s32: return visitor(int32_t{});
    case DataType::s16: return visitor(int16_t{});
    case DataType::s8: return visitor(int8_t{});
    case DataType::u8: break;
  }
  return visitor(uint8_t{});
}

}  // namespace pool
