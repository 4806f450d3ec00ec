// A constant of the cost model: cycles, or a factor if its name ends in that word.
#pragma once

#ifdef POOL_FITS_PRICES
#include <vector>
#endif

namespace pool {

#ifdef POOL_FITS_PRICES
// scripts/tune.sh changes these as it runs, and knows each by the line that defines it.
struct Price {
  explicit Price(double value, const char* file = __builtin_FILE(),
                 int line = __builtin_LINE()) noexcept
      : value(value), file(file), line(line) {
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
using Price = double;
#endif

}  // namespace pool
