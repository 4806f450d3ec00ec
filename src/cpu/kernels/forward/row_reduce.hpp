// Reading along a row of single-channel pixels, where each lane is another tap.
#pragma once

#include "cpu/kernels/loops/chains.hpp"
#include "cpu/kernels/reducer/vectorized.hpp"

POOL_BEGIN_VECTOR_CODE

// `index` is that of the first lane.
template <class VectorReducer, class Amount>
POOL_INLINE auto read_along(const VectorReducer& reducer, int64_t at, int64_t index,
                            Amount amount) {
  auto state = reducer.read(at, index, amount);
  if constexpr (VectorReducer::has_indices) {
    state.index = hn::Add(state.index, hn::Iota(typename VectorReducer::IndexTag(), 0));
  }
  return state;
}

// Takes `count` contiguous elements, at least one, into each of several states. Their lanes are
// left to be merged.
template <class VectorReducer, int Count>
POOL_INLINE void take_rows(const VectorReducer& reducer,
                           typename VectorReducer::State (&states)[Count],
                           const int64_t (&starts)[Count], int64_t at, int64_t count, int64_t index,
                           int64_t readable) {
  constexpr int lanes = VectorReducer::lanes;
  const typename VectorReducer::Tag d;
  const auto take = [&](const auto& read) POOL_INLINE_LAMBDA {
    unrolled<Count>([&](int unit) POOL_INLINE_LAMBDA {
      states[unit] = VectorReducer::take(states[unit], read(at + starts[unit]));
    });
  };
  if (count < lanes) {
    return take([&](int64_t first) POOL_INLINE_LAMBDA {
      return reducer.keep_lanes(read_along(reducer, first, index, up_to(readable, first, count)),
                                hn::FirstN(d, count));
    });
  }
  const int64_t last = count - lanes;
  int64_t done = 0;
  if constexpr (VectorReducer::sums_bytes) {
    for (; done + vector_bytes < count; done += vector_bytes) {
      take([&](int64_t first) POOL_INLINE_LAMBDA { return reducer.read_byte_sums(first + done); });
    }
  }
  for (; done < last; done += lanes) {
    take([&](int64_t first) POOL_INLINE_LAMBDA {
      return read_along(reducer, first + done, index + done, Whole());
    });
  }
  // The last vector overlaps the one before, which only a sum minds.
  take([&](int64_t first) POOL_INLINE_LAMBDA {
    const auto state = read_along(reducer, first + last, index + last, Whole());
    if constexpr (VectorReducer::kind.fold != Fold::add) return state;
    return reducer.keep_lanes(state, hn::Not(hn::FirstN(d, done - last)));
  });
}

// The same for one span of any length. It goes by halves, so that a long sum does not drift.
template <class VectorReducer>
[[gnu::noinline]] typename VectorReducer::State fold_row(const VectorReducer& reducer, int64_t at,
                                                         int64_t count, int64_t index,
                                                         int64_t readable) {
  using State = typename VectorReducer::State;
  constexpr int lanes = VectorReducer::lanes;
  constexpr int chains = 4;
  constexpr int64_t part = chains * part_size * lanes;
  if (std::is_floating_point_v<typename VectorReducer::Work> &&
      VectorReducer::kind.fold == Fold::add && count > 2 * part) {
    const int64_t half = (count / 2 + part - 1) / part * part;
    const State first = fold_row(reducer, at, half, index, readable);
    return VectorReducer::merge(first,
                                fold_row(reducer, at + half, count - half, index + half, readable));
  }
  State states[chains] = {reducer.start, reducer.start, reducer.start, reducer.start};
  int64_t done = 0;
  constexpr int step = VectorReducer::sums_bytes ? vector_bytes : lanes;
  for (; done + chains * step <= count; done += chains * step) {
    unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA {
      const int64_t first = done + chain * step;
      if constexpr (VectorReducer::sums_bytes) {
        states[chain] = VectorReducer::take(states[chain], reducer.read_byte_sums(at + first));
      } else {
        states[chain] = VectorReducer::take(
            states[chain], read_along(reducer, at + first, index + first, Whole()));
      }
    });
  }
  State rest[1] = {reducer.start};
  if (done < count) take_rows(reducer, rest, {0}, at + done, count - done, index + done, readable);
  return VectorReducer::merge(VectorReducer::merge_all(states), rest[0]);
}

POOL_END_VECTOR_CODE
