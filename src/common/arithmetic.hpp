// Integer arithmetic on sizes.
#pragma once

#include <cstdint>

#include "common/error.hpp"

namespace pool {

// No size, byte offset or padded axis may exceed this, so that sums of two never overflow.
inline constexpr int64_t max_extent = (int64_t{1} << 62) - 1;

// The checked forms refuse a result whose magnitude exceeds max_extent, naming `what`.
inline int64_t checked_add(int64_t a, int64_t b, const char* what) {
  int64_t sum = 0;
  POOL_REQUIRE(!__builtin_add_overflow(a, b, &sum) && sum <= max_extent && sum >= -max_extent,
               "%s is too large: the limit is 2^62 - 1", what);
  return sum;
}

inline int64_t checked_multiply(int64_t a, int64_t b, const char* what) {
  int64_t product = 0;
  POOL_REQUIRE(
      !__builtin_mul_overflow(a, b, &product) && product <= max_extent && product >= -max_extent,
      "%s is too large: the limit is 2^62 - 1", what);
  return product;
}

// For factors that are not negative.
[[gnu::always_inline]] inline int64_t saturating_multiply(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

// For a dividend that is not negative and a positive divisor.
[[gnu::always_inline]] constexpr int64_t divide_up(int64_t dividend, int64_t divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

[[gnu::always_inline]] constexpr int64_t round_up(int64_t value, int64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

// Where a part begins, of a few that are as even as they can be.
[[gnu::always_inline]] constexpr int64_t even_cut(int64_t size, int64_t part, int64_t parts) {
  return size / parts * part + size % parts * part / parts;
}

}  // namespace pool
