#include "common/element.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace pool {
namespace {

template <class T>
T read(const void* base, int64_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(base) + index * int64_t{sizeof(T)}, sizeof(T));
  return value;
}

template <class T>
void write(void* base, int64_t index, T value) {
  std::memcpy(static_cast<char*>(base) + index * int64_t{sizeof(T)}, &value, sizeof(T));
}

template <class T>
double to_double(T value) {
  return static_cast<double>(value);
}

double to_double(Bfloat16 value) {
  return std::bit_cast<float>(static_cast<uint32_t>(value) << 16);
}

double to_double(Float16 value) {
  const auto bits = static_cast<int>(value);
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

// The bits of the nearest 16-bit float with the given fraction width.
uint16_t to_short_float(double value, int fraction_bits) {
  const int infinity = 0x7fff >> fraction_bits << fraction_bits;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | infinity | 1 << (fraction_bits - 1);
  if (std::isinf(value)) return sign | infinity;
  const int lowest_exponent = 2 - (1 << (14 - fraction_bits));
  const int exponent = std::max(std::ilogb(value), lowest_exponent);
  const double significand = std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent));
  // The significand's leading one, and any carry from rounding, add to the exponent field.
  const int bits = ((exponent - lowest_exponent) << fraction_bits) + static_cast<int>(significand);
  return sign | std::min(bits, infinity);
}

template <class T>
T from_double(DataType type, double value) {
  if constexpr (std::is_same_v<T, Bfloat16>) {
    return T{to_short_float(value, 7)};
  } else if constexpr (std::is_same_v<T, Float16>) {
    return T{to_short_float(value, 10)};
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value);
  } else {
    if (std::isnan(value)) return type == DataType::s32 ? std::numeric_limits<T>::lowest() : 0;
    return static_cast<T>(
        std::clamp(std::nearbyint(value), traits(type).lowest, traits(type).highest));
  }
}

}  // namespace

double round_to_integer(double value, Ties ties) {
  return ties == Ties::to_even ? std::nearbyint(value) : std::round(value);
}

double load_element(DataType type, const void* base, int64_t index) {
  return visit_type(type, [&]<class T>(T) { return to_double(read<T>(base, index)); });
}

void store_element(DataType type, void* base, int64_t index, double value) {
  visit_type(type, [&]<class T>(T) { write(base, index, from_double<T>(type, value)); });
}

int64_t load_index(DataType type, const void* base, int64_t index) {
  if (type == DataType::u8) return read<uint8_t>(base, index);
  return type == DataType::s32 ? read<int32_t>(base, index) : read<int64_t>(base, index);
}

void store_index(DataType type, void* base, int64_t index, int64_t value) {
  if (type == DataType::u8) {
    write(base, index, static_cast<uint8_t>(value));
  } else if (type == DataType::s32) {
    write(base, index, static_cast<int32_t>(value));
  } else {
    write(base, index, value);
  }
}

}  // namespace pool
