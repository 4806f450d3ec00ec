// The middle of a reducer: its state, and how two states become one.
#pragma once

#include <limits>

#include "cpu/kernels/interface/catalogue.hpp"
#include "cpu/kernels/simd/elements.hpp"
#include "cpu/kernels/simd/extrema.hpp"
#include "cpu/kernels/simd/lanes.hpp"

POOL_BEGIN_VECTOR_CODE

template <DataType Type>
constexpr auto zero_of() {
  using enum DataType;
  if constexpr (Type == f64) return double{};
  if constexpr (Type == f32) return float{};
  if constexpr (Type == bf16) return Bfloat16{};
  if constexpr (Type == f16) return Float16{};
  if constexpr (Type == s64) return int64_t{};
  if constexpr (Type == u16) return uint16_t{};
  if constexpr (Type == s32) return int32_t{};
  if constexpr (Type == s16) return int16_t{};
  if constexpr (Type == s8) return int8_t{};
  if constexpr (Type == u8) return uint8_t{};
}

template <DataType Type>
using TypeOf = decltype(zero_of<Type>());

template <DataType WorkType, Fold Kind, int Bytes>
struct Folder {
  using Work = TypeOf<WorkType>;
  using Tag = hn::CappedTag<Work, Bytes / sizeof(Work)>;
  using Vector = hn::Vec<Tag>;
  // Indices are as wide as values, so that one mask serves both. Doubles hold them exactly.
  using Index = std::conditional_t<sizeof(Work) == 4, int32_t, Work>;
  using IndexTag = hn::Rebind<Index, Tag>;
  using Indices = hn::Vec<IndexTag>;
  static constexpr int lanes = lanes_of<Tag>;
  static constexpr bool has_indices = keeps_indices(Kind);

  struct Value {
    Vector value;
  };
  struct Argmax {
    Vector value;
    Indices index;
  };
  using State = std::conditional_t<has_indices, Argmax, Value>;

  POOL_INLINE static Indices indices_of(int64_t index) {
    return hn::Set(IndexTag(), static_cast<Index>(static_cast<int32_t>(index)));
  }

  // For states whose taps lie in any order. Neither holds a NaN that is to be skipped.
  POOL_INLINE static State merge(const State& first, const State& second) {
    if constexpr (has_indices) {
      const auto is_lower = hn::RebindMask(Tag(), hn::Lt(second.index, first.index));
      auto wins = hn::Or(hn::Gt(second.value, first.value),
                         hn::And(hn::Eq(second.value, first.value), is_lower));
      if constexpr (Kind == Fold::argmax) {
        return {hn::Max(second.value, first.value), choose(wins, second.index, first.index)};
      } else {
        const auto keeps_nan = hn::And(hn::IsNaN(first.value), is_lower);
        wins = hn::Or(wins, hn::AndNot(keeps_nan, hn::IsNaN(second.value)));
        return {hn::IfThenElse(hn::IsNaN(second.value), second.value, greater(second, first)),
                choose(wins, second.index, first.index)};
      }
    } else {
      return append(first, second);
    }
  }

  // For what was just read, whose taps all come after the state's.
  POOL_INLINE static State append(const State& state, const State& later) {
    if constexpr (Kind == Fold::add) {
      return {hn::Add(state.value, later.value)};
    } else if constexpr (Kind == Fold::min) {
      return {min_skipping_quiet_nan(later.value, state.value)};
    } else if constexpr (Kind == Fold::max) {
      return {max_skipping_quiet_nan(later.value, state.value)};
    } else if constexpr (Kind == Fold::max_or_nan) {
      return {max_keeping_nan(later.value, state.value)};
    } else if constexpr (Kind == Fold::half_min) {
      return {half_min_skipping_quiet_nan(later.value, state.value)};
    } else if constexpr (Kind == Fold::half_max) {
      return {half_max_skipping_quiet_nan(later.value, state.value)};
    } else if constexpr (Kind == Fold::half_max_or_nan) {
      return {half_max_keeping_nan(later.value, state.value)};
    } else if constexpr (Kind == Fold::argmax) {
      // The maximum is named again afterwards, so that it may overwrite what the comparison read.
      const Vector index =
          if_greater(later.value, state.value, greater(later, state),
                     hn::BitCast(Tag(), later.index), hn::BitCast(Tag(), state.index));
      return {greater(later, state), hn::BitCast(IndexTag(), index)};
    } else {
      const auto wins = hn::Or(hn::Gt(later.value, state.value), hn::IsNaN(later.value));
      return {hn::IfThenElse(wins, later.value, state.value),
              choose(wins, later.index, state.index)};
    }
  }

  // The same for taps that come before. It may take a tap that only equals the start.
  POOL_INLINE static State prepend(const State& earlier, const State& state) {
    if constexpr (Kind == Fold::argmax && std::is_integral_v<Work>) {
      return append(earlier, state);
    } else if constexpr (Kind == Fold::argmax) {
      return {greater(earlier, state),
              choose(hn::Ge(earlier.value, state.value), earlier.index, state.index)};
    } else {
      return has_indices ? merge(state, earlier) : append(state, earlier);
    }
  }

  POOL_INLINE static State reindexed(State state, int64_t change) {
    if constexpr (has_indices) state.index = hn::Add(state.index, indices_of(change));
    return state;
  }

  // Applies a function that moves lanes to the values of two states, and to their indices.
  template <class Function>
  POOL_INLINE static State shuffled(const State& first, const State& second,
                                    const Function& function) {
    if constexpr (has_indices) {
      return {function(first.value, second.value), function(first.index, second.index)};
    } else {
      return {function(first.value, second.value)};
    }
  }

  // The lanes of `low` from number `Lanes` on, then those of `high`.
  template <int Lanes>
  POOL_INLINE static State shifted(const State& low, const State& high) {
    return shuffled(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
      return shift_across<Lanes * sizeof(Work)>(first, second);
    });
  }

  // Each lane is merged with all that are a multiple of `Distance` away.
  template <int Distance = 1>
  POOL_INLINE static State merge_lanes(const State& state) {
    if constexpr (Distance >= lanes) {
      return state;
    } else {
      return merge_lanes<2 * Distance>(merge(state, shifted<Distance>(state, state)));
    }
  }

  POOL_INLINE static Indices choose(hn::Mask<Tag> mask, Indices yes, Indices no) {
    return hn::BitCast(IndexTag(),
                       hn::IfThenElse(mask, hn::BitCast(Tag(), yes), hn::BitCast(Tag(), no)));
  }

 private:
  POOL_INLINE static Vector greater(const State& other, const State& kept) {
    return max_skipping_nan(other.value, kept.value);
  }
};

// Makes the bits of bf16 or f16 sort as signed integers, and undoes that.
template <class V>
POOL_INLINE V flip_negatives(V bits, V mask) {
  return hn::Xor(bits, hn::And(hn::ShiftRight<15>(bits), mask));
}

POOL_END_VECTOR_CODE
