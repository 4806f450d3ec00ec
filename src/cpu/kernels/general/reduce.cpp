// Walks a tile in order: images, rows, column groups, pixels, lanes. Taps are loaded straight from
// the source as whole vectors, whose spare lanes hold later elements of the tensor. Results are
// stored as whole vectors too, and the next store overwrites the spare lanes.
#include "cpu/kernels/general/reduce.hpp"

#include "cpu/kernels/general/reducers.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

// Vectors reduced side by side, to share the loops over taps and hide the latency of each sum.
constexpr int batch_size = 4;

// Windows with the same real taps.
struct Box {
  int64_t depth_count;
  int64_t height_count;
  int64_t width_count;
  Totals totals;
  uint32_t first_index;
};

// Steps through the vectors of a column group.
struct Cursor {
  int64_t byte;      // in the source, of the first tap
  int64_t position;  // in the tile
  int64_t lane;
  uint32_t index;  // added to the box's
};

// What is the same for a whole tile.
struct Walk {
  std::array<AxisSteps, 3> steps;
  const std::byte* source;
  int64_t source_bytes;
  Word* results;
  Word* indices;
  int64_t lanes;
  int64_t pixel_bytes;  // the three steps from one vector's outputs to the next one's
  int64_t pixel_size;
  uint32_t pixel_index;
  bool compacts;
  bool names_tap_0_by_default;
  Ints compaction;    // for each result, the lane in which it was computed
  Ints lane_indices;  // what each result's output adds to its index
};

Walk start_walk(const Reducing& reducing, const ReduceJob& job) {
  const Traversal& traversal = reducing.traversal;
  const int outputs = traversal.outputs_per_vector;
  const int64_t lanes = length(job.tile.lanes);
  // Adding a half keeps the quotient clear of rounding.
  const Floats middles = hn::Add(hn::Iota(floats, 0), splat(0.5F));
  const Ints output =
      hn::Min(hn::ConvertTo(ints, hn::Div(middles, splat(lanes))), hn::Set(ints, outputs - 1));
  const int32_t gap = outputs > 1 ? traversal.lanes_per_output - lanes : 0;
  return {.steps = traversal.steps,
          .source = job.source,
          .source_bytes = job.source_bytes,
          .results = job.results,
          .indices = job.indices,
          .lanes = lanes,
          .pixel_bytes = outputs * traversal.bytes_per_output,
          .pixel_size = outputs * lanes,
          .pixel_index = outputs * traversal.index_per_output,
          .compacts = gap != 0,
          .names_tap_0_by_default = reducing.names_tap_0_by_default,
          .compaction = hn::Min(hn::Add(hn::Iota(ints, 0), hn::Mul(output, hn::Set(ints, gap))),
                                hn::Set(ints, vector_lanes - 1)),
          .lane_indices = hn::Mul(output, hn::Set(ints, traversal.index_per_output))};
}

template <class T>
POOL_INLINE Cursor advanced(Cursor at, const Walk& walk) {
  if (at.lane + vector_lanes < walk.lanes) {
    return {at.byte + vector_lanes * int64_t{sizeof(T)}, at.position + vector_lanes,
            at.lane + vector_lanes, at.index};
  }
  return {at.byte - at.lane * int64_t{sizeof(T)} + walk.pixel_bytes,
          at.position - at.lane + walk.pixel_size, 0, at.index + walk.pixel_index};
}

template <class T>
POOL_INLINE Stored<T> load(const std::byte* from) {
  return hn::LoadU(StoredTag<T, FloatTag>(), reinterpret_cast<const Lane<T>*>(from));
}

// Stops at the end of the source.
template <class T>
POOL_INLINE Stored<T> load_within(const Walk& walk, int64_t byte) {
  const int64_t left = (walk.source_bytes - byte) / int64_t{sizeof(T)};
  if (byte <= walk.source_bytes - vector_lanes * int64_t{sizeof(T)}) [[likely]] {
    return load<T>(walk.source + byte);
  }
  return load_first(StoredTag<T, FloatTag>(), reinterpret_cast<const Lane<T>*>(walk.source + byte),
                    left);
}

// Calls visit(bytes from the first tap, index) in row-major order. No count is 0.
template <class Visit>
POOL_INLINE void for_each_tap(const Walk& walk, const Box& box, const Visit& visit) {
  const auto along = [&](int axis, int64_t count, int64_t byte, Ints index, const auto& inner)
                         POOL_INLINE_LAMBDA {
                           const AxisSteps& steps = walk.steps[axis];
                           do {
                             inner(byte, index);
                             byte += steps.bytes_per_tap;
                             index = hn::Add(index, hn::Set(ints, steps.index_per_tap));
                           } while (--count != 0);
                         };
  along(0, box.depth_count, 0, hn::Set(ints, box.first_index),
        [&](int64_t plane, Ints plane_index) POOL_INLINE_LAMBDA {
          along(1, box.height_count, plane, plane_index,
                [&](int64_t row, Ints row_index)
                    POOL_INLINE_LAMBDA { along(2, box.width_count, row, row_index, visit); });
        });
}

POOL_INLINE Ints compacted(const Walk& walk, Ints lanes) {
  return walk.compacts ? hn::TableLookupLanes(lanes, hn::IndicesFromVec(ints, walk.compaction))
                       : lanes;
}

// Several vectors at once must all lie within the source; a single one may reach past its end.
template <int Count, class Reducer>
POOL_INLINE void reduce_vectors(const Reducer& reducer, const Walk& walk, const Box& box,
                                const Cursor* cursors) {
  using T = typename Reducer::Element;
  typename Reducer::State states[Count];
#pragma GCC unroll 4
  for (auto& state : states) {
    state = reducer.start();
    if constexpr (Reducer::is_indexed) {
      state.index = hn::Set(ints, walk.names_tap_0_by_default ? 0 : box.first_index);
    }
  }
  for_each_tap(walk, box, [&](int64_t byte, Ints index) POOL_INLINE_LAMBDA {
#pragma GCC unroll 4
    for (int vector = 0; vector < Count; ++vector) {
      const auto stored = Count == 1 ? load_within<T>(walk, cursors[vector].byte + byte)
                                     : load<T>(walk.source + cursors[vector].byte + byte);
      reducer.add(states[vector], reducer.term(stored), index);
    }
  });
#pragma GCC unroll 4
  for (int vector = 0; vector < Count; ++vector) {
    const Cursor& at = cursors[vector];
    hn::StoreU(compacted(walk, reducer.finish(states[vector], box.totals)), ints,
               walk.results + at.position);
    if constexpr (Reducer::is_indexed) {
      const Ints first = hn::Add(walk.lane_indices, hn::Set(ints, at.index));
      hn::StoreU(hn::Add(compacted(walk, states[vector].index), first), ints,
                 walk.indices + at.position);
    }
  }
}

// For one lane and no dilation along the width: the vectors run along a single window.
template <class Reducer>
POOL_INLINE void reduce_along_window(const Reducer& reducer, const Walk& walk, const Box& box,
                                     const Cursor& at) {
  using T = typename Reducer::Element;
  const hn::DFromV<typename Reducer::Term> tag;
  constexpr int64_t step = vector_lanes * sizeof(T);
  const int64_t last = (box.width_count - 1) / vector_lanes;
  const auto in_window = hn::FirstN(tag, box.width_count - last * vector_lanes);
  Box rows = box;
  rows.width_count = 1;
  auto state = reducer.start();
  for_each_tap(walk, rows, [&](int64_t row, Ints index) POOL_INLINE_LAMBDA {
    const int64_t end = at.byte + row + last * step;
    for (int64_t byte = at.byte + row; byte < end; byte += step) {
      reducer.add(state, reducer.term(load<T>(walk.source + byte)), index);
    }
    const auto term = reducer.term(load_within<T>(walk, end));
    reducer.add(state, hn::IfThenElse(in_window, term, reducer.neutral), index);
  });
  reducer.fold(state);
  hn::StoreU(reducer.finish(state, box.totals), ints, walk.results + at.position);
}

// Joins rows of taps, and then planes, that follow one another in memory.
POOL_INLINE Box with_joined_rows(Box box, const Walk& walk) {
  const auto join = [&](int axis, int64_t& count) POOL_INLINE_LAMBDA {
    if (box.width_count * walk.steps[2].bytes_per_tap != walk.steps[axis].bytes_per_tap) return;
    box.width_count *= count;
    count = 1;
  };
  join(1, box.height_count);
  if (box.height_count == 1) join(0, box.depth_count);
  return box;
}

// Folding costs about this many taps.
constexpr int64_t min_taps_to_fold = 12;

template <class Reducer>
POOL_INLINE void reduce_group(const Reducer& reducer, const Walk& walk, const Row& row,
                              const ColumnGroup& group, Cursor at) {
  using T = typename Reducer::Element;
  const Box box{
      row.depth_count,
      row.height_count,
      group.width_count,
      {row.depth_count * row.height_count * group.width_count, row.divisor * group.divisor},
      row.first_index + group.first_index};
  int64_t left = group.vectors;
  if constexpr (!Reducer::is_indexed) {
    if (walk.steps[2].bytes_per_tap == sizeof(T) && left == group.outputs && box.width_count >= 3 &&
        box.totals.count >= min_taps_to_fold) {
      const Box joined = with_joined_rows(box, walk);
      for (; left > 0; --left, at = advanced<T>(at, walk)) {
        reduce_along_window(reducer, walk, joined, at);
      }
      return;
    }
  }
  const int64_t last_safe_byte =
      walk.source_bytes - row.reach - group.reach - vector_lanes * int64_t{sizeof(T)};
  for (; left >= batch_size; left -= batch_size) {
    Cursor cursors[batch_size] = {at};
#pragma GCC unroll 4
    for (int next = 1; next < batch_size; ++next)
      cursors[next] = advanced<T>(cursors[next - 1], walk);
    if (cursors[batch_size - 1].byte > last_safe_byte) break;
    reduce_vectors<batch_size>(reducer, walk, box, cursors);
    at = advanced<T>(cursors[batch_size - 1], walk);
  }
  for (; left > 0; --left, at = advanced<T>(at, walk)) reduce_vectors<1>(reducer, walk, box, &at);
}

template <class Reducer>
void reduce_tile(const Reducing& reducing, const ReduceJob& job) {
  const Reducer reducer(reducing);
  const Walk walk = start_walk(reducing, job);
  const Tile& tile = job.tile;
  int64_t position = 0;
  for (int64_t image = tile.images.begin; image < tile.images.end; ++image) {
    const int64_t origin = image * reducing.traversal.image_bytes +
                           tile.lanes.begin * int64_t{sizeof(typename Reducer::Element)};
    for (const Row& row : std::span(tile.row_list, length(tile.rows))) {
      for (const ColumnGroup& group : std::span(tile.group_list, tile.group_count)) {
        if (!row.is_empty() && group.width_count != 0) {
          reduce_group(reducer, walk, row, group,
                       {origin + row.first_byte + group.first_byte, position, 0, 0});
        }
        position += group.outputs * walk.lanes;
      }
    }
  }
}

template <class T, bool PropagatesNan>
ReduceFunction extremum_function(const Problem& problem) {
  return problem.has_indices() ? reduce_tile<Extremum<T, PropagatesNan, true>>
                               : reduce_tile<Extremum<T, PropagatesNan, false>>;
}

template <class T>
ReduceFunction function_for(const Problem& problem, Method method) {
  if (method == Method::square_sum) return reduce_tile<SquareSum<T>>;
  if (method == Method::power_sum) return reduce_tile<PowerSum<T>>;
  if constexpr (std::is_integral_v<T>) {
    if (method == Method::extremum) return extremum_function<T, false>(problem);
    if constexpr (sizeof(T) < 4) {
      if (method == Method::float_sum) return reduce_tile<SmallIntegerSum<T>>;
    }
    return method == Method::exact_sum ? reduce_tile<ExactSum<T>> : reduce_tile<LongSum<T>>;
  } else {
    if (method != Method::extremum) return reduce_tile<FloatSum<T>>;
    return problem.nan_rule == NanRule::propagate ? extremum_function<T, true>(problem)
                                                  : extremum_function<T, false>(problem);
  }
}

}  // namespace

ReduceFunction reduce_function(const Problem& problem, Method method) {
  ReduceFunction function = nullptr;
  visit_lane_type(problem.source.type,
                  [&]<class T>(T) { function = function_for<T>(problem, method); });
  return function;
}

POOL_END_GENERAL_CODE
