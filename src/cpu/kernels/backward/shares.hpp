// What the kernels of gradients have in common.
#pragma once

#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE

template <Reducer R, int Bytes = vector_bytes>
struct Shares {
  using Folds = Folder<R.work, Fold::add, Bytes>;
  using T = typename Folds::Work;
  using Tag = typename Folds::Tag;
  using Vector = typename Folds::Vector;
  using Indices = typename Folds::Indices;
  using StoredIndex = std::conditional_t<R.reading == Reading::matching_u8, uint8_t, int32_t>;
  static constexpr int lanes = Folds::lanes;
  static constexpr bool is_maximum = matches_indices(R.reading);

  POOL_INLINE explicit Shares(const Operands& arguments, const void* weights = nullptr)
      : values(arguments.from_values),
        all_indices(arguments.from_indices),
        results(arguments.to_values),
        column_weights(static_cast<const T*>(weights)) {}

  POOL_INLINE static Vector splat(double value) { return hn::Set(Tag(), static_cast<T>(value)); }

  POOL_INLINE static Vector weight_of(const RowShare& share) {
    return hn::Set(Tag(), sizeof(T) == 4 ? T{share.short_weight} : static_cast<T>(share.weight));
  }

  template <class Amount>
  POOL_INLINE Vector gradients(int64_t at, Amount amount) const {
    return load(Tag(), values, at, amount);
  }

  template <class Amount>
  POOL_INLINE Indices indices(int64_t at, Amount amount) const {
    return load_as<StoredIndex>(typename Folds::IndexTag(), all_indices, at, amount);
  }

  POOL_INLINE static Vector matching(Vector gradients, Indices indices, Indices wanted) {
    return hn::IfThenElseZero(hn::RebindMask(Tag(), hn::Eq(indices, wanted)), gradients);
  }

  // Adds each gradient to the sum of the tap that it names, if any.
  template <int Count>
  POOL_INLINE static void add_matches(Vector (&sums)[Count], Vector gradients, Indices taps) {
    unrolled<Count>([&](int tap) POOL_INLINE_LAMBDA {
      const auto is_named = hn::RebindMask(Tag(), hn::Eq(taps, Folds::indices_of(tap)));
      // AVX-512 adds under a mask, where the others would blend.
      sums[tap] = isa == Isa::avx512
                      ? hn::IfThenElse(is_named, hn::Add(sums[tap], gradients), sums[tap])
                      : hn::Add(sums[tap], hn::IfThenElseZero(is_named, gradients));
    });
  }

  // Of the window with that number, and of those in a vector from that element of the row.
  POOL_INLINE Vector weight_of(int64_t window) const {
    return column_weights == nullptr ? splat(1) : hn::Set(Tag(), column_weights[window]);
  }
  POOL_INLINE Vector weights_from(int64_t element) const {
    return column_weights == nullptr ? splat(1) : hn::LoadU(Tag(), column_weights + element);
  }

  const void* values;
  const void* all_indices;
  void* results;
  const T* column_weights;
};

// One row to write, `turns` times along the innermost loop. Its shares' offsets count from `from`.
struct RowJob {
  int64_t from, to, turns;
  int64_t room;  // for junk, from `to` on
  const RowShare* shares;
  int count;
  bool is_safe;  // a load may start `margin` elements outside any of the rows that it reads
};

// Short rows take many turns at a time, which spares them most of their preparation.
template <class Visit>
POOL_INLINE void for_each_gather_row(const GatherArguments& arguments, int64_t margin,
                                     int64_t most_turns, const Visit& visit) {
  const GatherRow* const rows = arguments.rows;
  const GatherRow* const last = rows + arguments.row_count - 1;
  const int64_t size = arguments.line.step.to == arguments.channels
                           ? arguments.line.positions * arguments.channels
                           : 0;
  const int64_t first_safe = arguments.readable.begin + margin;
  const int64_t last_safe =
      arguments.readable.end - arguments.line.windows * arguments.line.step.from - 2 * margin;
  const Loop& loop = arguments.loops[0];
  for_each_row<1>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t done = 0, turns = 0; done < loop.count;
         done += turns, from += turns * loop.from, to += turns * loop.to) {
      turns = smaller(most_turns, loop.count - done);
      // Only the ends of a tensor are unsafe.
      if (margin > 0 && (from + rows->lowest < first_safe ||
                         from + last->highest + turns * loop.from > last_safe)) {
        turns = from + rows->lowest < first_safe ? 1 : larger(turns / 2, 1);
      }
      for (const GatherRow* row = rows; row <= last; ++row) {
        const bool is_safe = from + row->lowest >= first_safe &&
                             from + (turns - 1) * loop.from + row->highest <= last_safe;
        const int64_t room = row < last && row[1].to == row->to + size ? 2 * size : size;
        visit(RowJob{from, to + row->to, turns, room, arguments.shares + row->first, row->count,
                     is_safe});
      }
    }
  });
}

// The reducers of gradients. Their roles are all alike, so their tables have only Role::whole.
constexpr bool is_for_gradients(Reducer reducer) {
  return matches_indices(reducer.reading) ||
         reducer == catalogue::sum(reducer.work, Reading::plain, reducer.work, reducer.work);
}

POOL_END_VECTOR_CODE
