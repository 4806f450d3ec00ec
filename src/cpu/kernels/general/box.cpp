#include "cpu/kernels/general/box.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

// Calls visit(place in the box, index) for `count` taps, at least one.
template <class Visit>
POOL_INLINE void for_each_tap(int32_t count, TapStep at, TapStep step, const Visit& visit) {
  do {
    visit(at);
    at = {at.place + step.place, at.index + step.index};
  } while (--count != 0);
}

// The same for the first tap in each row of the box that the stage reaches.
template <class Visit>
POOL_INLINE void for_each_row(const Stage& stage, const Box& box, const Visit& visit) {
  const TapStep first{stage.deep.first * box.places[0] + stage.high.first * box.places[1],
                      stage.deep.first_index + stage.high.first_index};
  for_each_tap(stage.deep.count, first, box.steps[0], [&](TapStep plane) POOL_INLINE_LAMBDA {
    for_each_tap(stage.high.count, plane, box.steps[1], visit);
  });
}

template <class D>
POOL_INLINE void add_to(float* sum, D d, hn::Vec<D> share) {
  hn::StoreU(hn::Add(hn::LoadU(d, sum), share), d, sum);
}

// Sums and means: the shares are spread along one row, which is then added to each row reached.
template <class D, int Count>
void spread_evenly(const Problem& /*problem*/, Stage& stage, Box& box) {
  const D d;
  const int64_t pitch = box.pitch;
  const TapStep step = box.steps[2];
  const float row_divisor = stage.deep.divisor * stage.high.divisor;
  auto* const row = reinterpret_cast<float*>(stage.scratch);
  const int64_t size = box.places[1];
  std::memset(row, 0, size * sizeof(float));
  for (int64_t lane = 0; lane < pitch; lane += Count * lanes_of<D>) {
    const float* gradient = stage.gradients + lane;
    for (const Reach& wide : std::span(stage.columns, stage.column_count)) {
      const auto divisor = hn::Set(d, row_divisor * wide.divisor);
      const auto first = hn::Div(hn::Load(d, gradient), divisor);
      const auto last = hn::Div(hn::Load(d, gradient + (Count - 1) * lanes_of<D>), divisor);
      for_each_tap(wide.count, {wide.first * pitch + lane, 0}, step,
                   [&](TapStep tap) POOL_INLINE_LAMBDA {
                     add_to(row + tap.place, d, first);
                     if constexpr (Count == 2) add_to(row + tap.place + lanes_of<D>, d, last);
                   });
      gradient += pitch;
    }
  }
  for_each_row(stage, box, [&](TapStep start) POOL_INLINE_LAMBDA {
    float* const sums = box.sums + start.place;
    int64_t at = 0;
#pragma GCC unroll 2
    for (; at + vector_lanes <= size; at += vector_lanes)
      add_to(sums + at, floats, hn::Load(floats, row + at));
    for (; at < size; at += lanes_of<D>) add_to(sums + at, d, hn::Load(d, row + at));
  });
}

// Extrema: each tap takes the gradients in the lanes whose index names it.
template <int Count>
void spread_by_comparing(const Problem& /*problem*/, Stage& stage, Box& box) {
  const int64_t pitch = box.pitch;
  const TapStep step = box.steps[2];
  const Reach* const end = stage.columns + stage.column_count;
  for_each_row(stage, box, [&](TapStep row) POOL_INLINE_LAMBDA {
    for (int64_t lane = 0; lane < pitch; lane += Count * vector_lanes) {
      int64_t at = lane;
      for (const Reach* wide = stage.columns; wide < end; ++wide, at += pitch) {
        const int64_t last_at = at + (Count - 1) * vector_lanes;
        const Floats first = hn::Load(floats, stage.gradients + at);
        const Floats last = hn::Load(floats, stage.gradients + last_at);
        const Ints first_winner = hn::Load(ints, stage.indices + at);
        const Ints last_winner = hn::Load(ints, stage.indices + last_at);
        const TapStep start{row.place + wide->first * pitch + lane, row.index + wide->first_index};
        for_each_tap(wide->count, start, step, [&](TapStep tap) POOL_INLINE_LAMBDA {
          const auto share = [&](Ints winner, Floats gradient) POOL_INLINE_LAMBDA {
            return hn::IfThenElseZero(
                hn::RebindMask(floats, hn::Eq(winner, hn::Set(ints, tap.index))), gradient);
          };
          add_to(box.sums + tap.place, floats, share(first_winner, first));
          if constexpr (Count == 2)
            add_to(box.sums + tap.place + vector_lanes, floats, share(last_winner, last));
        });
      }
    }
  });
}

// Finds which tap along one axis an index names.
struct Digit {
  TapStep step;
  uint64_t reciprocal;

  explicit Digit(TapStep tap_step) : step(tap_step), reciprocal(UINT64_MAX / tap_step.index) {}

  // Moves whole taps from the index to the place; false if there are too many.
  POOL_INLINE bool take(TapStep& at, uint32_t count) const {
    const auto taps = static_cast<uint32_t>(__uint128_t{at.index + uint64_t{1}} * reciprocal >> 64);
    at = {at.place + taps * step.place, at.index - taps * step.index};
    return taps < count;
  }
};

// Extrema with few lanes or many taps: each index is decoded, whatever the window's size.
template <bool ColumnMajor>
void spread_by_decoding(const Problem& /*problem*/, Stage& stage, Box& box) {
  const Digit depth(box.steps[0]);
  const Digit height(box.steps[1]);
  const Digit width(box.steps[2]);
  const Reach deep = stage.deep;
  const Reach high = stage.high;
  const int64_t lanes = length(box.batch) * length(box.channels);
  const int64_t row_place = deep.first * box.places[0] + high.first * box.places[1];
  for (int64_t column = 0; column < stage.column_count; ++column) {
    const Reach& wide = stage.columns[column];
    const uint32_t first_index = deep.first_index + high.first_index + wide.first_index;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      const int64_t staged = column * box.pitch + lane;
      TapStep at{row_place + wide.first * box.pitch + lane, stage.indices[staged] - first_index};
      const auto in_depth = [&] { return deep.count == 1 || depth.take(at, deep.count); };
      const bool is_within =
          ColumnMajor ? width.take(at, wide.count) && height.take(at, high.count) && in_depth()
                      : in_depth() && height.take(at, high.count) && width.take(at, wide.count);
      if (is_within && at.index == 0) box.sums[at.place] += stage.gradients[staged];
    }
  }
}

}  // namespace

Spread choose_spread(const Problem& problem, int64_t lanes, int64_t pitch) {
  const bool has_vectors = pitch % vector_lanes == 0;
  const bool has_pairs = pitch % (2 * vector_lanes) == 0;
  if (!problem.has_indices()) {
    if (has_pairs) return spread_evenly<FloatTag, 2>;
    return has_vectors ? spread_evenly<FloatTag, 1> : spread_evenly<ShortTag, 1>;
  }
  // Decoding one index takes about as many instructions as comparing this many vectors.
  constexpr int64_t taps_per_decoding = 4;
  if (has_vectors && max_real_taps(problem) <= taps_per_decoding * lanes * vector_lanes / pitch) {
    return has_pairs ? spread_by_comparing<2> : spread_by_comparing<1>;
  }
  return problem.index_kind == IndexKind::tensor_column_major ? spread_by_decoding<true>
                                                              : spread_by_decoding<false>;
}

POOL_END_GENERAL_CODE
