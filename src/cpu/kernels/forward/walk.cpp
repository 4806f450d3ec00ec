// Goes along a line a period at a time. It reduces the period's taps, folds that into each window
// that is open, and writes the one that closes.
#include "cpu/kernels/interface/walk.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// An inner period has `Head` taps and then `Tail`. A head of 0 leaves both counts to run time.
template <class VectorReducer, int Open, int Head = 0, int Tail = 0>
class Walk {
  using State = typename VectorReducer::State;
  using Divisor = typename VectorReducer::Divisor;
  static constexpr bool is_fixed = Head > 0;
  // Fixed taps take the registers that more lines' addresses would.
  static constexpr int count =
      is_fixed ? 2 : walked_lines(isa, (Open + 1) * (VectorReducer::has_indices ? 2 : 1));
  using AllUnits = Units<count, VectorReducer::lanes>;

 public:
  [[gnu::noinline]] static void run(const WalkArguments& arguments) {
    const AllUnits units(arguments.length, arguments.loops[0]);
    const VectorReducer reducer(arguments);
    Divisor divisors[VectorReducer::divides ? longest_walked_window : 1];
    for (int number = 0; number <= (VectorReducer::divides ? arguments.inner.divisor : 0); ++number)
      divisors[number] = reducer.divisor(arguments.divisor * (number + 1));
    sweep(arguments, units, [&](int64_t from, int64_t to, int64_t, int64_t) POOL_INLINE_LAMBDA {
      Walk walk(arguments, reducer, units, from, to);
      for (int64_t edge = 0;; ++edge) {
        if (edge == arguments.leading) walk.do_inner(arguments, divisors);
        if (edge == arguments.edge_count) break;
        walk.do_edge(arguments.taps, arguments.edges[edge], divisors);
      }
    });
  }

 private:
  POOL_INLINE Walk(const WalkArguments& arguments, const VectorReducer& reducer,
                   const AllUnits& units, int64_t from, int64_t to)
      : reducer_(reducer), step_(arguments.step) {
    unrolled<count>([&](int unit) POOL_INLINE_LAMBDA {
      cursors_[unit] = reducer.moved(from + units.from[unit]);
      to_[unit] = to + units.to[unit];
      unrolled<Open>([&](int window) POOL_INLINE_LAMBDA { open_[window][unit] = nothing(); });
    });
  }

  // Only -0 changes no sum, and so leaves an edge with the bits of an inner period.
  POOL_INLINE State nothing() const {
    if constexpr (sums_in_f32(VectorReducer::kind))
      return {hn::Set(typename VectorReducer::Tag(), -0.0F)};
    else
      return reducer_.start;
  }

  POOL_INLINE void do_edge(const Tap* taps, const WalkPeriod& period, const Divisor* divisors) {
    unrolled<count>([&](int unit) POOL_INLINE_LAMBDA { period_[unit] = nothing(); });
    take(taps + period.first, taps + period.tail);
    if (period.divisor >= 0) close(divisors[VectorReducer::divides ? period.divisor : 0]);
    take(taps + period.tail, taps + period.end);
    advance();
  }

  POOL_INLINE void do_inner(const WalkArguments& arguments, const Divisor* divisors) {
    const Divisor divisor = divisors[VectorReducer::divides ? arguments.inner.divisor : 0];
    const Tap* const second = arguments.taps + 1;
    const Tap* const tail = arguments.taps + arguments.inner.tail;
    const Tap* const end = arguments.taps + arguments.inner.end;
    Tap held[larger(Head + Tail, 1)];
    unrolled<larger(Head + Tail, 1)>([&](int tap)
                                         POOL_INLINE_LAMBDA { held[tap] = arguments.taps[tap]; });
    for (int64_t left = arguments.inner_count; left > 0; --left) {
      unrolled<count>([&](int unit) POOL_INLINE_LAMBDA {
        const State first = read(unit, held[0]);
        period_[unit] = VectorReducer::kind.fold == Fold::add
                            ? first
                            : VectorReducer::take(reducer_.start, first);
      });
      if constexpr (is_fixed) {
        unrolled<Head - 1>([&](int tap) POOL_INLINE_LAMBDA { take(held[1 + tap]); });
        close(divisor);
        unrolled<Tail>([&](int tap) POOL_INLINE_LAMBDA { take(held[Head + tap]); });
      } else {
        take(second, tail);
        close(divisor);
        take(tail, end);
      }
      advance();
    }
  }

  POOL_INLINE State read(int unit, const Tap& tap) const {
    return reducer_.read(cursors_[unit], tap.offset, tap.index, Whole());
  }
  POOL_INLINE void take(const Tap& tap) {
    unrolled<count>([&](int unit) POOL_INLINE_LAMBDA {
      period_[unit] = VectorReducer::take(period_[unit], read(unit, tap));
    });
  }
  POOL_INLINE void take(const Tap* tap, const Tap* end) {
    for (; tap != end; ++tap) take(*tap);
  }

  // An open window with this period in it.
  POOL_INLINE State joined(int window, int unit) const {
    return VectorReducer::take(
        open_[window][unit],
        VectorReducer::reindexed(period_[unit], (Open - window) * step_.index));
  }
  POOL_INLINE void close(const Divisor& divisor) {
    unrolled<count>([&](int unit) POOL_INLINE_LAMBDA {
      reducer_.write(joined(0, unit), divisor, to_[unit], Whole());
      to_[unit] += step_.to;
    });
  }
  POOL_INLINE void advance() {
    unrolled<count>([&](int unit) POOL_INLINE_LAMBDA {
      unrolled<Open - 1>(
          [&](int window) POOL_INLINE_LAMBDA { open_[window][unit] = joined(window + 1, unit); });
      open_[Open - 1][unit] = period_[unit];
      cursors_[unit] = reducer_.moved(cursors_[unit], step_.from);
    });
  }

  const VectorReducer& reducer_;
  const Loop step_;
  Cursor cursors_[count];
  int64_t to_[count];
  State open_[Open][count];  // the earliest first
  State period_[count];
};

template <class VectorReducer, bool IsFixed>
void walk_on(const WalkArguments& arguments) {
  const WalkPeriod& inner = arguments.inner;
  constexpr int choices = IsFixed ? std::size(fixed_periods) : most_open_windows;
  unrolled_constants<choices>([&]<int Number>() POOL_INLINE_LAMBDA {
    constexpr FixedPeriod fixed = IsFixed ? fixed_periods[Number] : FixedPeriod{Number + 1, 0, 0};
    // The gradients that come this way have a stride of 1, and so no tail.
    if constexpr (fixed.tail_taps == 0 || VectorReducer::kind.reading != Reading::weighted) {
      if (arguments.open_windows == fixed.open_windows &&
          (!IsFixed ||
           (inner.tail == fixed.head_taps && inner.end - inner.tail == fixed.tail_taps)))
        Walk<VectorReducer, fixed.open_windows, fixed.head_taps, fixed.tail_taps>::run(arguments);
    }
  });
}

template <Reducer R, bool IsFixed>
void walk(const WalkArguments& arguments) {
  if constexpr (has_half_blocks<R>) {
    if (arguments.length < Vectorized<R>::lanes)
      return walk_on<Vectorized<R, 32>, IsFixed>(arguments);
  }
  walk_on<Vectorized<R>, IsFixed>(arguments);
}

template <Reducer R>
constexpr bool walks = number_of(R) >= 0 && tier<R> == Tier::peak && !matches_indices(R.reading);

}  // namespace

constinit const KernelTable<WalkArguments> walk_table =
    compile_kernel<WalkArguments>([]<Reducer R, Role> {
      if constexpr (walks<R>) return walk<R, false>;
    });

constinit const KernelTable<WalkArguments> fixed_walk_table =
    compile_kernel<WalkArguments>([]<Reducer R, Role> {
      if constexpr (walks<R>) return walk<R, true>;
    });

POOL_END_VECTOR_CODE
