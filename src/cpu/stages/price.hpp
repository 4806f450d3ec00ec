// A constant of the cost model: cycles, or a factor if its name ends in that word. A second value
// is for Arm.
#pragma once

#ifdef POOL_FITS_PRICES
#include <vector>
#endif

namespace pool {

#ifdef __aarch64__
inline constexpr bool has_arm_prices = true;
#else
inline constexpr bool has_arm_prices = false;
#endif

#ifdef POOL_FITS_PRICES
// scripts/tune.sh changes these as it runs, and knows each by the line that defines it.
struct Price {
  explicit Price(double x86, double arm = 0, const char* file = __builtin_FILE(),
                 int line = __builtin_LINE()) noexcept
      : value(has_arm_prices && arm > 0 ? arm : x86), file(file), line(line) {
    all().push_back(this);
  }
  operator double() const { return value; }

  static std::vector<const Price*>& all() {
    static std::vector<const Price*> prices;
    return prices;
  }

  mutable double value;
  const char* file;
  int line;
};
#else
struct Price {
  constexpr explicit Price(double x86, double arm = 0) noexcept
      : value(has_arm_prices && arm > 0 ? arm : x86) {}
  constexpr operator double() const { return value; }  // NOLINT(google-explicit-constructor)

  double value;
};
#endif

}  // namespace pool
