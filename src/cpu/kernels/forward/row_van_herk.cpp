// Van Herk's method for a row of single-channel pixels: lanes lie along the row, and suffixes and
// prefixes are found within each vector by doubling. Windows are longer than a vector, and both
// rows are contiguous.
#include "cpu/kernels/forward/row_reduce.hpp"
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class VectorReducer>
class RowVanHerk {
  using State = typename VectorReducer::State;
  static constexpr int lanes = VectorReducer::lanes;
  static constexpr int64_t part_length = part_size * lanes;

  // Each lane of `total` has all that was added up to that lane, going one way along the row.
  template <bool GoesBack>
  struct Running {
    POOL_INLINE Running(const State& empty, const State& base) : total(base) {
      unrolled<levels>([&](int level) POOL_INLINE_LAMBDA { previous[level] = empty; });
    }

    template <int Level = 0>
    POOL_INLINE void add(const State& state) {
      if constexpr (Level == levels) {
        total = VectorReducer::merge(total, state);
      } else {
        const State before = std::exchange(previous[Level], state);
        const State beside =
            GoesBack ? VectorReducer::template shifted<1 << Level>(state, before)
                     : VectorReducer::template shifted<lanes - (1 << Level)>(before, state);
        add<Level + 1>(VectorReducer::merge(state, beside));
      }
    }

    static constexpr int levels = __builtin_ctz(lanes);
    State previous[levels];
    State total;
  };

 public:
  static void run(const SlidingArguments& arguments) {
    assert(arguments.line.step.from == 1 && arguments.line.step.to == 1);
    const RowVanHerk van_herk(arguments);
    const Line& line = arguments.line;
    const int64_t block = smaller((line.kernel - 1) / lanes * lanes, part_length * most_parts);
    for_each_row<0>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      for (int64_t first = 0; first < line.outputs; first += block) {
        van_herk.run_block(from, to + first, line.start + first,
                           smaller(block, line.outputs - first));
      }
    });
  }

 private:
  POOL_INLINE explicit RowVanHerk(const SlidingArguments& arguments)
      : reducer_(arguments),
        divisor_(reducer_.divisor(arguments.divisor)),
        inputs_(arguments.line.inputs),
        kernel_(arguments.line.kernel),
        readable_(arguments.readable.end) {}

  // Indices count from `start`, where the block's first window does.
  POOL_INLINE void run_block(int64_t from, int64_t to, int64_t start, int64_t outputs) const {
    State suffixes[part_size];
    State later_parts[most_parts];
    const int64_t count = (outputs + lanes - 1) / lanes * lanes;
    const int64_t parts = (count + part_length - 1) / part_length;
    const int64_t far = start + kernel_ - 1;
    later_parts[parts - 1] = fold(from, start, start + count, far);
    for (int64_t part = parts - 1; part > 0; --part) {
      const int64_t end = start + smaller((part + 1) * part_length, count);
      later_parts[part - 1] = VectorReducer::merge(
          fold(from, start, start + part * part_length, end), later_parts[part]);
    }
    State earlier_prefixes = reducer_.start;
    for (int64_t part = 0; part < parts; ++part) {
      const int64_t first = part * part_length;
      const int64_t size = smaller(part_length, count - first) / lanes;
      Running<true> suffix(reducer_.start,
                           VectorReducer::merge(later_parts[part], earlier_prefixes));
      for (int64_t number = size - 1; number >= 0; --number) {
        suffix.add(read(from, start, start + first + number * lanes));
        suffixes[number] = suffix.total;
      }
      Running<false> prefix(reducer_.start, reducer_.start);
      for (int64_t number = 0; number < size; ++number) {
        const int64_t output = first + number * lanes;
        prefix.add(read(from, start, far + output));
        write(VectorReducer::merge(suffixes[number], prefix.total), output, to, outputs);
      }
      if (part + 1 == parts) break;
      const auto is_last = hn::Not(hn::FirstN(typename VectorReducer::Tag(), lanes - 1));
      earlier_prefixes = VectorReducer::merge(
          earlier_prefixes, VectorReducer::merge_lanes(reducer_.keep_lanes(prefix.total, is_last)));
    }
  }

  // The same in every lane.
  POOL_INLINE State fold(int64_t from, int64_t start, int64_t begin, int64_t end) const {
    begin = larger(begin, 0);
    end = smaller(end, inputs_);
    if (end <= begin) return reducer_.start;
    return VectorReducer::merge_lanes(
        fold_row(reducer_, from + begin, end - begin, begin - start, readable_));
  }

  POOL_INLINE State read(int64_t from, int64_t start, int64_t position) const {
    if (position < 0 || position + lanes > inputs_) return read_clipped(from, start, position);
    return VectorReducer::take(reducer_.start,
                               read_along(reducer_, from + position, position - start, Whole()));
  }

  [[gnu::noinline]] State read_clipped(int64_t from, int64_t start, int64_t position) const {
    const int64_t begin = larger(position, 0);
    const int64_t count = smaller(position + lanes, inputs_) - begin;
    if (count <= 0) return reducer_.start;
    State real[1] = {reducer_.start};
    take_rows(reducer_, real, {0}, from + begin, count, begin - start, readable_);
    return VectorReducer::shuffled(
        reducer_.start, real[0], [&](auto low, auto high) POOL_INLINE_LAMBDA {
          hn::TFromV<decltype(low)> both[2 * lanes];
          store(low, both, 0, Whole());
          store(high, both, lanes, Whole());
          return load(hn::DFromV<decltype(low)>(), both, lanes - (begin - position), Whole());
        });
  }

  POOL_INLINE void write(State state, int64_t output, int64_t to, int64_t outputs) const {
    if constexpr (VectorReducer::has_indices) {
      state.index = hn::Sub(state.index, hn::Iota(typename VectorReducer::IndexTag(), 0));
    }
    reducer_.write(reducer_.settled(VectorReducer::reindexed(state, -output)), divisor_,
                   to + output, AtMost{outputs - output});
  }

  const VectorReducer reducer_;
  const typename VectorReducer::Divisor divisor_;
  const int64_t inputs_;
  const int64_t kernel_;
  const int64_t readable_;
};

}  // namespace

constinit const KernelTable<SlidingArguments> row_van_herk_table =
    compile_kernel<SlidingArguments>([]<Reducer R, Role> {
      // Long windows of integers come to these, which would otherwise have one lane.
      constexpr bool has_wide_sums = R.work == DataType::f64 && R.fold == Fold::add;
      if constexpr ((is_fast<R> || has_wide_sums) && !matches_indices(R.reading))
        return RowVanHerk<Vectorized<R>>::run;
    });

POOL_END_VECTOR_CODE
