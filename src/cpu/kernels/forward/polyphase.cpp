// A strip of a row is reduced down the rows of its windows, and split into phases, so that a lane
// holds one period. A window is then some whole periods and the head of the next, which lane shifts
// bring together. Strips overlap by those periods, so that nothing is carried between them.
#include "cpu/kernels/interface/polyphase.hpp"
#include "cpu/kernels/forward/phases.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/strips.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// From `from` on, reading only the lanes in a range.
template <class VectorReducer>
[[gnu::noinline]] typename VectorReducer::State down_carefully(const PolyphaseArguments& arguments,
                                                               int64_t from, Range real) {
  const VectorReducer reducer(arguments);
  auto state = reducer.start;
  for (const Tap* tap = arguments.rows; tap != arguments.rows + arguments.row_count; ++tap) {
    const int64_t at = from + tap->offset;
    const Within amount = {at + real.begin, at + real.end};
    state = VectorReducer::take(state, reducer.read(at, tap->index, amount));
  }
  return state;
}

// One strip, or several that are alike.
template <class VectorReducer, int Stride>
class Strip {
  using State = typename VectorReducer::State;
  using Tag = typename VectorReducer::Tag;
  static constexpr int lanes = VectorReducer::lanes;

 public:
  [[gnu::noinline]] static void run(const PolyphaseArguments& arguments, int64_t output,
                                    const Band& band) {
    const Strip strip(arguments, output);
    for_each_turn(band, [&](int64_t from, int64_t to) POOL_INLINE_LAMBDA {
      State parts[Stride];
      strip.read(parts, from);
      strip.write(strip.windows_of(parts), to);
    });
  }

 private:
  POOL_INLINE Strip(const PolyphaseArguments& arguments, int64_t output)
      : arguments_(arguments),
        reducer_(arguments),
        first_row_(arguments.rows),
        last_row_(arguments.rows + arguments.row_count),
        periods_((arguments.kernel - 1) / Stride),
        head_(arguments.kernel - periods_ * Stride),
        room_(arguments.outputs - output),
        real_{-arguments.start - output * Stride,
              arguments.inputs - arguments.start - output * Stride},
        has_one_part_(real_.end <= lanes),
        first_safe_(arguments.readable.begin - first_row_->offset),
        safe_count_(larger(arguments.readable.end - last_row_[-1].offset -
                               (has_one_part_ ? 1 : Stride) * lanes - first_safe_ + 1,
                           0)) {
    unrolled<Stride>([&](int part) POOL_INLINE_LAMBDA {
      is_real_[part] = lanes_between(Tag(), real_.begin - part * lanes, real_.end - part * lanes);
    });
    if constexpr (VectorReducer::divides) {
      const ColumnDivisors& columns = arguments.columns;
      const int64_t end = output + smaller(lanes - periods_, room_);
      if (output < columns.even.begin || end > columns.even.end) uneven_ = columns.entries + output;
      if constexpr (VectorReducer::holds_lane_divisors) {
        if (uneven_ != nullptr) {
          divisor_ = reducer_.divisor({arguments.divisor, uneven_});
          return;
        }
      }
      divisor_ = reducer_.divisor(arguments.divisor * columns.even_divisor);
    }
  }

  POOL_INLINE void read(State (&parts)[Stride], int64_t from) const {
    unrolled<Stride>([&](int part) POOL_INLINE_LAMBDA { parts[part] = reducer_.start; });
    if (static_cast<uint64_t>(from - first_safe_) >= safe_count_) [[unlikely]] {
      unrolled<Stride>([&](int part) POOL_INLINE_LAMBDA {
        const Range real = {real_.begin - part * lanes, real_.end - part * lanes};
        if (real.end > 0)
          parts[part] = down_carefully<VectorReducer>(arguments_, from + part * lanes, real);
      });
    } else if (Stride > 1 && has_one_part_) {
      go_down<1>(parts, from);
    } else {
      go_down<Stride>(parts, from);
    }
    unrolled<Stride>([&](int part) POOL_INLINE_LAMBDA {
      parts[part] = reducer_.keep_lanes(parts[part], is_real_[part]);
    });
  }

  template <int Parts>
  POOL_INLINE void go_down(State* parts, int64_t from) const {
    const Cursor strip = reducer_.moved(from);
    const Tap* tap = first_row_;
    do {
      unrolled<Parts>([&](int part) POOL_INLINE_LAMBDA {
        const State next = reducer_.read(strip, tap->offset + part * lanes, tap->index, Whole());
        parts[part] = VectorReducer::take(parts[part], next);
      });
    } while (++tap != last_row_);
  }

  POOL_INLINE State windows_of(State (&phases)[Stride]) const {
    split_into_phases<VectorReducer>(phases);
    State period = phases[0];
    State window = period;
    unrolled<Stride - 1>([&](int done) POOL_INLINE_LAMBDA {
      period = VectorReducer::merge(period, VectorReducer::reindexed(phases[done + 1], done + 1));
      if (done + 1 < head_) window = period;
    });
    for (int64_t left = periods_; left > 0; --left) {
      const State rest = VectorReducer::template shifted<1>(window, window);
      window = VectorReducer::merge(period, VectorReducer::reindexed(rest, Stride));
    }
    return reducer_.settled(window);
  }

  // The next strip overwrites the junk of the last few lanes.
  POOL_INLINE void write(const State& state, int64_t to) const {
    const OftenAtMost amount = {{room_}};
    if constexpr (VectorReducer::divides && !VectorReducer::holds_lane_divisors) {
      if (uneven_ != nullptr)
        return reducer_.write(state, LaneDivisors{arguments_.divisor, uneven_}, to, amount);
    }
    reducer_.write(state, divisor_, to, amount);
  }

  const PolyphaseArguments& arguments_;
  const VectorReducer reducer_;
  const Tap* const first_row_;
  const Tap* const last_row_;
  const int64_t periods_;  // that a window holds whole, before its head
  const int64_t head_;
  const int64_t room_;  // to the end of the row
  const Range real_;    // the elements of the row, from the strip's first
  const bool has_one_part_;
  const int64_t first_safe_;  // of the offsets from which whole vectors may be read
  const uint64_t safe_count_;
  hn::Mask<Tag> is_real_[Stride];
  typename VectorReducer::Divisor divisor_ = {};
  const float* uneven_ = nullptr;
};

// The strips whose lanes all lie in the row, and are divided alike.
[[gnu::noinline]] Range inner_strips(const PolyphaseArguments& arguments, int64_t lanes,
                                     int64_t step) {
  const int64_t stride = arguments.stride;
  const Range even = arguments.columns.even;
  const int64_t begin = larger((stride - 1 - arguments.start) / stride, even.begin);
  const int64_t end =
      smaller(smaller((arguments.inputs - arguments.start) / stride, arguments.outputs), even.end);
  return {(larger(begin, 0) + step - 1) / step, (end - lanes + step) / step};
}

using StripFunction = void(const PolyphaseArguments&, int64_t output, const Band&);

[[gnu::noinline]] void run_strips(const PolyphaseArguments& arguments, int64_t lanes, int64_t bytes,
                                  StripFunction* run_strip) {
  const int64_t stride = arguments.stride;
  const int64_t step = lanes - (arguments.kernel - 1) / stride;
  const Loop strips = {(arguments.outputs + step - 1) / step, step * stride, step, 0};
  const Range inner = strips.count > 4 ? inner_strips(arguments, lanes, step) : Range{};
  for_each_band(arguments, arguments.inputs * bytes * smaller(arguments.row_count, stride + 1),
                [&](Band band) POOL_INLINE_LAMBDA {
                  band.from += arguments.start;
                  for_each_strip(band, strips, inner,
                                 [&](int64_t number, const Band& part) POOL_INLINE_LAMBDA {
                                   run_strip(arguments, number * step, part);
                                 });
                });
}

template <class VectorReducer>
void polyphase(const PolyphaseArguments& arguments) {
  // The gradients that come this way have a stride of 1.
  constexpr int strides =
      VectorReducer::kind.reading == Reading::weighted ? 1 : longest_polyphase_stride;
  StripFunction* run_strip = nullptr;
  unrolled_constants<strides>([&]<int Number>() POOL_INLINE_LAMBDA {
    if (arguments.stride == Number + 1) run_strip = Strip<VectorReducer, Number + 1>::run;
  });
  run_strips(arguments, VectorReducer::lanes, traits(VectorReducer::kind.element).bytes, run_strip);
}

}  // namespace

constinit const KernelTable<PolyphaseArguments> polyphase_table =
    compile_kernel<PolyphaseArguments>([]<Reducer R, Role Which> {
      if constexpr (number_of(R) >= 0 && tier<R> >= Tier::shaped && !matches_indices(R.reading) &&
                    (Which == Role::whole || Which == Role::last))
        return polyphase<Vectorized<R>>;
    });

POOL_END_VECTOR_CODE
