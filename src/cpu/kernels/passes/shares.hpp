// What the passes that spread gradients have in common. They write whole rows in order. Each row
// comes with a list of the gradients' rows that share in it, and the width's windows are walked
// here. Line::start is the first written position, counted from the start of window 0.
#pragma once

#include "cpu/kernels/passes/sweep.hpp"

POOL_BEGIN_VECTOR_CODE

template <Reducer R, int Bytes = vector_bytes>
struct Shares {
  using Folds = Folder<R.work, Fold::add, Bytes>;
  using T = typename Folds::Work;
  using Tag = typename Folds::Tag;
  using Vector = typename Folds::Vector;
  using Codes = typename Folds::Codes;
  using StoredCode = std::conditional_t<R.reading == Reading::matching_u8, uint8_t, int32_t>;
  static constexpr int lanes = Folds::lanes;
  static constexpr bool is_maximum = matches_codes(R.reading);

  POOL_INLINE explicit Shares(const Area& area)
      : values(area.from_values),
        all_codes(area.from_codes),
        results(area.to_values),
        column_weights(static_cast<const T*>(area.line.column_weights)) {}

  POOL_INLINE static Vector splat(double value) { return hn::Set(Tag(), static_cast<T>(value)); }

  POOL_INLINE static Vector weight_of(const RowShare& share) {
    return hn::Set(Tag(), sizeof(T) == 4 ? T{share.short_weight} : static_cast<T>(share.weight));
  }

  template <class Amount>
  POOL_INLINE Vector gradients(int64_t at, Amount amount) const {
    return load(Tag(), values, at, amount);
  }

  template <class Amount>
  POOL_INLINE Codes codes(int64_t at, Amount amount) const {
    return load_as<StoredCode>(typename Folds::CodeTag(), all_codes, at, amount);
  }

  POOL_INLINE static Vector matching(Vector gradients, Codes codes, Codes wanted) {
    return hn::IfThenElseZero(hn::RebindMask(Tag(), hn::Eq(codes, wanted)), gradients);
  }

  // Of the window with that number, and of those in a vector from that element of the row.
  POOL_INLINE Vector weight_of(int64_t window) const {
    return column_weights == nullptr ? splat(1) : hn::Set(Tag(), column_weights[window]);
  }
  POOL_INLINE Vector weights_from(int64_t element) const {
    return column_weights == nullptr ? splat(1) : hn::LoadU(Tag(), column_weights + element);
  }

  const void* values;
  const void* all_codes;
  void* results;
  const T* column_weights;
};

// One row to write, `turns` times along the innermost loop. Its shares' offsets count from `from`.
struct SpreadJob {
  int64_t from, to, turns;
  int64_t room;  // for junk, from `to` on
  const RowShare* shares;
  int count;
  bool is_safe;  // a load may start `margin` elements outside any of the rows that it reads
};

// Short rows take many turns at a time, which spares them most of their preparation.
template <class Visit>
POOL_INLINE void for_each_spread_row(const Area& area, int64_t margin, int64_t most_turns,
                                     const Visit& visit) {
  const SpreadRow* const rows = area.spread_rows;
  const SpreadRow* const last = rows + area.row_count - 1;
  const int64_t size = area.line.step.to == area.length ? area.line.outputs * area.length : 0;
  const int64_t first_safe = area.readable_from + margin;
  const int64_t last_safe = area.readable - area.line.inputs * area.line.step.from - 2 * margin;
  const Extent& loop = area.loops[0];
  for_each_row<1>(area, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t done = 0, turns = 0; done < loop.count;
         done += turns, from += turns * loop.from, to += turns * loop.to) {
      turns = smaller(most_turns, loop.count - done);
      // Only the ends of a tensor are unsafe.
      if (margin > 0 && (from + rows->lowest < first_safe ||
                         from + last->highest + turns * loop.from > last_safe)) {
        turns = from + rows->lowest < first_safe ? 1 : larger(turns / 2, 1);
      }
      for (const SpreadRow* row = rows; row <= last; ++row) {
        const bool is_safe = from + row->lowest >= first_safe &&
                             from + (turns - 1) * loop.from + row->highest <= last_safe;
        const int64_t room = row < last && row[1].to == row->to + size ? 2 * size : size;
        visit(SpreadJob{from, to + row->to, turns, room, area.shares + row->first, row->count,
                        is_safe});
      }
    }
  });
}

// The reducers of gradients, whose roles are all alike.
constexpr bool spreads(Reducer reducer) {
  return matches_codes(reducer.reading) ||
         reducer == catalogue::sum(reducer.work, Reading::plain, reducer.work, reducer.work);
}

POOL_END_VECTOR_CODE
