// The commonest windows on planes. Vectors are reduced down the rows, and split into even and odd
// columns. The odd ones are carried on to the next step.
#include "cpu/kernels/forward/phases.hpp"
#include "cpu/kernels/interface/polyphase.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Reads no more than `count` elements of each row.
template <class VectorReducer>
[[gnu::noinline]] typename VectorReducer::State down_carefully(const PolyphaseArguments& arguments,
                                                               int64_t from, int64_t count) {
  const VectorReducer reducer(arguments);
  auto state = reducer.start;
  for (const Tap* tap = arguments.rows; tap != arguments.rows + arguments.row_count; ++tap) {
    state = VectorReducer::take(state, reducer.read(from + tap->offset, tap->index, AtMost{count}));
  }
  return state;
}

// `Rows` is the number of taps, whose offsets then stay in registers, or 0 for any.
template <class VectorReducer, int Side, int Rows>
class Deinterleave {
  using State = typename VectorReducer::State;
  static constexpr int lanes = VectorReducer::lanes;
  static constexpr int stride = 2;

 public:
  [[gnu::noinline]] static void run(const PolyphaseArguments& arguments) {
    const Deinterleave kernel(arguments);
    const VectorReducer& reducer = kernel.reducer_;
    const ColumnDivisors columns = arguments.columns;
    const int64_t outputs = arguments.outputs;
    const int64_t inputs = arguments.inputs;
    const Loop rows = arguments.loops[0];
    const int64_t steps = (outputs - 1) / lanes;  // before the last
    const int64_t first = arguments.start + Side - stride;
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
        if (Side > stride && first > 0)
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
  POOL_INLINE explicit Deinterleave(const PolyphaseArguments& arguments)
      : reducer_(arguments),
        taps_(arguments.rows),
        tap_count_(static_cast<int>(arguments.row_count)) {
    unrolled<Rows>([&](int row) POOL_INLINE_LAMBDA { fixed_taps_[row] = taps_[row]; });
  }

  POOL_INLINE const Tap& tap_at(int row) const { return Rows > 0 ? fixed_taps_[row] : taps_[row]; }

  POOL_INLINE State down(int64_t from, Whole amount) const {
    State state = reducer_.start;
    repeat<Rows>(tap_count_, [&](int row) POOL_INLINE_LAMBDA {
      const Tap& tap = tap_at(row);
      state = VectorReducer::take(state, reducer_.read(from + tap.offset, tap.index, amount));
    });
    return state;
  }

  POOL_INLINE State whole_windows(int64_t from, State& odd) const {
    if constexpr (VectorReducer::sums_pairs && Side == 2) {
      State state = reducer_.start;
      repeat<Rows>(tap_count_, [&](int row) POOL_INLINE_LAMBDA {
        state = VectorReducer::take(state, reducer_.read_pairs(from + tap_at(row).offset));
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
  POOL_INLINE State column_before(const PolyphaseArguments& arguments, int64_t from,
                                  bool may_read_on) const {
    const State column = may_read_on ? down(from - 1, Whole())
                                     : down_carefully<VectorReducer>(arguments, from - 1, 1);
    return VectorReducer::template shifted<1>(column, column);
  }

  // `odd` carries the odd columns from one step to the next.
  POOL_INLINE State split(const State (&parts)[stride], State& odd) const {
    State columns[Side];
    columns[Side - 2] = evens<VectorReducer>(parts[0], parts[1]);
    columns[Side - 1] = odds<VectorReducer>(parts[0], parts[1]);
    if constexpr (Side == 3)
      columns[0] = VectorReducer::template shifted<lanes - 1>(odd, columns[2]);
    odd = columns[Side - 1];
    unrolled<Side - 1>([&](int column) POOL_INLINE_LAMBDA {
      columns[column + 1] = VectorReducer::reindexed(columns[column + 1], column + 1);
    });
    // An unbeaten column has index 0, so the first needs no settling.
    return VectorReducer::merge_all(columns);
  }

  const VectorReducer reducer_;
  const Tap* const taps_;
  const int tap_count_;
  Tap fixed_taps_[larger(Rows, 1)] = {};
};

template <class VectorReducer, int Side>
void run_side(const PolyphaseArguments& arguments) {
  if (arguments.row_count == Side) return Deinterleave<VectorReducer, Side, Side>::run(arguments);
  Deinterleave<VectorReducer, Side, 0>::run(arguments);
}

template <class VectorReducer>
void deinterleave(const PolyphaseArguments& arguments) {
  arguments.kernel == 2 ? run_side<VectorReducer, 2>(arguments)
                        : run_side<VectorReducer, 3>(arguments);
}

}  // namespace

constinit const KernelTable<PolyphaseArguments> deinterleave_table =
    compile_kernel<PolyphaseArguments>([]<Reducer R, Role Which> {
      // Gradients never come this way.
      constexpr bool is_usual =
          (tier<R> == Tier::peak && R.reading != Reading::weighted) ||
          (is_fast<R> && traits(R.element).bytes == 1) ||
          (is_fast<R> && R.element == DataType::f32 && R.reading == Reading::plain);
      if constexpr (Which == Role::whole && is_usual) return deinterleave<Vectorized<R>>;
    });

POOL_END_VECTOR_CODE
