// Lanes lie along a window, and are merged for several results at once.
#include "cpu/kernels/interface/row_reduce.hpp"
#include "cpu/kernels/forward/row_reduce.hpp"
#include "cpu/kernels/loops/compile.hpp"

#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// The lanes of the result belong to the two states in turn.
template <class VectorReducer, class State>
POOL_INLINE State weave(const State& first, const State& second) {
  const auto lower = [](auto low, auto high) POOL_INLINE_LAMBDA {
    return hn::InterleaveLower(hn::DFromV<decltype(low)>(), low, high);
  };
  const auto upper = [](auto low, auto high) POOL_INLINE_LAMBDA {
    return hn::InterleaveUpper(hn::DFromV<decltype(low)>(), low, high);
  };
  return VectorReducer::merge(VectorReducer::shuffled(first, second, lower),
                              VectorReducer::shuffled(first, second, upper));
}

// `IsSingle` is for short rows whose states are contiguous.
template <Reducer R, bool IsSingle>
[[gnu::noinline]] void reduce_rows(const RowReduceArguments& arguments) {
  using Any = Vectorized<R>;
  using State = typename Any::State;
  using Work = typename Any::Work;
  constexpr int unit_count = sizeof(Work) == 8 ? 2 : 4;  // weaving stays within 16 bytes
  const Any reducer(arguments);
  const Loop results = arguments.loops[0];
  const int64_t span = arguments.row_length;
  const int64_t readable = arguments.readable.end;
  const int64_t size = IsSingle ? unit_count : smaller(unit_count, results.count);
  const int64_t index = arguments.index;
  void* const values = arguments.to_values;
  void* const indices = arguments.to_indices;
  int64_t starts[unit_count];
  unrolled<unit_count>(
      [&](int unit) POOL_INLINE_LAMBDA { starts[unit] = smaller(unit, size - 1) * results.from; });
  // Long rows are read one at a time, which suits the prefetcher.
  const bool is_long = !IsSingle && span > 2 * part_size * Any::lanes;

  const auto reduce = [&](int64_t from, int64_t to) POOL_INLINE_LAMBDA {
    State states[unit_count];
    unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA { states[unit] = reducer.start; });
    if (is_long) {
      unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
        if (unit < size)
          states[unit] = fold_row(reducer, from + starts[unit], span, index, readable);
      });
    } else if (IsSingle || span > 0) {
      take_rows(reducer, states, starts, from, span, index, readable);
    }
    State woven = weave<Any>(states[0], states[unit_count / 2]);
    if constexpr (unit_count == 4) woven = weave<Any>(woven, weave<Any>(states[1], states[3]));
    woven = Any::template merge_lanes<unit_count>(woven);
    const auto scatter = [&](auto vector, void* base) POOL_INLINE_LAMBDA {
      using T = hn::TFromV<decltype(vector)>;
      T lanes[Any::lanes];
      store(vector, lanes, 0, Whole());
      T* const first = static_cast<T*>(base) + to;
      if (IsSingle) return void(std::memcpy(first, lanes, sizeof(T[unit_count])));
      for (int unit = 0; unit < size; ++unit) first[unit * results.to] = lanes[unit];
    };
    scatter(woven.value, values);
    if constexpr (Any::has_indices) scatter(woven.index, indices);
  };

  for_each_row<1>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    cover(0, results.count, size, [&](int64_t first) POOL_INLINE_LAMBDA {
      reduce(from + first * results.from, to + first * results.to);
    });
  });
}

}  // namespace

// Gradients never come this way.
template <Reducer R, Role Which>
constexpr bool reduces_rows = writes_states(Which) &&
                              !matches_indices(R.reading) && R.reading != Reading::weighted;

constinit const KernelTable<RowReduceArguments> row_reduce_table =
    compile_kernel<RowReduceArguments>([]<Reducer R, Role Which> {
      if constexpr (reduces_rows<R, Which>) return reduce_rows<R, false>;
    });

constinit const KernelTable<RowReduceArguments> single_row_reduce_table =
    compile_kernel<RowReduceArguments>([]<Reducer R, Role Which> {
      if constexpr (reduces_rows<R, Which> && is_fast<R>) return reduce_rows<R, true>;
    });

POOL_END_VECTOR_CODE
