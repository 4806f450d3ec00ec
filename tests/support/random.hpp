// Seeded choices and data that are the same on every platform.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace pool::test {

// SplitMix64: cheap to seed, and neighbouring seeds give unrelated streams.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  // Both ends are included.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(bits() % static_cast<uint64_t>(high - low + 1));
  }
  double real(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53);
  }
  bool one_in(int64_t chances) { return between(1, chances) == 1; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  // One of the enumerators from the first up to `last`.
  template <class Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(between(0, static_cast<int64_t>(last)));
  }
  template <class Items>
  void shuffle(Items& items) {
    for (int64_t last = std::ssize(items) - 1; last > 0; --last) {
      std::swap(items[last], items[between(0, last)]);
    }
  }

 private:
  uint64_t state_;
};

// Often next to a multiple of some vector's length.
inline int64_t random_length(Random& random, int64_t limit) {
  if (random.one_in(2))
    return random.between(1, std::min(limit, random.pick<int64_t>({8, 40, limit})));
  const int64_t step = random.pick({4, 8, 16, 16, 32, 64});
  const int64_t near =
      step * random.between(1, std::max<int64_t>(1, std::min<int64_t>(4, limit / step)));
  return std::min(limit, near + random.pick({-1, 0, 0, 0, 1}));
}

enum class Flavour {
  ordinary,
  ties,      // few distinct values; both zeros
  negative,  // so that padding taken for zero would win a maximum
  spiked,    // ordinary, with rare special values that must not spoil their neighbours
  special,   // NaN, infinities, both zeros, subnormals and the ends of the range
  losing,    // mostly values that cannot win a maximum
  large,     // near the ends of the range, where sums overflow and f32 loses integers
};

// The finite range of the type that will hold a value.
struct ValueRange {
  double lowest;
  double highest;
  bool is_float;
};

inline double random_integer(Random& random, Flavour flavour, const ValueRange& range) {
  const auto lowest = static_cast<int64_t>(range.lowest);
  const auto highest = static_cast<int64_t>(range.highest);
  const int64_t step = random.between(0, 3);
  switch (flavour) {
    case Flavour::ties: return static_cast<double>(step - (lowest < 0 ? 2 : 0));
    case Flavour::negative: return static_cast<double>(random.between(lowest, lowest / 2 + 50));
    case Flavour::special: return random.pick({range.lowest, range.highest, 0.0, 1.0});
    case Flavour::losing: return range.lowest + (random.one_in(8) ? 1 : 0);
    case Flavour::large: return static_cast<double>(highest - step);
    default: return static_cast<double>(random.between(lowest, highest));
  }
}

// The caller rounds the result to its type.
inline double random_value(Random& random, Flavour flavour, const ValueRange& range) {
  if (!range.is_float) return random_integer(random, flavour, range);
  const double nan = NAN;
  const double infinity = INFINITY;
  if (flavour == Flavour::spiked && random.one_in(60)) flavour = Flavour::special;
  switch (flavour) {
    case Flavour::ties: return random.pick({-1.0, -0.0, 0.0, -0.0, 0.0, 0.5, -2.5});
    case Flavour::negative: return random.real(-9, -0.01);
    case Flavour::special:
      return random.pick({nan, -nan, infinity, -infinity, 0.0, -0.0, range.lowest, range.highest,
                          range.highest / 1024, 0x1p-130, -0x1p-20, 1.0, -3.0, 300.5});
    case Flavour::losing:
      return random.one_in(12) ? -1 : random.pick({nan, -nan, -infinity, range.lowest});
    case Flavour::large: return random.real(-1, 1) * (range.highest / random.pick({1, 64, 4096}));
    default: return random.real(-8, 8);
  }
}

inline Flavour random_flavour(Random& random) {
  return random.one_in(4) ? Flavour::ordinary : random.up_to(Flavour::large);
}

}  // namespace pool::test
