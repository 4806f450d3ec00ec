// How two states become one, and the passes that do so along an axis.
#pragma once

#include "cpu/kernels/arrays/vectors.hpp"

namespace pool::POOL_ISA::arrays {

template <class T>
struct Maximum {
  using Number = T;
  static constexpr int planes = 1;
  template <class V>
  [[gnu::always_inline]] static void fold(V* state, const V* other) {
    *state = *other > *state ? *other : *state;
  }
};

template <class T>
struct Sum {
  using Number = T;
  static constexpr int planes = 1;
  template <class V>
  [[gnu::always_inline]] static void fold(V* state, const V* other) {
    *state += *other;
  }
};

// The other's sums move to this one's pivot, unless this one is empty.
struct Moments {
  using Number = double;
  static constexpr int planes = moment_planes;
  template <class V>
  [[gnu::always_inline]] static void fold(V* state, const V* other) {
    state[pivot_plane] = state[count_plane] > 0 ? state[pivot_plane] : other[pivot_plane];
    const V shift = other[pivot_plane] - state[pivot_plane];
    const V distances = other[distance_plane] + other[count_plane] * shift;
    state[square_plane] += other[square_plane] + shift * (other[distance_plane] + distances);
    state[distance_plane] += distances;
    state[count_plane] += other[count_plane];
  }
};

template <class Fold, int Lanes>
struct State {
  using Number = typename Fold::Number;

  [[gnu::always_inline]] void load(States from, int64_t at) {
#pragma GCC unroll 4
    for (int plane = 0; plane < Fold::planes; ++plane)
      numbers[plane] = get<Vector<Number, Lanes>, Number>(from.first + plane * from.distance, at);
  }
  [[gnu::always_inline]] void store(States to, int64_t at) const {
#pragma GCC unroll 4
    for (int plane = 0; plane < Fold::planes; ++plane)
      put<Number>(to.first + plane * to.distance, at, numbers[plane]);
  }
  [[gnu::always_inline]] void take(const State& other) { Fold::fold(numbers, other.numbers); }
  [[gnu::always_inline]] void take(States from, int64_t at) {
    State other;
    other.load(from, at);
    take(other);
  }

  Vector<Number, Lanes> numbers[Fold::planes];
};

template <class Fold, int Count>
[[gnu::always_inline]] inline void combine_vectors(States to, int64_t place, int64_t row,
                                                   int64_t at, const TapRun& first,
                                                   const TapRun& second) {
  constexpr int lanes = native_lanes<typename Fold::Number>;
  State<Fold, lanes> states[Count];
  const auto take = [&](const TapRun& run, int64_t tap) __attribute__((always_inline)) {
    for (int64_t from = row * run.pitch + at + tap * run.step; tap < run.count;
         ++tap, from += run.step) {
#pragma GCC unroll 4
      for (int unit = 0; unit < Count; ++unit) states[unit].take(run.from, from + unit * lanes);
    }
  };
#pragma GCC unroll 4
  for (int unit = 0; unit < Count; ++unit)
    states[unit].load(first.from, row * first.pitch + at + unit * lanes);
  take(first, 1);
  take(second, 0);
#pragma GCC unroll 4
  for (int unit = 0; unit < Count; ++unit) states[unit].store(to, place + unit * lanes);
}

template <class Fold>
void combine(States to, int64_t rows, int64_t length, const TapRun& first_run,
             const TapRun& second_run) {
  constexpr int lanes = native_lanes<typename Fold::Number>;
  constexpr int together = Fold::planes == 1 ? 4 : native_bytes == 64 ? 2 : 1;
  const TapRun first = first_run, second = second_run;  // copies, which no store can change
  for (int64_t row = 0; row < rows; ++row) {
    int64_t at = 0;
    for (; at + (together - 1) * lanes < length; at += together * lanes)
      combine_vectors<Fold, together>(to, row * length + at, row, at, first, second);
    for (; at < length; at += lanes)
      combine_vectors<Fold, 1>(to, row * length + at, row, at, first, second);
  }
}

template <class Fold>
void halve(States to, States from, int64_t count) {
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (int64_t at = 0; at < count; ++at) {
    State<Fold, 1> state;
    state.load(from, 2 * at);
    state.take(from, 2 * at + 1);
    state.store(to, at);
  }
}

// A window is a suffix of one block of taps, and a prefix of the next.
template <class Fold>
void slide(States to, int64_t rows, int64_t outputs, const TapRun& given) {
  constexpr int64_t most_lanes = native_lanes<typename Fold::Number>;
  constexpr int lanes = most_lanes < slide_lanes ? most_lanes : slide_lanes;
  const auto [from, taps, step, pitch] = given;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t first = 0; first < outputs; first += taps) {
      const int64_t count = taps < outputs - first ? taps : outputs - first;
      for (int64_t lane = 0; lane < step; lane += lanes) {
        const int64_t block = row * pitch + first * step + lane;
        const int64_t results = (row * outputs + first) * step + lane;
        State<Fold, lanes> suffix, prefix;
        suffix.load(from, block + (taps - 1) * step);
        for (int64_t tap = taps - 1;; suffix.take(from, block + --tap * step)) {
          if (tap < count) suffix.store(to, results + tap * step);
          if (tap == 0) break;
        }
        for (int64_t tap = 1; tap < count; ++tap) {
          const int64_t last = block + (taps + tap - 1) * step;
          tap == 1 ? prefix.load(from, last) : prefix.take(from, last);
          suffix.load(to, results + tap * step);
          suffix.take(prefix);
          suffix.store(to, results + tap * step);
        }
      }
    }
  }
}

template <class Fold>
constexpr FoldPasses passes_of() {
  using Number = typename Fold::Number;
  return {sizeof(Number), Fold::planes, native_lanes<Number>,
          combine<Fold>,  halve<Fold>,  slide<Fold>};
}

}  // namespace pool::POOL_ISA::arrays
