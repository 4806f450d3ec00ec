#include "cpu/kernels/general/reduce.hpp"

#include "cpu/kernels/general/reducers.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

template <class T>
POOL_INLINE Stored<T> load(const std::byte* from) {
  return hn::LoadU(StoredTag<T, FloatTag>(), reinterpret_cast<const Lane<T>*>(from));
}

template <class T>
[[gnu::noinline, gnu::cold]] Stored<T> load_last(const std::byte* from, int64_t bytes) {
  return load_first(StoredTag<T, FloatTag>(), reinterpret_cast<const Lane<T>*>(from),
                    bytes / sizeof(T));
}

// Stops at the end of the source.
template <class T>
POOL_INLINE Stored<T> load_within(const Workbench& bench, const std::byte* from) {
  const int64_t left = bench.source + bench.source_bytes - from;
  return left >= vector_lanes * int64_t{sizeof(T)} ? load<T>(from) : load_last<T>(from, left);
}

POOL_INLINE void store(const Workbench& bench, Ints lanes, Word* to, int64_t room) {
  lanes = hn::TableLookupLanes(lanes, hn::IndicesFromVec(ints, bench.compaction));
  if (room < vector_lanes) [[unlikely]]
    return store_few(lanes, to, room);
  hn::StoreU(lanes, ints, to);
}

// Calls visit(bytes from the first tap, index from the first tap's) in row-major order.
template <class Visit>
POOL_INLINE void for_each_tap(const std::array<AxisSteps, 3>& steps, const Shape& shape,
                              const Visit& visit) {
  const auto along = [&](int axis, int64_t count, int64_t byte, Ints index, const auto& inner)
                         POOL_INLINE_LAMBDA {
                           do {
                             // Hidden from the optimiser, which would otherwise step a pointer for
                             // each vector.
                             asm("" : "+r"(byte));
                             inner(byte, index);
                             byte += steps[axis].bytes_per_tap;
                             index = hn::Add(index, hn::Set(ints, steps[axis].index_per_tap));
                           } while (--count != 0);
                         };
  along(0, shape.depth_count, 0, hn::Zero(ints),
        [&](int64_t plane, Ints plane_index) POOL_INLINE_LAMBDA {
          along(1, shape.height_count, plane, plane_index,
                [&](int64_t row, Ints row_index)
                    POOL_INLINE_LAMBDA { along(2, shape.width_count, row, row_index, visit); });
        });
}

// One vector on its way through the taps.
template <class Reducer>
struct Pending {
  const std::byte* first_tap;
  typename Reducer::State state;

  POOL_INLINE Pending(const Reducer& reducer, const Workbench& bench, const Place& place)
      : first_tap(bench.source + place.byte), state(reducer.start()) {
    if constexpr (Reducer::is_indexed) {
      if (bench.reducing.names_tap_0_by_default) state.index = hn::Set(ints, -place.index);
    }
  }

  POOL_INLINE void finish(const Reducer& reducer, const Workbench& bench, Totals totals,
                          const Place& place) const {
    const int64_t position = place.position;
    const int64_t room = place.end - position;
    store(bench, reducer.finish(state, totals), bench.results + position, room);
    if constexpr (Reducer::is_indexed) {
      const Ints first = hn::Add(bench.lane_indices, hn::Set(ints, place.index));
      store(bench, hn::Add(state.index, first), bench.indices + position, room);
    }
  }
};

// The arguments are copied so that the stores cannot alias them.
template <class Reducer>
void reduce_in_batches(const Workbench& workbench, const Shape& window, const Place* places,
                       int64_t count) {
  static_assert(batch_size == 4);
  const Workbench bench = workbench;
  const Shape shape = window;
  const auto steps = bench.reducing.traversal.steps;
  const Reducer reducer(bench.reducing);
  for (const Place* const end = places + count; places < end; places += batch_size) {
    Pending<Reducer> a(reducer, bench, places[0]);
    Pending<Reducer> b(reducer, bench, places[1]);
    Pending<Reducer> c(reducer, bench, places[2]);
    Pending<Reducer> d(reducer, bench, places[3]);
    for_each_tap(steps, shape, [&](int64_t byte, Ints index) POOL_INLINE_LAMBDA {
      using T = typename Reducer::Element;
      reducer.add(a.state, reducer.term(load<T>(a.first_tap + byte)), index);
      reducer.add(b.state, reducer.term(load<T>(b.first_tap + byte)), index);
      reducer.add(c.state, reducer.term(load<T>(c.first_tap + byte)), index);
      reducer.add(d.state, reducer.term(load<T>(d.first_tap + byte)), index);
    });
    a.finish(reducer, bench, shape.totals, places[0]);
    b.finish(reducer, bench, shape.totals, places[1]);
    c.finish(reducer, bench, shape.totals, places[2]);
    d.finish(reducer, bench, shape.totals, places[3]);
  }
}

template <class Reducer>
void reduce_carefully(const Workbench& bench, const Shape& shape, const Place* places,
                      int64_t count) {
  const Reducer reducer(bench.reducing);
  for (const Place* place = places; place < places + count; ++place) {
    Pending<Reducer> vector(reducer, bench, *place);
    for_each_tap(bench.reducing.traversal.steps, shape,
                 [&](int64_t byte, Ints index) POOL_INLINE_LAMBDA {
                   const auto stored =
                       load_within<typename Reducer::Element>(bench, vector.first_tap + byte);
                   reducer.add(vector.state, reducer.term(stored), index);
                 });
    vector.finish(reducer, bench, shape.totals, *place);
  }
}

template <class Reducer>
void reduce_along_windows(const Workbench& bench, const Shape& shape, const Place* places,
                          int64_t count) {
  using T = typename Reducer::Element;
  constexpr int64_t step = vector_lanes * sizeof(T);
  const Reducer reducer(bench.reducing);
  const int64_t last = (shape.width_count - 1) / vector_lanes;
  const auto in_window =
      hn::FirstN(hn::DFromV<typename Reducer::Term>(), shape.width_count - last * vector_lanes);
  const Shape rows{shape.depth_count, shape.height_count, 1, shape.totals};
  for (const Place* place = places; place < places + count; ++place) {
    auto state = reducer.start();
    for_each_tap(bench.reducing.traversal.steps, rows,
                 [&](int64_t row, Ints index) POOL_INLINE_LAMBDA {
                   const std::byte* from = bench.source + place->byte + row;
                   for (const std::byte* const end = from + last * step; from < end; from += step) {
                     reducer.add(state, reducer.term(load<T>(from)), index);
                   }
                   const auto term = reducer.term(load_within<T>(bench, from));
                   reducer.add(state, hn::IfThenElse(in_window, term, reducer.neutral), index);
                 });
    reducer.fold(state);
    store_few(reducer.finish(state, rows.totals), bench.results + place->position, 1);
  }
}

template <class Reducer>
constexpr Loops::Loop loop_along_windows() {
  if constexpr (Reducer::is_indexed) {
    return nullptr;
  } else {
    return reduce_along_windows<Reducer>;
  }
}

template <class Reducer>
constexpr Loops loops{reduce_in_batches<Reducer>, reduce_carefully<Reducer>,
                      loop_along_windows<Reducer>()};

template <class T, bool PropagatesNan>
const Loops& extremum_loops(const Problem& problem) {
  return problem.has_indices() ? loops<Extremum<T, PropagatesNan, true>>
                               : loops<Extremum<T, PropagatesNan, false>>;
}

template <class T>
const Loops& loops_of_type(const Problem& problem, Method method) {
  if (method == Method::square_sum) return loops<SquareSum<T>>;
  if (method == Method::power_sum) return loops<PowerSum<T>>;
  if constexpr (std::is_integral_v<T>) {
    if (method == Method::extremum) return extremum_loops<T, false>(problem);
    if constexpr (sizeof(T) < 4) {
      if (method == Method::float_sum) return loops<SmallIntegerSum<T>>;
    }
    return method == Method::exact_sum ? loops<ExactSum<T>> : loops<LongSum<T>>;
  } else {
    if (method != Method::extremum) return loops<FloatSum<T>>;
    return problem.nan_rule == NanRule::propagate ? extremum_loops<T, true>(problem)
                                                  : extremum_loops<T, false>(problem);
  }
}

}  // namespace

const Loops& loops_for(const Problem& problem, Method method) {
  const Loops* found = nullptr;
  visit_lane_type(problem.source.type,
                  [&]<class T>(T) { found = &loops_of_type<T>(problem, method); });
  return *found;
}

POOL_END_GENERAL_CODE
