// The reductions of the tuned forward kernels, each on vectors of `Bytes` bytes.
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

// Sums in f32. Bytes are divided for real, which rounds exactly below `largest_exact_divisor`.
template <class T, int Bytes>
struct Mean : VectorReduction<Mean<T, Bytes>, T, float, Bytes> {
  using Base = VectorReduction<Mean, T, float, Bytes>;
  using Tag = typename Base::Tag;
  using Vector = typename Base::Vector;
  using Divisor = Vector;  // holds weight(count)
  template <int Other>
  using Resized = Mean<T, Other>;
  static constexpr bool divides = true;

  POOL_INLINE explicit Mean(const ReductionSettings& /*settings*/) {}
  // The weight of a product is the product of the weights.
  POOL_INLINE static float weight(int64_t count) {
    return std::is_integral_v<T> ? static_cast<float>(count) : 1 / static_cast<float>(count);
  }
  POOL_INLINE static Divisor divisor(int64_t count) { return hn::Set(Tag(), weight(count)); }
  POOL_INLINE static Vector decode(hn::Vec<typename Base::Stored> stored) {
    return widen<T>(Tag(), stored);
  }
  POOL_INLINE static auto encode(Vector sum, Divisor divisor) {
    if constexpr (std::is_integral_v<T>) {
      return hn::DemoteTo(typename Base::Stored(), hn::NearestInt(hn::Div(sum, divisor)));
    } else {
      return narrow<T>(Tag(), hn::Mul(sum, divisor));
    }
  }
  POOL_INLINE static Vector merge(Vector sum, Vector value) { return hn::Add(sum, value); }

  Vector start = hn::Zero(Tag());
};
inline constexpr int64_t largest_exact_divisor = 65535;

// Sums up to `largest_byte_window` bytes in 16 bits.
template <class T, int Bytes>
struct ByteMean : VectorReduction<ByteMean<T, Bytes>, T, int16_t, Bytes> {
  using Base = VectorReduction<ByteMean, T, int16_t, Bytes>;
  using Tag = typename Base::Tag;
  using Vector = typename Base::Vector;
  struct Divisor {
    Vector count;
    Vector reciprocal;  // in 65536ths, rounded down
  };
  template <int Other>
  using Resized = ByteMean<T, Other>;
  static constexpr bool divides = true;

  POOL_INLINE explicit ByteMean(const ReductionSettings& /*settings*/) {}
  POOL_INLINE static Divisor divisor(int64_t count) {
    const auto reciprocal = static_cast<int16_t>(65535 / static_cast<uint32_t>(count));
    return {hn::Set(Tag(), static_cast<int16_t>(count)), hn::Set(Tag(), reciprocal)};
  }
  POOL_INLINE static Vector decode(hn::Vec<typename Base::Stored> stored) {
    return hn::PromoteTo(Tag(), stored);
  }
  // The estimate falls short of the quotient by less than 1.5, so one step up at most rounds it.
  // Signed sums are first raised by an even amount, which keeps ties going to even.
  POOL_INLINE static auto encode(Vector sum, const Divisor& divisor) {
    const Tag d;
    const hn::RebindToUnsigned<Tag> natural;
    if constexpr (std::is_signed_v<T>) sum = hn::Add(sum, hn::ShiftLeft<7>(divisor.count));
    const Vector estimate = hn::BitCast(
        d, hn::MulHigh(hn::BitCast(natural, sum), hn::BitCast(natural, divisor.reciprocal)));
    const Vector rest = hn::Sub(sum, hn::Mul(estimate, divisor.count));
    const Vector excess = hn::Add(hn::Add(rest, rest), hn::And(estimate, hn::Set(d, 1)));
    Vector mean = hn::Sub(estimate, hn::VecFromMask(d, hn::Gt(excess, divisor.count)));
    if constexpr (std::is_signed_v<T>) mean = hn::Sub(mean, hn::Set(d, 128));
    return hn::DemoteTo(typename Base::Stored(), mean);
  }
  POOL_INLINE static Vector merge(Vector sum, Vector value) { return hn::Add(sum, value); }

  Vector start = hn::Zero(Tag());
};
inline constexpr int64_t largest_byte_window = 128;

template <int Bytes>
struct EvenAndOdd {
  hn::Vec<hn::CappedTag<float, Bytes / sizeof(float)>> even, odd;
};

// Sums the even and the odd lanes of bf16 apart, which widens them without a shuffle.
template <int Bytes>
struct BfloatMean
    : VectorReduction<BfloatMean<Bytes>, Bfloat16, uint16_t, Bytes, EvenAndOdd<Bytes>> {
  using Stored = hn::CappedTag<uint16_t, Bytes / sizeof(uint16_t)>;
  using Floats = hn::Repartition<float, Stored>;
  using Words = hn::Repartition<uint32_t, Stored>;
  using Sums = EvenAndOdd<Bytes>;
  using Divisor = hn::Vec<Floats>;
  template <int Other>
  using Resized = BfloatMean<Other>;
  static constexpr bool divides = true;

  POOL_INLINE explicit BfloatMean(const ReductionSettings& /*settings*/) {}
  POOL_INLINE static Divisor divisor(int64_t count) {
    return Mean<Bfloat16, Bytes>::divisor(count);
  }
  POOL_INLINE static Sums decode(hn::Vec<Stored> stored) {
    const auto pairs = hn::BitCast(Words(), stored);
    return {hn::BitCast(Floats(), hn::ShiftLeft<16>(pairs)),
            hn::BitCast(Floats(), hn::And(pairs, hn::Set(Words(), 0xffff0000)))};
  }
  // A NaN here has the payload of a bf16 or none, so rounding cannot carry out of it.
  POOL_INLINE static hn::Vec<Stored> encode(const Sums& sums, Divisor divisor) {
    const auto rounded = [&](auto sum) POOL_INLINE_LAMBDA {
      const auto bits = hn::BitCast(Words(), hn::Mul(sum, divisor));
      const auto is_odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(Words(), 1));
      return hn::Add(hn::Add(bits, hn::Set(Words(), 0x7fff)), is_odd);
    };
    return hn::BitCast(Stored(), hn::OrAnd(hn::ShiftRight<16>(rounded(sums.even)),
                                           rounded(sums.odd), hn::Set(Words(), 0xffff0000)));
  }
  POOL_INLINE static Sums merge(const Sums& sums, const Sums& values) {
    return {hn::Add(sums.even, values.even), hn::Add(sums.odd, values.odd)};
  }

  Sums start = {hn::Zero(Floats()), hn::Zero(Floats())};
};

// The fastest mean where lanes never move, and where they are also folded onto one another.
template <class T, int Bytes>
using FoldedMean = std::conditional_t<sizeof(T) == 1, ByteMean<T, Bytes>, Mean<T, Bytes>>;
template <class T, int Bytes>
using LaneMean =
    std::conditional_t<std::is_same_v<T, Bfloat16>, BfloatMean<Bytes>, FoldedMean<T, Bytes>>;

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
