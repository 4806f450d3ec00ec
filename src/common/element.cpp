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
  if constexpr (std::is_enum_v<T>) {
    using Format = ShortFloat<T>;
    const int size = static_cast<int>(value) & (Format::sign - 1);
    const int exponent = std::max(size >> Format::fraction, 1);
    const auto step =
        std::bit_cast<double>(int64_t{1023 + exponent - Format::bias - Format::fraction} << 52);
    double magnitude = (size - ((exponent - 1) << Format::fraction)) * step;
    if (size >= Format::overflow)
      magnitude = Format::has_infinity && size == Format::overflow ? INFINITY : NAN;
    return size == static_cast<int>(value) ? magnitude : -magnitude;
  } else {
    return static_cast<double>(value);
  }
}

// The bits of the nearest short float.
template <class T>
int to_short_float(double value) {
  using Format = ShortFloat<T>;
  const int sign = std::signbit(value) ? Format::sign : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? Format::nan : Format::overflow);
  const int lowest_exponent = 1 - Format::bias;
  const int exponent = std::max(std::ilogb(value), lowest_exponent);
  const double significand =
      std::nearbyint(std::ldexp(std::abs(value), Format::fraction - exponent));
  // The significand's leading one, and any carry from rounding, add to the exponent field.
  const int bits =
      ((exponent - lowest_exponent) << Format::fraction) + static_cast<int>(significand);
  return sign | std::min(bits, Format::overflow);
}

template <class T>
T from_double(DataType type, double value) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(to_short_float<T>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value);
  } else {
    if (std::isnan(value)) return type == DataType::s32 ? std::numeric_limits<T>::lowest() : 0;
    if (value > traits(type).highest) return std::numeric_limits<T>::max();
    return static_cast<T>(std::max(std::nearbyint(value), traits(type).lowest));
  }
}

template <class Natural>
Natural rounded_quotient(Natural dividend, Natural divisor, Ties ties) {
  const Natural quotient = dividend / divisor;
  const Natural rest = dividend % divisor;
  const bool is_tie_up = ties == Ties::away_from_zero || quotient % 2 != 0;
  return quotient + (rest > divisor - rest || (rest == divisor - rest && is_tie_up) ? 1 : 0);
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

Integer load_integer(DataType type, const void* base, int64_t index) {
  return visit_type(type, [&]<class T>(T) { return static_cast<Integer>(read<T>(base, index)); });
}

void store_integer(DataType type, void* base, int64_t index, Integer value) {
  visit_type(type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      write(base, index,
            static_cast<T>(std::clamp<Integer>(value, Limits::lowest(), Limits::max())));
    }
  });
}

Integer exact_quotient(Integer dividend, double divisor, Ties ties) {
  if (divisor == 1) return dividend;
  const auto size = static_cast<__uint128_t>(dividend < 0 ? -dividend : dividend);
  const double whole = std::min(std::abs(divisor), 0x1p120);
  // Dividing in 128 bits takes ten times as long.
  const auto quotient =
      static_cast<Integer>(size >> 64 == 0 && whole < 0x1p63
                               ? rounded_quotient<uint64_t>(size, static_cast<int64_t>(whole), ties)
                               : rounded_quotient(size, static_cast<__uint128_t>(whole), ties));
  return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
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
