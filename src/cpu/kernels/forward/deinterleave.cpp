// Rows of single-channel pixels, with a width of 2 or 3 at stride 2, or as long as a stride of 3 or 4.
// Each tap is a row of the window. Vectors are reduced down those rows, then split into even and
// odd columns until each holds one column of the windows. Only a row's first and last windows may
// be clipped.
#include "cpu/kernels/loops/sweep.hpp"
#include "cpu/kernels/loops/compile.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Reads no more than `count` elements of each row.
template <class VectorReducer>
[[gnu::noinline]] typename VectorReducer::State down_carefully(const Area& arguments, int64_t from,
                                                           int64_t count) {
  const VectorReducer reducer(arguments);
  auto state = reducer.start;
  for (const Tap* tap = arguments.taps; tap != arguments.taps + arguments.tap_count; ++tap) {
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
  [[gnu::noinline]] static void run(const Area& arguments) {
    const Deinterleave pass(arguments);
    const VectorReducer& reducer = pass.reducer_;
    const Line line = arguments.line;
    const Loop rows = arguments.loops[0];
    const int64_t steps = (line.outputs - 1) / lanes;  // before the last
    const int64_t first = line.start + Columns - stride;
    const int64_t last = first + steps * stride * lanes;
    const int64_t remaining = line.inputs - last;
    const int64_t last_safe_row =
        arguments.readable - arguments.taps[arguments.tap_count - 1].offset - last - stride * lanes;
    const auto is_real = hn::FirstN(typename VectorReducer::Tag(), remaining % lanes);
    const int64_t ahead = line.inputs <= arguments.ahead / 4 ? arguments.ahead : 0;  // long rows need no help
    const double row_divisor = arguments.divisor;
    const auto divisor = reducer.divisor(row_divisor * line.even_divisor);
    const auto write = [&](const State& state, int64_t to, int64_t output,
                           auto amount) POOL_INLINE_LAMBDA {
      if (!VectorReducer::divides || (output >= line.even.begin && output + lanes <= line.even.end)) {
        reducer.write(state, divisor, to + output, amount);
      } else {
        const LaneDivisors divisors{row_divisor, line.column_divisors + output};
        reducer.write(state, divisors, to + output, amount);
      }
    };

    for_each_row<1>(arguments, [&](int64_t row, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      const int64_t end = rows.to == line.outputs ? to + rows.count * rows.to : 0;
      for (int64_t left = rows.count; left > 0; --left, row += rows.from, to += rows.to) {
        int64_t from = row + first;
        State odd = reducer.start;
        if (Columns > stride && first > 0)
          odd = pass.column_before(arguments, from, row <= last_safe_row);
        if (ahead != 0) pass.prefetch_rows(from + ahead, line.inputs);
        for (int64_t step = 0; step < steps; ++step, from += stride * lanes) {
          write(pass.whole_windows(from, odd), to, step * lanes, Whole());
        }
        State parts[stride];
        unrolled<stride>([&](int part) POOL_INLINE_LAMBDA {
          const int64_t count = remaining - part * lanes;
          parts[part] = reducer.start;
          if (count <= 0) return;
          parts[part] = row <= last_safe_row
                            ? pass.down(from + part * lanes, Whole())
                            : down_carefully<VectorReducer>(arguments, from + part * lanes, count);
          if (count < lanes) parts[part] = reducer.keep_lanes(parts[part], is_real);
        });
        const int64_t done = steps * lanes;
        write(pass.split(parts, odd), to, done, up_to(end, to + done, line.outputs - done));
      }
    });
  }

 private:
  POOL_INLINE explicit Deinterleave(const Area& arguments)
      : reducer_(arguments), taps_(arguments.taps), tap_count_(static_cast<int>(arguments.tap_count)) {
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
  POOL_INLINE State column_before(const Area& arguments, int64_t from, bool may_read_on) const {
    const State column =
        may_read_on ? down(from - 1, Whole()) : down_carefully<VectorReducer>(arguments, from - 1, 1);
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

template <Reducer R>
void halving(const Area& arguments) {
  using Any = Vectorized<R>;
  const int64_t columns = arguments.line.kernel;
  if (arguments.line.stride == 3) return Deinterleave<Any, 0, 3, 3>::run(arguments);
  if constexpr (is_common(R, isa) && (R.element == DataType::f32 || traits(R.element).bytes == 1)) {
    if (columns == 2 && arguments.tap_count == 2) return Deinterleave<Any, 2, 2>::run(arguments);
    if (columns == 3 && arguments.tap_count == 3) return Deinterleave<Any, 3, 3>::run(arguments);
  }
  if (columns == 2) return Deinterleave<Any, 0, 2>::run(arguments);
  columns == 3 ? Deinterleave<Any, 0, 3>::run(arguments) : Deinterleave<Any, 0, 4, 4>::run(arguments);
}

template <Reducer R, Role Which>
struct Entry {
  static constexpr AreaFunction function() {
    if constexpr (Which == Role::whole &&
                  (is_common(R, isa) || backs_common(R, isa) ||
                   (R.reading == Reading::keys && R.fold == Fold::max && isa != Isa::sse42)) &&
                  !matches_indices(R.reading) && R.reading != Reading::weighted)
      return halving<R>;
    else
      return nullptr;
  }
};

}  // namespace

constinit const CompiledPass halving_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
