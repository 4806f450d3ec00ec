// The kernels that can do anything: each result is reduced in registers from a list of taps.
#include "cpu/kernels/interface/direct.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// For any number of taps, on four vectors at a time.
template <class VectorReducer, class Vectors>
class Direct {
  using State = typename VectorReducer::State;
  static constexpr int lanes = VectorReducer::lanes;
  static constexpr bool is_full = std::is_same_v<Vectors, FullVectors>;
  static constexpr bool finds_argmax = VectorReducer::kind.fold == Fold::argmax;
  // Two keep the code of rare cases small.
  static constexpr int unit_count = is_full || is_fast<VectorReducer::kind> ? 4 : 2;
  using AllUnits = Units<unit_count, lanes>;
  using States = State[unit_count];

 public:
  [[gnu::noinline]] static void run(const DirectArguments& arguments) {
    const AllUnits units(arguments.length, arguments.loops[0], arguments.tap_count >= 16);
    const Direct direct(arguments, units);
    sweep(arguments, units,
          [&](int64_t from, int64_t to, int64_t index, int64_t room) POOL_INLINE_LAMBDA {
            States states;
            direct.prefetch(from);
            direct.reduce(states, from, index);
            direct.write(states, to, room);
          });
  }

 private:
  POOL_INLINE Direct(const DirectArguments& arguments, const AllUnits& units)
      : reducer_(arguments),
        vectors_(arguments, arguments.length),
        units_(units),
        divisor_(reducer_.divisor(arguments.divisor)),
        first_tap_(arguments.taps),
        last_tap_(arguments.taps + arguments.tap_count),
        prefetch_distance_(arguments.prefetch_distance),
        has_tap_0_(finds_argmax && arguments.tap_count > 0 && first_tap_->index == 0) {}

  POOL_INLINE void prefetch(int64_t from) const {
    if (!is_full || prefetch_distance_ == 0) return;
    const Cursor group = reducer_.moved(from);
    for (const Tap* tap = first_tap_; tap != last_tap_; ++tap) {
      const Cursor cursor = reducer_.moved(group, tap->offset + prefetch_distance_);
      VectorReducer::prefetch_at(cursor, 0);
      VectorReducer::prefetch_at(cursor, units_.from[unit_count / 2]);
      if (!VectorReducer::fills_line && units_.from[1] == lanes) continue;
      VectorReducer::prefetch_at(cursor, units_.from[1]);
      VectorReducer::prefetch_at(cursor, units_.from[unit_count - 1]);
    }
  }

  POOL_INLINE void reduce(States& states, int64_t from, int64_t index) const {
    const Cursor group = reducer_.moved(from);
    unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA { states[unit] = reducer_.start; });
    if constexpr (VectorReducer::has_mixed_indices && finds_argmax) {
      // The maximum first and then its lowest index: 5 operations a tap, where merging takes 7.
      for (State& state : states) state.index = VectorReducer::indices_of(INT32_MAX);
      take_taps<Taking::value>(states, group, from, index, first_tap_, last_tap_);
      take_taps<Taking::lower_index>(states, group, from, index, first_tap_, last_tap_);
    } else {
      // Tap 0 has the index that a state starts with.
      if constexpr (finds_argmax) {
        if (has_tap_0_)
          take_taps<Taking::value>(states, group, from, index, first_tap_, first_tap_ + 1);
      }
      take_taps<Taking::all>(states, group, from, index, first_tap_ + has_tap_0_, last_tap_);
    }
    if constexpr (VectorReducer::has_mixed_indices) {
      unrolled<unit_count>(
          [&](int unit) POOL_INLINE_LAMBDA { states[unit] = reducer_.settled(states[unit]); });
    }
  }

  enum class Taking { all, value, lower_index };

  template <Taking What>
  POOL_INLINE void take_taps(States& states, Cursor group, int64_t from, int64_t index,
                             const Tap* begin, const Tap* end) const {
    for (const Tap* tap = begin; tap != end; ++tap) {
      const Cursor cursor = reducer_.moved(group, tap->offset);
      const int64_t tap_index =
          tap->index + (matches_indices(VectorReducer::kind.reading) ? index : 0);
      unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
        const int64_t at = unit == 0 ? 0 : units_.from[unit];
        const State next =
            reducer_.read(cursor, at, tap_index, vectors_.to_read(from + tap->offset + at));
        State& state = states[unit];
        if constexpr (What == Taking::all) state = VectorReducer::take(state, next);
        if constexpr (What == Taking::value)
          state.value = max_skipping_nan(next.value, state.value);
        if constexpr (What == Taking::lower_index) VectorReducer::lower_index(state, next);
      });
    }
  }

  POOL_INLINE void write(const States& states, int64_t to, int64_t room) const {
    if constexpr (is_full && VectorReducer::has_indices) {
      if (units_.are_adjacent) return reducer_.write_four(states, divisor_, to);
    }
    unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
      const int64_t at = to + (unit == 0 ? 0 : units_.to[unit]);
      const auto amount = vectors_.to_write(room - units_.to[unit]);
      if constexpr (!is_full && is_fast<VectorReducer::kind>)
        reducer_.write(states[unit], divisor_, at, OftenAtMost{amount});
      else
        reducer_.write(states[unit], divisor_, at, amount);
    });
  }

  const VectorReducer reducer_;
  const Vectors vectors_;
  const AllUnits& units_;
  const typename VectorReducer::Divisor divisor_;
  const Tap* const first_tap_;
  const Tap* const last_tap_;
  const int64_t prefetch_distance_;
  const bool has_tap_0_;
};

// For a few taps, whose offsets stay in registers. One vector at a time then leaves nothing else to
// do: 1.3 to 1.7 times as fast as the above.
template <class VectorReducer, int Taps, int Count = 1>
[[gnu::noinline]] void reduce_taps(const DirectArguments& arguments) {
  constexpr int lanes = VectorReducer::lanes;
  if constexpr (wants_long_turns && Count == 1 && tier<VectorReducer::kind> == Tier::peak) {
    if (arguments.length % (4 * lanes) == 0 || arguments.length > 16 * lanes)
      return reduce_taps<VectorReducer, Taps, 4>(arguments);
  }
  const VectorReducer reducer(arguments);
  const auto divisor = reducer.divisor(arguments.divisor);
  Tap taps[Taps];
  unrolled<Taps>([&](int tap) POOL_INLINE_LAMBDA { taps[tap] = arguments.taps[tap]; });
  for_each_vector<Count * lanes>(
      arguments, [&](int64_t from, int64_t to, int64_t index) POOL_INLINE_LAMBDA {
        const Cursor cursor = reducer.moved(from);
        typename VectorReducer::State states[Count];
        unrolled<Taps>([&](int tap) POOL_INLINE_LAMBDA {
          const int64_t tap_index = taps[tap].index + (VectorReducer::has_indices ? 0 : index);
          // Neighbours share an address, and one alone needs none.
          const Cursor shared = Count > 1 ? reducer.moved(cursor, taps[tap].offset) : cursor;
          unrolled<Count>([&](int unit) POOL_INLINE_LAMBDA {
            const int64_t at = Count > 1 ? unit * lanes : taps[tap].offset;
            if (tap == 0) states[unit] = reducer.start;
            states[unit] =
                VectorReducer::take(states[unit], reducer.read(shared, at, tap_index, Whole()));
          });
        });
        unrolled<Count>([&](int unit) POOL_INLINE_LAMBDA {
          reducer.write(states[unit], divisor, to + unit * lanes, Whole());
        });
      });
}

template <class VectorReducer>
void few_taps(const DirectArguments& arguments) {
  assert(are_few(arguments.tap_count) && arguments.length >= VectorReducer::lanes);
  switch (arguments.tap_count) {
    case 1: return reduce_taps<VectorReducer, 1>(arguments);
    case 2: return reduce_taps<VectorReducer, 2>(arguments);
    case 3: return reduce_taps<VectorReducer, 3>(arguments);
    case 4: return reduce_taps<VectorReducer, 4>(arguments);
    case 5: return reduce_taps<VectorReducer, 5>(arguments);
    case 8: return reduce_taps<VectorReducer, 8>(arguments);
    default: return reduce_taps<VectorReducer, 9>(arguments);
  }
}

}  // namespace

constinit const KernelTable<DirectArguments> direct_table =
    compile_kernel<DirectArguments>([]<Reducer R, Role> {
      constexpr bool has_full = isa != Isa::sse42 || is_fast<R>;
      return run_widest<R, Direct, has_full, (Vectorized<R>::lanes > 8), DirectArguments>;
    });

constinit const KernelTable<DirectArguments> few_taps_table =
    compile_kernel<DirectArguments>([]<Reducer R, Role> {
      // Only AVX-512 has the registers for the taps' indices as well.
      constexpr bool has_registers =
          !keeps_indices(R.fold) || (isa == Isa::avx512 && R.reading == Reading::plain);
      if constexpr (tier<R> >= Tier::shaped && has_registers) return few_taps<Vectorized<R>>;
    });

POOL_END_VECTOR_CODE
