// Vectors are reduced down the rows of the windows, and then split into even and odd columns until
// each holds one column of the windows.
#include "cpu/kernels/interface/deinterleave.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Reads no more than `count` elements of each row.
template <class VectorReducer>
[[gnu::noinline]] typename VectorReducer::State down_carefully(
    const DeinterleaveArguments& arguments, int64_t from, int64_t count) {
  const VectorReducer reducer(arguments);
  auto state = reducer.start;
  for (const Tap* tap = arguments.rows; tap != arguments.rows + arguments.row_count; ++tap) {
    state = VectorReducer::take(state, reducer.read(from + tap->offset, tap->index, AtMost{count}));
  }
  return state;
}

// `Rows` is the number of taps, or 0 for any.
template <class VectorReducer, int Rows, int Columns, int Stride = 2>
class Deinterleave {
  using State = typename VectorReducer::State;
  static constexpr int lanes = VectorReducer::lanes;
  static constexpr int stride = Stride;

 public:
  [[gnu::noinline]] static void run(const DeinterleaveArguments& arguments) {
    const Deinterleave kernel(arguments);
    const VectorReducer& reducer = kernel.reducer_;
    const ColumnDivisors columns = arguments.columns;
    const int64_t outputs = arguments.outputs;
    const int64_t inputs = arguments.inputs;
    const Loop rows = arguments.loops[0];
    const int64_t steps = (outputs - 1) / lanes;  // before the last
    const int64_t first = arguments.start + Columns - stride;
    const int64_t last = first + steps * stride * lanes;
    const int64_t remaining = inputs - last;
    const int64_t last_safe_row = arguments.readable.end -
                                  arguments.rows[arguments.row_count - 1].offset - last -
                                  stride * lanes;
    const auto is_real = hn::FirstN(typename VectorReducer::Tag(), remaining % lanes);
    const int64_t ahead = inputs <= arguments.prefetch_distance / 4 ? arguments.prefetch_distance
                                                                    : 0;  // long rows need no help
    const double row_divisor = arguments.divisor;
    const auto divisor = reducer.divisor(row_divisor * columns.even_divisor);
    const auto write = [&](const State& state, int64_t to, int64_t output,
                           auto amount) POOL_INLINE_LAMBDA {
      if (!VectorReducer::divides ||
          (output >= columns.even.begin && output + lanes <= columns.even.end)) {
        reducer.write(state, divisor, to + output, amount);
      } else {
        const LaneDivisors divisors{row_divisor, columns.entries + output};
        reducer.write(state, divisors, to + output, amount);
      }
    };

    for_each_row<1>(arguments, [&](int64_t row, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      const int64_t end = rows.to == outputs ? to + rows.count * rows.to : 0;
      for (int64_t left = rows.count; left > 0; --left, row += rows.from, to += rows.to) {
        int64_t from = row + first;
        State odd = reducer.start;
        if (Columns > stride && first > 0)
          odd = kernel.column_before(arguments, from, row <= last_safe_row);
        if (ahead != 0) kernel.prefetch_rows(from + ahead, inputs);
        for (int64_t step = 0; step < steps; ++step, from += stride * lanes) {
          write(kernel.whole_windows(from, odd), to, step * lanes, Whole());
        }
        State parts[stride];
        unrolled<stride>([&](int part) POOL_INLINE_LAMBDA {
          const int64_t count = remaining - part * lanes;
          parts[part] = reducer.start;
          if (count <= 0) return;
          parts[part] = row <= last_safe_row
                            ? kernel.down(from + part * lanes, Whole())
                            : down_carefully<VectorReducer>(arguments, from + part * lanes, count);
          if (count < lanes) parts[part] = reducer.keep_lanes(parts[part], is_real);
        });
        const int64_t done = steps * lanes;
        write(kernel.split(parts, odd), to, done, up_to(end, to + done, outputs - done));
      }
    });
  }

 private:
  POOL_INLINE explicit Deinterleave(const DeinterleaveArguments& arguments)
      : reducer_(arguments),
        taps_(arguments.rows),
        tap_count_(static_cast<int>(arguments.row_count)) {
    unrolled<Rows>([&](int row) POOL_INLINE_LAMBDA { fixed_taps_[row] = taps_[row]; });
  }

  POOL_INLINE State down(int64_t from, Whole amount) const {
    State state = reducer_.start;
    repeat<Rows>(tap_count_, [&](int row) POOL_INLINE_LAMBDA {
      const Tap& tap = Rows > 0 ? fixed_taps_[row] : taps_[row];
      state = VectorReducer::take(state, reducer_.read(from + tap.offset, tap.index, amount));
    });
    return state;
  }

  POOL_INLINE State whole_windows(int64_t from, State& odd) const {
    if constexpr (VectorReducer::sums_pairs && Columns == 2) {
      State state = reducer_.start;
      repeat<Rows>(tap_count_, [&](int row) POOL_INLINE_LAMBDA {
        const Tap& tap = Rows > 0 ? fixed_taps_[row] : taps_[row];
        state = VectorReducer::take(state, reducer_.read_pairs(from + tap.offset));
      });
      return state;
    } else {
      State parts[stride];
      unrolled<stride>(
          [&](int part) POOL_INLINE_LAMBDA { parts[part] = down(from + part * lanes, Whole()); });
      return split(parts, odd);
    }
  }

  POOL_INLINE void prefetch_rows(int64_t from, int64_t length) const {
    for (int row = larger(tap_count_ - stride, 0); row < tap_count_; ++row) {
      const Cursor cursor = reducer_.moved(from + taps_[row].offset);
      for (int64_t at = 0; at < length; at += 64 / traits(VectorReducer::kind.element).bytes)
        VectorReducer::prefetch_at(cursor, at);
    }
  }

  // Holds the column before `from` in its last lane.
  POOL_INLINE State column_before(const DeinterleaveArguments& arguments, int64_t from,
                                  bool may_read_on) const {
    const State column = may_read_on ? down(from - 1, Whole())
                                     : down_carefully<VectorReducer>(arguments, from - 1, 1);
    return VectorReducer::template shifted<1>(column, column);
  }

  POOL_INLINE static State evens(const State& low, const State& high) {
    return VectorReducer::shuffled(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
      return hn::ConcatEven(hn::DFromV<decltype(first)>(), second, first);
    });
  }

  POOL_INLINE static State odds(const State& low, const State& high) {
    return VectorReducer::shuffled(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
      return hn::ConcatOdd(hn::DFromV<decltype(first)>(), second, first);
    });
  }

  template <class Vector>
  POOL_INLINE static void split_in_three(const State* parts, State* columns,
                                         Vector State::*member) {
    const hn::DFromV<Vector> d;
    alignas(vector_bytes) hn::TFromV<Vector> all[3 * lanes];
    unrolled<3>([&](int part)
                    POOL_INLINE_LAMBDA { hn::Store(parts[part].*member, d, all + part * lanes); });
    hn::LoadInterleaved3(d, all, columns[0].*member, columns[1].*member, columns[2].*member);
  }

  // `odd` carries the odd columns from one step to the next.
  POOL_INLINE State split(const State (&parts)[stride], State& odd) const {
    State columns[Columns];
    if constexpr (stride == 4) {
      const State even[2] = {evens(parts[0], parts[1]), evens(parts[2], parts[3])};
      const State other[2] = {odds(parts[0], parts[1]), odds(parts[2], parts[3])};
      columns[0] = evens(even[0], even[1]);
      columns[1] = evens(other[0], other[1]);
      columns[2] = odds(even[0], even[1]);
      columns[3] = odds(other[0], other[1]);
    } else if constexpr (stride == 3) {
      split_in_three(parts, columns, &State::value);
      if constexpr (VectorReducer::has_indices) split_in_three(parts, columns, &State::index);
    } else {
      columns[Columns - 2] = evens(parts[0], parts[1]);
      columns[Columns - 1] = odds(parts[0], parts[1]);
      if constexpr (Columns == 3)
        columns[0] = VectorReducer::template shifted<lanes - 1>(odd, columns[2]);
      odd = columns[Columns - 1];
    }
    unrolled<Columns - 1>([&](int column) POOL_INLINE_LAMBDA {
      columns[column + 1] = VectorReducer::reindexed(columns[column + 1], column + 1);
    });
    // An unbeaten column has index 0, so the first needs no settling.
    return VectorReducer::merge_all(columns);
  }

  const VectorReducer reducer_;
  const Tap* const taps_;
  const int tap_count_;
  Tap fixed_taps_[larger(Rows, 1)] = {};  // copies that stay in registers
};

template <class VectorReducer>
void deinterleave(const DeinterleaveArguments& arguments) {
  if (arguments.stride == 3) return Deinterleave<VectorReducer, 0, 3, 3>::run(arguments);
  if (arguments.stride == 4) return Deinterleave<VectorReducer, 0, 4, 4>::run(arguments);
  if (arguments.kernel == 2) return Deinterleave<VectorReducer, 0, 2>::run(arguments);
  Deinterleave<VectorReducer, 0, 3>::run(arguments);
}

template <class VectorReducer>
void square_deinterleave(const DeinterleaveArguments& arguments) {
  if (arguments.kernel == 2) return Deinterleave<VectorReducer, 2, 2>::run(arguments);
  Deinterleave<VectorReducer, 3, 3>::run(arguments);
}

// Gradients never come this way.
template <Reducer R, Role Which>
constexpr bool deinterleaves = Which == Role::whole&& tier<R> >= Tier::shaped &&
                               !matches_indices(R.reading) && R.reading != Reading::weighted;

}  // namespace

constinit const KernelTable<DeinterleaveArguments> deinterleave_table =
    compile_kernel<DeinterleaveArguments>([]<Reducer R, Role Which> {
      if constexpr (deinterleaves<R, Which>) return deinterleave<Vectorized<R>>;
    });

constinit const KernelTable<DeinterleaveArguments> square_deinterleave_table =
    compile_kernel<DeinterleaveArguments>([]<Reducer R, Role Which> {
      constexpr bool is_cheap_to_read = R.element == DataType::f32 || traits(R.element).bytes == 1;
      if constexpr (deinterleaves<R, Which> && is_fast<R> && is_cheap_to_read)
        return square_deinterleave<Vectorized<R>>;
    });

POOL_END_VECTOR_CODE
