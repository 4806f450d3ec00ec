// What the reductions of the tuned forward kernels share. Each works on vectors of `Bytes` bytes.
//
// A reduction turns stored elements into a working Vector (decode), folds those into a State in
// row-major order (take), and turns the State back into stored elements (encode).
#pragma once

#include "cpu/kernels/elements.hpp"
#include "cpu/kernels/lanes.hpp"
#include "cpu/kernels/tuned/loops.hpp"

POOL_BEGIN_VECTOR_CODE

// What a plan settles for any reduction.
struct ReductionSettings {
  float start = 0;          // of a maximum that works on floats
  uint16_t start_bits = 0;  // of one that works on 16-bit floats as they are stored
  int16_t key_offset = 0;   // see HalfMaximum
};

// Shared by the reductions whose order does not matter, and whose State is a decoded vector.
template <class Self, class T, class WorkType, int Bytes,
          class Decoded = hn::Vec<hn::CappedTag<WorkType, Bytes / sizeof(WorkType)>>>
struct VectorReduction {
  using Element = T;
  using Work = WorkType;
  using Tag = hn::CappedTag<Work, Bytes / sizeof(Work)>;
  using Vector = Decoded;
  using Stored = StoredTag<T, Tag>;
  using State = Vector;
  struct Divisor {};
  static constexpr int lanes = lanes_of<Tag>;
  static constexpr bool has_taps = false;
  static constexpr bool divides = false;

  POOL_INLINE static Divisor divisor(int64_t /*count*/) { return {}; }
  POOL_INLINE static State take(State state, Vector value, int /*tap*/) {
    return Self::merge(state, value);
  }
  // As take, for a value that comes before all those taken so far.
  POOL_INLINE static State prepend(State state, Vector value, int /*tap*/) {
    return Self::merge(state, value);
  }
  POOL_INLINE static State renumber(State state, int /*first_tap*/) { return state; }

  // Merges the states of a window's columns, which column(k) gives.
  template <int Fixed, class Column>
  POOL_INLINE static State across(int count, const Column& column) {
    State state = column(0);
    if constexpr (Fixed > 0) {
      unrolled<Fixed - 1>([&](int k)
                              POOL_INLINE_LAMBDA { state = Self::merge(state, column(k + 1)); });
      return state;
    } else {
      if (count == 1) return state;
      State other = column(1);  // two chains hide the latency
      int k = 2;
      for (; k + 1 < count; k += 2) {
        state = Self::merge(state, column(k));
        other = Self::merge(other, column(k + 1));
      }
      return Self::merge(k < count ? Self::merge(state, column(k)) : state, other);
    }
  }

  // Applies a function of vectors to each part of two states.
  template <class Function>
  POOL_INLINE static State each_part(State first, State second, const Function& function) {
    return function(first, second);
  }
};

template <class Reduction>
POOL_INLINE auto load(const Reduction& reduction, const typename Reduction::Element* from) {
  using Bits = Lane<typename Reduction::Element>;
  return reduction.decode(
      hn::LoadU(typename Reduction::Stored(), reinterpret_cast<const Bits*>(from)));
}

// Reads only `count` elements, which may lie beyond 0 and all lanes. Other lanes are unspecified.
template <class Reduction>
POOL_INLINE auto load(const Reduction& reduction, const typename Reduction::Element* from,
                      int64_t count) {
  using Bits = Lane<typename Reduction::Element>;
  return reduction.decode(load_first_rarely(typename Reduction::Stored(),
                                            reinterpret_cast<const Bits*>(from),
                                            std::clamp<int64_t>(count, 0, Reduction::lanes)));
}

// Puts the start back into the lanes outside a mask.
template <class Reduction, class State, class Mask>
POOL_INLINE State keep_lanes(const Reduction& reduction, const State& state, Mask mask) {
  return Reduction::each_part(state, reduction.start,
                              [&](auto part, auto start)
                                  POOL_INLINE_LAMBDA { return hn::IfThenElse(mask, part, start); });
}

// Where results go: the destination, and the workspace if the reduction has taps.
template <class Reduction>
struct Results {
  using State = typename Reduction::State;
  using Divisor = typename Reduction::Divisor;
  using Stored = typename Reduction::Stored;
  using TapBytes = hn::Rebind<uint8_t, Stored>;

  POOL_INLINE void store(const State& state, const Divisor& divisor, int64_t at) const {
    hn::StoreU(reduction.encode(state, divisor), Stored(), values + at);
    if constexpr (Reduction::has_taps)
      hn::StoreU(Reduction::encode_taps(state), TapBytes(), taps + at);
  }

  // Stores four results that follow one another.
  POOL_INLINE void store(const State (&states)[4], const Divisor& divisor, int64_t at) const {
    if constexpr (Reduction::has_taps && Reduction::lanes * 4 == vector_bytes) {
      hn::Vec<FullTag<uint32_t>> numbers[4];
      unrolled<4>([&](int unit) POOL_INLINE_LAMBDA {
        hn::StoreU(reduction.encode(states[unit], divisor), Stored(),
                   values + at + unit * Reduction::lanes);
        numbers[unit] = hn::BitCast(FullTag<uint32_t>(), states[unit].tap);
      });
      hn::StoreU(pack_bytes(numbers), FullTag<uint8_t>(), taps + at);
    } else {
      unrolled<4>([&](int unit) POOL_INLINE_LAMBDA {
        store(states[unit], divisor, at + unit * Reduction::lanes);
      });
    }
  }

  // Stores the whole vector if that ends by `limit`; lanes past the caller's own are then junk that
  // it must overwrite later. Otherwise it stores up to the limit.
  POOL_INLINE void store(const State& state, const Divisor& divisor, int64_t at,
                         int64_t limit) const {
    if (at + Reduction::lanes <= limit) [[likely]]
      return store(state, divisor, at);
    store_first_rarely(reduction.encode(state, divisor), Stored(), values + at, limit - at);
    if constexpr (Reduction::has_taps) {
      store_first_rarely(Reduction::encode_taps(state), TapBytes(), taps + at, limit - at);
    }
  }

  Reduction reduction;
  Lane<typename Reduction::Element>* values;
  uint8_t* taps;
};

POOL_END_VECTOR_CODE
