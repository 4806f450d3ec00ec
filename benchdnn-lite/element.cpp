#include "element.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace bench {
namespace {

struct Traits {
  int size = 0;
  double lowest = 0;
  double highest = 0;
  int fraction_bits = 0;  // zero for integers
  int min_exponent = 0;
};

const Traits& traits(Type type) {
  static constexpr Traits table[] = {
      {2, -65504, 65504, 10, -14},       {2, -0x1.fep127, 0x1.fep127, 7, -126},
      {4, -FLT_MAX, FLT_MAX, 23, -126},  {4, INT32_MIN, INT32_MAX},
      {1, INT8_MIN, INT8_MAX},           {1, 0, UINT8_MAX},
      {8, -DBL_MAX, DBL_MAX, 52, -1022}, {/* boolean */},
      {1, -57344, 57344, 2, -14},        {1, -448, 448, 3, -6}};
  return table[static_cast<int>(type) - static_cast<int>(Type::f16)];
}

template <class T>
T read(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void write(T value, std::byte* address) {
  std::memcpy(address, &value, sizeof value);
}

// Scaling by 2^112 moves between the exponent biases of f16 and f32.
double from_f16(uint32_t bits) {
  const uint32_t magnitude = bits & 0x7fff;
  float value = std::bit_cast<float>(magnitude << 13) * 0x1p112F;
  if (magnitude >= 0x7c00) value = magnitude == 0x7c00 ? INFINITY : NAN;
  return bits == magnitude ? value : -value;
}

uint16_t to_f16(float value) {
  return (value < 0 ? 0x8000 : 0) | std::bit_cast<uint32_t>(std::abs(value) * 0x1p-112F) >> 13;
}

// Likewise by 2^120. This type has no infinity.
double from_e4m3(uint32_t bits) {
  const uint32_t magnitude = bits & 0x7f;
  const float value = magnitude == 0x7f ? NAN : std::bit_cast<float>(magnitude << 20) * 0x1p120F;
  return bits == magnitude ? value : -value;
}

uint8_t to_e4m3(float value) {
  return (value < 0 ? 0x80 : 0) | std::bit_cast<uint32_t>(std::abs(value) * 0x1p-120F) >> 20;
}

}  // namespace

bool is_offered(Type type) { return type <= Type::f8_e4m3; }
int element_size(Type type) { return traits(type).size; }
bool is_integer(Type type) { return traits(type).fraction_bits == 0; }
double lowest(Type type) { return traits(type).lowest; }

double round_to(Type type, double value) {
  const Traits& limits = traits(type);
  if (is_integer(type)) return std::clamp(std::nearbyint(value), limits.lowest, limits.highest);
  if (!std::isfinite(value)) return value;
  const int exponent = std::max(std::ilogb(value), limits.min_exponent);
  const double step = std::ldexp(1.0, exponent - limits.fraction_bits);
  const double rounded = std::nearbyint(value / step) * step;
  return std::abs(rounded) > limits.highest ? value * INFINITY : rounded;
}

double load(Type type, const std::byte* address) {
  switch (type) {
    case Type::f16: return from_f16(read<uint16_t>(address));
    case Type::bf16: return std::bit_cast<float>(uint32_t{read<uint16_t>(address)} << 16);
    case Type::f32: return read<float>(address);
    case Type::s32: return read<int32_t>(address);
    case Type::s8: return read<int8_t>(address);
    case Type::u8: return read<uint8_t>(address);
    case Type::f8_e5m2: return from_f16(uint32_t{read<uint8_t>(address)} << 8);
    case Type::f8_e4m3: return from_e4m3(read<uint8_t>(address));
    default: return read<double>(address);
  }
}

void store(Type type, double value, std::byte* address) {
  const auto single = static_cast<float>(value);
  switch (type) {
    case Type::f16: return write(to_f16(single), address);
    case Type::bf16: return write<uint16_t>(std::bit_cast<uint32_t>(single) >> 16, address);
    case Type::f32: return write(single, address);
    case Type::s32: return write(static_cast<int32_t>(value), address);
    case Type::s8: return write(static_cast<int8_t>(value), address);
    case Type::u8: return write(static_cast<uint8_t>(value), address);
    case Type::f8_e5m2: return write<uint8_t>(to_f16(single) >> 8, address);
    case Type::f8_e4m3: return write(to_e4m3(single), address);
    default: return write(value, address);
  }
}

}  // namespace bench
