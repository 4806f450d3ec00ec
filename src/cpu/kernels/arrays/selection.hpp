// Modes and medians of small blocks, with a block in each lane. Comparing all pairs needs no
// branch. An absent tap holds the lowest value, so it can win nothing that a present one would not.
#pragma once

#include "cpu/kernels/arrays/vectors.hpp"

namespace pool::POOL_ISA::arrays {

template <class Key>
class Blocks {
 public:
  using Keys = Vector<Key>;
  static constexpr Key lowest = std::numeric_limits<Key>::lowest();
  static constexpr Key highest = std::numeric_limits<Key>::max();

  static void find_modes(const Selecting& given, void* modes) {
    const Selecting all = given;
    for (int64_t at = 0; at < all.count; at += native_lanes<Key>) {
      Keys best = {}, most = {};
      for (int64_t tap = 0; tap < all.taps; ++tap) {
        const Keys key = tap_of(all.keys, tap, at);
        // The first of equal taps counts them all.
        const Keys votes = count(all, tap, at, [&](Keys other) { return other == key; });
        const Keys tied = key < best ? key : best;
        best = votes > most ? key : votes == most ? tied : best;
        most = votes > most ? votes : most;
      }
      put<Key>(modes, at, best);
    }
  }

  // Each is the greatest key that no more than so many others lie below.
  static void find_middles(const Selecting& given, void* lower, void* upper) {
    const Selecting all = given;
    for (int64_t at = 0; at < all.count; at += native_lanes<Key>) {
      const Keys present = count(all, 0, at, [](Keys) { return Keys{} - 1; });
      Keys low = Keys{} + lowest, high = low, top = low;
      for (int64_t tap = 0; tap < all.taps; ++tap) {
        const Keys key = tap_of(all.keys, tap, at);
        const Keys below = count(all, 0, at, [&](Keys other) { return other < key; });
        low = greater(low, below + below < present ? key : low);
        high = greater(high, below + below <= present ? key : high);
        top = greater(top, key);
      }
      put<Key>(lower, at, low);
      put<Key>(upper, at, all.has_nan ? (top == highest ? top : high) : high);
    }
  }

 private:
  [[gnu::always_inline]] static Keys greater(Keys one, Keys other) {
    return one > other ? one : other;
  }

  [[gnu::always_inline]] static Keys tap_of(States planes, int64_t tap, int64_t at) {
    return get<Keys, Key>(planes.first + tap * planes.distance, at);
  }

  // Of the present taps from `first` on.
  template <class Test>
  [[gnu::always_inline]] static Keys count(const Selecting& all, int64_t first, int64_t at,
                                           const Test& holds) {
    Keys total = {};
    for (int64_t tap = first; tap < all.taps; ++tap) {
      const auto matches = __builtin_bit_cast(Keys, holds(tap_of(all.keys, tap, at)));
      total +=
          matches & (all.present.first != nullptr ? tap_of(all.present, tap, at) & 1 : Keys{} + 1);
    }
    return total;
  }
};

}  // namespace pool::POOL_ISA::arrays
