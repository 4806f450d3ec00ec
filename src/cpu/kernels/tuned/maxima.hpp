// The reductions that take a maximum.
#pragma once

#include "cpu/kernels/tuned/reductions.hpp"

POOL_BEGIN_VECTOR_CODE

// For float, int8_t and uint8_t.
template <class T, int Bytes, bool PropagatesNan = false>
struct Maximum : VectorReduction<Maximum<T, Bytes, PropagatesNan>, T, T, Bytes> {
  using Base = VectorReduction<Maximum, T, T, Bytes>;
  using Vector = typename Base::Vector;
  template <int Other>
  using Resized = Maximum<T, Other, PropagatesNan>;

  POOL_INLINE explicit Maximum(const ReductionSettings& settings)
      : start(hn::Set(typename Base::Tag(), static_cast<T>(settings.start))) {}
  POOL_INLINE static Vector decode(Vector stored) { return stored; }
  POOL_INLINE static Vector encode(Vector state, typename Base::Divisor) { return state; }
  POOL_INLINE static Vector merge(Vector state, Vector value) {
    if constexpr (PropagatesNan) {
      return max_propagating_nan(value, state);
    } else {
      return max_skipping_nan(value, state);
    }
  }

  Vector start;
};

// For bf16 and f16 alike, without widening. Flipping the magnitude of negative numbers makes the
// bits sort as signed integers, with NaNs at both ends; `key_offset` then wraps the NaNs of one end
// round to the other: to the bottom to skip them, to the top to propagate them.
template <int Bytes>
struct HalfMaximum : VectorReduction<HalfMaximum<Bytes>, int16_t, int16_t, Bytes> {
  using Base = VectorReduction<HalfMaximum, int16_t, int16_t, Bytes>;
  using Tag = typename Base::Tag;
  using Vector = typename Base::Vector;
  template <int Other>
  using Resized = HalfMaximum<Other>;

  POOL_INLINE explicit HalfMaximum(const ReductionSettings& settings)
      : offset(hn::Set(Tag(), settings.key_offset)),
        start(decode(hn::Set(Tag(), static_cast<int16_t>(settings.start_bits)))) {}
  POOL_INLINE Vector decode(Vector stored) const { return hn::Add(flip(stored), offset); }
  POOL_INLINE Vector encode(Vector state, typename Base::Divisor) const {
    return flip(hn::Sub(state, offset));
  }
  POOL_INLINE static Vector merge(Vector state, Vector value) { return hn::Max(value, state); }
  POOL_INLINE static Vector flip(Vector bits) {
    return hn::Xor(bits, hn::And(hn::ShiftRight<15>(bits), hn::Set(Tag(), 0x7fff)));
  }

  Vector offset;
  Vector start;
};

// The maximum, skipping NaN, and the tap that first holds it: 0 if nothing beats the start.
template <class T, int Bytes>
struct MaximumWithTap {
  using Element = T;
  using Work = float;
  using Tag = hn::CappedTag<float, Bytes / sizeof(float)>;
  using TapTag = hn::RebindToSigned<Tag>;
  using Vector = hn::Vec<Tag>;
  using Stored = StoredTag<T, Tag>;
  struct State {
    Vector value;
    Vector tap;  // the bits of an int32_t, so that both parts move alike
  };
  struct Divisor {};
  template <int Other>
  using Resized = MaximumWithTap<T, Other>;
  static constexpr int lanes = lanes_of<Tag>;
  static constexpr bool has_taps = true;
  static constexpr bool divides = false;

  POOL_INLINE explicit MaximumWithTap(const ReductionSettings& settings)
      : start{hn::Set(Tag(), settings.start), hn::Zero(Tag())} {}
  POOL_INLINE static Divisor divisor(int64_t /*count*/) { return {}; }
  POOL_INLINE static Vector decode(hn::Vec<Stored> stored) { return widen<T>(Tag(), stored); }
  POOL_INLINE static auto encode(const State& state, Divisor) {
    if constexpr (std::is_same_v<T, Bfloat16>) {  // exact, so there is nothing to round
      return hn::TruncateTo(
          Stored(), hn::ShiftRight<16>(hn::BitCast(hn::RebindToUnsigned<Tag>(), state.value)));
    } else {
      return narrow<T>(Tag(), state.value);
    }
  }
  POOL_INLINE static auto encode_taps(const State& state) {
    return hn::U8FromU32(hn::BitCast(hn::RebindToUnsigned<Tag>(), state.tap));
  }

  POOL_INLINE static State merge(const State& earlier, const State& later) {
    return {max_skipping_nan(later.value, earlier.value),
            hn::IfThenElse(hn::Gt(later.value, earlier.value), later.tap, earlier.tap)};
  }
  POOL_INLINE static State take(const State& state, Vector value, int tap) {
    return merge(state, {value, hn::BitCast(Tag(), broadcast_small(TapTag(), tap))});
  }
  POOL_INLINE static State prepend(const State& state, Vector value, int tap) {
    return {max_skipping_nan(value, state.value),
            hn::IfThenElse(hn::Ge(value, state.value),
                           hn::BitCast(Tag(), broadcast_small(TapTag(), tap)), state.tap)};
  }
  // Counts taps from `first_tap`, and undoes prepend's taking a value that only equals the start.
  POOL_INLINE State renumber(const State& state, int first_tap) const {
    const auto tap =
        hn::Sub(hn::BitCast(TapTag(), state.tap), broadcast_small(TapTag(), first_tap));
    return {state.value,
            hn::IfThenElseZero(hn::Gt(state.value, start.value), hn::BitCast(Tag(), tap))};
  }

  // A later column may hold the maximum in an earlier row, so the lowest tap among equals wins.
  template <int Fixed, class Column>
  POOL_INLINE static State across(int count, const Column& column) {
    const TapTag taps;
    Vector best = column(0).value;
    repeat<Fixed>(count, [&](int k) POOL_INLINE_LAMBDA {
      if (Fixed == 0 || k > 0) best = hn::Max(best, column(k).value);
    });
    auto first = hn::Set(taps, 255);
    auto number = hn::Zero(taps);
    repeat<Fixed>(count, [&](int k) POOL_INLINE_LAMBDA {
      const State state = column(k);
      const auto tap = hn::Add(hn::BitCast(taps, state.tap), number);
      first = min_where(hn::RebindMask(taps, hn::Eq(state.value, best)), first, tap);
      number = hn::Add(number, hn::Set(taps, 1));
    });
    return {best, hn::BitCast(Tag(), first)};
  }

  template <class Function>
  POOL_INLINE static State each_part(const State& first, const State& second,
                                     const Function& function) {
    return {function(first.value, second.value), function(first.tap, second.tap)};
  }

  State start;
};

POOL_END_VECTOR_CODE
