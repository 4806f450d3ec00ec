// Reading along a row of single-lane pixels, where each lane is another tap.
#pragma once

#include "cpu/kernels/passes/blocks.hpp"
#include "cpu/kernels/reducers/reduction.hpp"

POOL_BEGIN_VECTOR_CODE

// `code` is that of the first lane.
template <class Reduction, class Amount>
POOL_INLINE auto read_along(const Reduction& reduction, int64_t at, int64_t code, Amount amount) {
  auto state = reduction.read(at, code, amount);
  if constexpr (Reduction::has_codes) {
    state.code = hn::Add(state.code, hn::Iota(typename Reduction::CodeTag(), 0));
  }
  return state;
}

// Takes `count` contiguous elements, at least one, into each of several states. Their lanes are
// left to be merged.
template <class Reduction, int Count>
POOL_INLINE void take_spans(const Reduction& reduction, typename Reduction::State (&states)[Count],
                            const int64_t (&starts)[Count], int64_t at, int64_t count, int64_t code,
                            int64_t readable) {
  constexpr int lanes = Reduction::lanes;
  const typename Reduction::Tag d;
  const auto take = [&](const auto& read) POOL_INLINE_LAMBDA {
    unrolled<Count>([&](int unit) POOL_INLINE_LAMBDA {
      states[unit] = Reduction::take(states[unit], read(at + starts[unit]));
    });
  };
  if (count < lanes) {
    return take([&](int64_t first) POOL_INLINE_LAMBDA {
      return reduction.keep_lanes(read_along(reduction, first, code, up_to(readable, first, count)),
                                  hn::FirstN(d, count));
    });
  }
  const int64_t last = count - lanes;
  int64_t done = 0;
  if constexpr (Reduction::sums_bytes) {
    for (; done + vector_bytes < count; done += vector_bytes) {
      take([&](int64_t first)
               POOL_INLINE_LAMBDA { return reduction.read_byte_sums(first + done); });
    }
  }
  for (; done < last; done += lanes) {
    take([&](int64_t first) POOL_INLINE_LAMBDA {
      return read_along(reduction, first + done, code + done, Whole());
    });
  }
  // The last vector overlaps the one before, which only a sum minds.
  take([&](int64_t first) POOL_INLINE_LAMBDA {
    const auto state = read_along(reduction, first + last, code + last, Whole());
    if constexpr (Reduction::reducer.fold != Fold::add) return state;
    return reduction.keep_lanes(state, hn::Not(hn::FirstN(d, done - last)));
  });
}

// The same for one span of any length. It goes by halves, so that a long sum does not drift.
template <class Reduction>
[[gnu::noinline]] typename Reduction::State fold_span(const Reduction& reduction, int64_t at,
                                                      int64_t count, int64_t code,
                                                      int64_t readable) {
  using State = typename Reduction::State;
  constexpr int lanes = Reduction::lanes;
  constexpr int chains = 4;
  constexpr int64_t part = chains * part_size * lanes;
  if (std::is_floating_point_v<typename Reduction::Work> && Reduction::reducer.fold == Fold::add &&
      count > 2 * part) {
    const int64_t half = (count / 2 + part - 1) / part * part;
    const State first = fold_span(reduction, at, half, code, readable);
    return Reduction::merge(first,
                            fold_span(reduction, at + half, count - half, code + half, readable));
  }
  State states[chains] = {reduction.start, reduction.start, reduction.start, reduction.start};
  int64_t done = 0;
  constexpr int step = Reduction::sums_bytes ? vector_bytes : lanes;
  for (; done + chains * step <= count; done += chains * step) {
    unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA {
      const int64_t first = done + chain * step;
      if constexpr (Reduction::sums_bytes) {
        states[chain] = Reduction::take(states[chain], reduction.read_byte_sums(at + first));
      } else {
        states[chain] = Reduction::take(states[chain],
                                        read_along(reduction, at + first, code + first, Whole()));
      }
    });
  }
  State rest[1] = {reduction.start};
  if (done < count)
    take_spans(reduction, rest, {0}, at + done, count - done, code + done, readable);
  return Reduction::merge(Reduction::merge_all(states), rest[0]);
}

POOL_END_VECTOR_CODE
