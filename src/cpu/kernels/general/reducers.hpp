// The arithmetic of each Method on vectors of a stored type T. A reducer turns each tap into a
// term, adds the terms to a State, and finishes that into the bits of a result. Adding the
// `neutral` term changes nothing, and `fold` merges a state's lanes into the first.
#pragma once

#include "cpu/kernels/general/math.hpp"
#include "cpu/kernels/general/reduce.hpp"

POOL_BEGIN_GENERAL_CODE

template <class T>
using Stored = hn::Vec<StoredTag<T, FloatTag>>;

template <class T>
POOL_INLINE Ints widen_integers(Stored<T> stored) {
  if constexpr (std::is_same_v<T, int32_t>) {
    return stored;
  } else {
    return hn::PromoteTo(ints, stored);
  }
}

template <class T, bool PropagatesNan, bool Indexed>
struct Extremum {
  using Element = T;
  using Tag = std::conditional_t<std::is_same_v<T, int32_t>, IntTag, FloatTag>;
  using Term = hn::Vec<Tag>;
  static constexpr bool is_indexed = Indexed;
  struct State {
    Term best;
    Ints index;
  };

  Term flip;
  Term neutral;

  POOL_INLINE explicit Extremum(const Reducing& reducing)
      : flip(hn::BitCast(Tag(), hn::Set(ints, reducing.flip))),
        neutral(hn::BitCast(Tag(), hn::Set(ints, reducing.threshold))) {}

  POOL_INLINE State start() const { return {neutral, hn::Zero(ints)}; }

  POOL_INLINE Term term(Stored<T> stored) const {
    if constexpr (std::is_same_v<T, int32_t>) {
      return hn::Xor(stored, flip);
    } else {
      return hn::Xor(widen<T>(floats, stored), flip);
    }
  }

  POOL_INLINE void add(State& state, Term value, Ints index) const {
    auto wins = hn::Gt(value, state.best);
    if constexpr (PropagatesNan) {
      wins = hn::Or(wins, hn::Not(hn::Eq(value, value)));
      state.best = hn::IfThenElse(wins, value, state.best);
    } else {
      state.best = max_skipping_nan(value, state.best);
    }
    if constexpr (Indexed)
      state.index = hn::IfThenElse(hn::RebindMask(ints, wins), index, state.index);
  }

  POOL_INLINE void fold(State& state) const {
    if constexpr (PropagatesNan) {
      if (!hn::AllTrue(floats, hn::Eq(state.best, state.best))) {
        state.best = splat(not_a_number);
        return;
      }
    }
    state.best = hn::MaxOfLanes(Tag(), state.best);
  }

  POOL_INLINE Ints finish(const State& state, Totals /*totals*/) const {
    return as_ints(hn::Xor(state.best, flip));
  }
};

// The part shared by reducers whose state is one sum.
template <class T, class Tag>
struct Summing {
  using Element = T;
  using Term = hn::Vec<Tag>;
  using State = Term;
  static constexpr bool is_indexed = false;

  Term neutral;
  int32_t zero_point;  // a copy, which stores cannot alias
  const Reducing& reducing;

  explicit Summing(const Reducing& settings)
      : neutral(hn::Zero(Tag())), zero_point(settings.zero_point), reducing(settings) {}

  POOL_INLINE State start() const { return neutral; }
  POOL_INLINE void add(State& sum, Term value, Ints /*index*/) const { sum = hn::Add(sum, value); }
  POOL_INLINE void fold(State& sum) const { sum = hn::SumOfLanes(Tag(), sum); }

  POOL_INLINE Floats centered(Stored<T> stored) const {
    const Floats value = widen<T>(floats, stored);
    return std::is_integral_v<T> ? hn::Sub(value, splat(zero_point)) : value;
  }
};

POOL_INLINE Floats quotient(Floats sum, Totals totals) {
  return hn::Div(sum, splat(static_cast<float>(totals.divisor)));
}

template <class T>
struct FloatSum : Summing<T, FloatTag> {
  using Summing<T, FloatTag>::Summing;
  POOL_INLINE Floats term(Stored<T> stored) const { return widen<T>(floats, stored); }
  POOL_INLINE Ints finish(Floats sum, Totals totals) const {
    return as_ints(quotient(sum, totals));
  }
};

template <class T>
struct SmallIntegerSum : Summing<T, IntTag> {
  using Summing<T, IntTag>::Summing;
  POOL_INLINE Ints term(Stored<T> stored) const { return widen_integers<T>(stored); }
  POOL_INLINE Ints finish(Ints sum, Totals totals) const {
    const Ints offset = hn::Set(ints, totals.count * this->zero_point);
    return as_ints(quotient(hn::ConvertTo(floats, hn::Sub(sum, offset)), totals));
  }
};

template <class T>
struct SquareSum : Summing<T, FloatTag> {
  using Summing<T, FloatTag>::Summing;
  POOL_INLINE Floats term(Stored<T> stored) const {
    const Floats value = this->centered(stored);
    return hn::Mul(value, value);
  }
  POOL_INLINE Ints finish(Floats sum, Totals totals) const {
    return as_ints(hn::Sqrt(quotient(sum, totals)));
  }
};

template <class T>
struct PowerSum : Summing<T, FloatTag> {
  using Summing<T, FloatTag>::Summing;
  POOL_INLINE Floats term(Stored<T> stored) const {
    const Floats magnitude = hn::Abs(this->centered(stored));
    return this->reducing.power == 1 ? magnitude : pow(magnitude, this->reducing.power);
  }
  POOL_INLINE Ints finish(Floats sum, Totals /*totals*/) const {
    return as_ints(this->reducing.power == 1 ? sum : pow(sum, 1 / this->reducing.power));
  }
};

// Below 2^52, the quotient of doubles lies on the same side of every tie as the true one.
POOL_INLINE Ints finish_exactly(const Reducing& reducing, DoublePair sum, Totals totals) {
  const Doubles offset = hn::Set(doubles, static_cast<double>(totals.count) * reducing.zero_point);
  const Doubles divisor = hn::Set(doubles, totals.divisor);
  return rescaled(reducing.rescale, hn::Div(hn::Sub(sum.lower, offset), divisor),
                  hn::Div(hn::Sub(sum.upper, offset), divisor));
}

template <class T>
struct ExactSum : SmallIntegerSum<T> {
  using SmallIntegerSum<T>::SmallIntegerSum;
  POOL_INLINE Ints finish(Ints sum, Totals totals) const {
    return finish_exactly(this->reducing, to_doubles(sum), totals);
  }
};

// The sum of the upper halves recovers what the plain sum loses by wrapping around.
template <>
struct ExactSum<int32_t> : SmallIntegerSum<int32_t> {
  using SmallIntegerSum<int32_t>::SmallIntegerSum;
  struct State {
    Ints wrapped;
    Ints upper_halves;
  };

  POOL_INLINE State start() const { return {neutral, neutral}; }
  POOL_INLINE void add(State& state, Ints value, Ints /*index*/) const {
    state = {hn::Add(state.wrapped, value), hn::Add(state.upper_halves, hn::ShiftRight<16>(value))};
  }
  POOL_INLINE void fold(State& state) const {
    state = {hn::SumOfLanes(ints, state.wrapped), hn::SumOfLanes(ints, state.upper_halves)};
  }
  // Whether every true sum is within 2^23, where floats give the same result sooner.
  POOL_INLINE static bool is_small(const State& state) {
    const Ints high = hn::ShiftRight<15>(hn::Add(state.upper_halves, hn::Set(ints, 1 << 14)));
    const Ints low = hn::ShiftRight<24>(hn::Add(state.wrapped, hn::Set(ints, 1 << 23)));
    return hn::AllTrue(ints, hn::Eq(hn::Or(high, low), hn::Zero(ints)));
  }
  POOL_INLINE Ints finish(const State& state, Totals totals) const {
    if (reducing.only_rounds && is_small(state)) [[likely]] {
      const Floats mean = quotient(hn::ConvertTo(floats, state.wrapped), totals);
      return reducing.rescale.gives_integers() ? hn::NearestInt(mean) : as_ints(mean);
    }
    return finish_large(reducing, state.wrapped, state.upper_halves, totals);
  }
  [[gnu::noinline]] static Ints finish_large(const Reducing& reducing, Ints wrapped,
                                             Ints upper_halves, Totals totals) {
    const DoublePair high = to_doubles(upper_halves);
    const DoublePair low = to_doubles(hn::Sub(wrapped, hn::ShiftLeft<16>(upper_halves)));
    const Doubles weight = hn::Set(doubles, 0x1p16);
    return finish_exactly(
        reducing,
        {hn::MulAdd(high.lower, weight, low.lower), hn::MulAdd(high.upper, weight, low.upper)},
        totals);
  }
};

template <class T>
struct LongSum : SmallIntegerSum<T> {
  using SmallIntegerSum<T>::SmallIntegerSum;
  using State = DoublePair;

  POOL_INLINE State start() const { return {hn::Zero(doubles), hn::Zero(doubles)}; }
  POOL_INLINE void add(State& sum, Ints value, Ints /*index*/) const {
    const DoublePair pair = to_doubles(value);
    sum = {hn::Add(sum.lower, pair.lower), hn::Add(sum.upper, pair.upper)};
  }
  POOL_INLINE void fold(State& sum) const {
    sum.lower = hn::SumOfLanes(doubles, hn::Add(sum.lower, sum.upper));
  }
  POOL_INLINE Ints finish(const State& sum, Totals totals) const {
    return finish_exactly(this->reducing, sum, totals);
  }
};

POOL_END_GENERAL_CODE
