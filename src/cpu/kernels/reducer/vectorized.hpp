// A reducer made ready for one call, on vectors of `Bytes` bytes. Every kernel is written against
// it.
//
// `read` turns elements into a state, which may still hold a NaN that is to be skipped. `take` and
// `take_earlier` fold that into a state that began as `start`. `merge` joins two such states, and
// `write` stores one. An argmax's index must be `settled` first, unless it was only ever taken in
// order from `start`.
#pragma once

#include "cpu/kernels/reducer/reader.hpp"
#include "cpu/kernels/reducer/writer.hpp"

POOL_BEGIN_VECTOR_CODE

// The catalogue's column. Without AVX2 to leave reducers to, AVX-512 takes all of its.
#ifdef POOL_LEAVES_RARE_TO_AVX2
inline constexpr Isa column = isa;
#else
inline constexpr Isa column = isa == Isa::avx512 ? Isa::avx2 : isa;
#endif

// Of a reducer in some role. Rows that come out equal in a role share its code, and the best tier.
template <Reducer R>
inline constexpr Tier tier = [] {
  Tier best = Tier::none;
  for (const catalogue::Row& row : catalogue::rows) {
    for (const Role role : {Role::whole, Role::first, Role::middle, Role::last}) {
      if (row.in(column) > best && in_role(row.reducer, role) == R) best = row.in(column);
    }
  }
  return best;
}();
template <Reducer R>
inline constexpr bool is_fast = tier<R> >= Tier::fast;

template <Reducer R, int Bytes = vector_bytes>
struct Vectorized : Folder<R.work, R.fold, Bytes>, Reader<R, Bytes>, Writer<R, Bytes> {
  using Folds = Folder<R.work, R.fold, Bytes>;
  using Work = typename Folds::Work;
  using Tag = typename Folds::Tag;
  using State = typename Folds::State;
  static constexpr Reducer kind = R;
  // An earlier kernel has pooled outer axes, so indices no longer rise with the taps of this one.
  static constexpr bool has_mixed_indices = R.reading == Reading::states;

  POOL_INLINE explicit Vectorized(const Operands& operands)
      : Reader<R, Bytes>(operands), Writer<R, Bytes>(operands) {
    const Constants& constants = *operands.constants;
    const bool flips = R.writing == Writing::flipped && constants.flips;
    start.value = hn::Set(Tag(), static_cast<Work>(flips ? -constants.start : constants.start));
    if constexpr (R.fold == Fold::add) start.value = hn::Zero(Tag());
    if constexpr (compares_halves(R.fold)) {  // it is given as a key
      start.value = flip_negatives(hn::Sub(start.value, hn::Set(Tag(), constants.key_offset)),
                                   hn::Set(Tag(), INT16_MAX));
    }
    if constexpr (Folds::has_indices) start.index = Folds::indices_of(0);
  }

  POOL_INLINE static State take(const State& state, const State& later) {
    return has_mixed_indices ? Folds::merge(state, later) : Folds::append(state, later);
  }
  POOL_INLINE static State take_earlier(const State& state, const State& earlier) {
    return has_mixed_indices ? Folds::merge(state, earlier) : Folds::prepend(earlier, state);
  }

  // What taking tap 0 into `start` gives.
  POOL_INLINE State first(const State& tap) const {
    if constexpr (R.fold == Fold::argmax)
      return {max_skipping_nan(tap.value, start.value), start.index};
    return take(start, tap);
  }

  // Where nothing beat the start, the index is 0.
  POOL_INLINE State settled(State state) const {
    if constexpr (Folds::has_indices) {
      const auto is_unbeaten = hn::Eq(state.value, start.value);
      state.index =
          hn::IfThenZeroElse(hn::RebindMask(typename Folds::IndexTag(), is_unbeaten), state.index);
    }
    return state;
  }

  // Puts the start into the lanes outside a mask.
  POOL_INLINE State keep_lanes(State state, hn::Mask<Tag> mask) const {
    state.value = R.fold == Fold::add ? hn::IfThenElseZero(mask, state.value)
                                      : hn::IfThenElse(mask, state.value, start.value);
    return state;
  }

  // Merges Count states. Finding the maximum first and then its lowest index takes 5 operations a
  // state, where `merge` takes 7.
  template <int Count>
  POOL_INLINE static State merge_all(const State (&states)[Count]) {
    State best = states[0];
    if constexpr (R.fold == Fold::argmax) {
      unrolled<Count - 1>([&](int number) POOL_INLINE_LAMBDA {
        best.value = hn::Max(states[number + 1].value, best.value);
      });
      best.index = Folds::indices_of(INT32_MAX);
      unrolled<Count>([&](int number) POOL_INLINE_LAMBDA { lower_index(best, states[number]); });
    } else {
      unrolled<Count - 1>(
          [&](int number) POOL_INLINE_LAMBDA { best = Folds::merge(best, states[number + 1]); });
    }
    return best;
  }

  // Takes the other's index where that is lower and the values are equal.
  POOL_INLINE static void lower_index(State& best, const State& other) {
    const auto ties = hn::RebindMask(typename Folds::IndexTag(), hn::Eq(other.value, best.value));
    best.index = min_where(ties, best.index, other.index);
  }

  State start;
};

POOL_END_VECTOR_CODE
