// The pass that can do anything: each result is reduced in registers from a list of taps. Lanes are
// contiguous results: the channels of a pixel, or a whole row where the width is not strided.
#include "cpu/kernels/loops/sweep.hpp"
#include "cpu/kernels/loops/compile.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// For any number of taps, on four vectors at a time.
template <class VectorReducer, class Vectors>
struct Direct {
  using State = typename VectorReducer::State;
  static constexpr bool is_full = std::is_same_v<Vectors, FullVectors>;
  // Two keep the code of rare cases small.
  static constexpr int unit_count = is_full || is_common(VectorReducer::kind, isa) ? 4 : 2;
  static constexpr bool finds_argmax = VectorReducer::kind.fold == Fold::argmax;

  template <class Amount>
  POOL_INLINE static auto as_often(Amount amount) {
    if constexpr (!is_full && is_common(VectorReducer::kind, isa))
      return OftenAtMost{amount};
    else
      return amount;
  }

  [[gnu::noinline]] static void run(const Area& arguments) {
    const VectorReducer reducer(arguments);
    const Vectors vectors(arguments);
    const Units<unit_count, VectorReducer::lanes> units(arguments);
    const auto divisor = reducer.divisor(arguments.divisor);
    const Tap* const first_tap = arguments.taps;
    const Tap* const last_tap = arguments.taps + arguments.tap_count;
    const int64_t ahead = arguments.ahead;
    // Tap 0 has the code that a state starts with.
    const bool has_tap_0 = finds_argmax && arguments.tap_count > 0 && first_tap->index == 0;
    sweep(arguments, units,
          [&](int64_t from, int64_t to, int64_t index, int64_t room) POOL_INLINE_LAMBDA {
            State states[unit_count];
            const Cursor group = reducer.moved(from);
            const auto for_each_tap = [&](const Tap* begin, const Tap* end,
                                          const auto& visit) POOL_INLINE_LAMBDA {
              for (const Tap* tap = begin; tap != end; ++tap) {
                const Cursor cursor = reducer.moved(group, tap->offset);
                // Only a gradient's areas have indices of their own.
                const int64_t tap_index =
                    tap->index + (matches_indices(VectorReducer::kind.reading) ? index : 0);
                unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
                  const int64_t at = unit == 0 ? 0 : units.from[unit];
                  visit(states[unit], reducer.read(cursor, at, tap_index,
                                                     vectors.to_read(from + tap->offset + at)));
                });
              }
            };
            const auto take_value = [](State& state, const State& tap) POOL_INLINE_LAMBDA {
              state.value = max_skipping_nan(tap.value, state.value);
            };
            if (is_full && ahead != 0) {
              for (const Tap* tap = first_tap; tap != last_tap; ++tap) {
                const Cursor cursor = reducer.moved(group, tap->offset + ahead);
                VectorReducer::prefetch_at(cursor, 0);
                VectorReducer::prefetch_at(cursor, units.from[unit_count / 2]);
                if (VectorReducer::fills_line || units.from[1] != VectorReducer::lanes)
                  VectorReducer::prefetch_at(cursor, units.from[1]),
                      VectorReducer::prefetch_at(cursor, units.from[unit_count - 1]);
              }
            }
            unrolled<unit_count>([&](int unit)
                                     POOL_INLINE_LAMBDA { states[unit] = reducer.start; });
            if constexpr (VectorReducer::has_mixed_indices && finds_argmax) {
              for (State& state : states) state.index = VectorReducer::indices_of(INT32_MAX);
              for_each_tap(first_tap, last_tap, take_value);
              for_each_tap(first_tap, last_tap,
                           [](State& state, const State& tap)
                               POOL_INLINE_LAMBDA { VectorReducer::lower_index(state, tap); });
            } else {
              if (has_tap_0) for_each_tap(first_tap, first_tap + 1, take_value);
              for_each_tap(first_tap + has_tap_0, last_tap,
                           [](State& state, const State& tap)
                               POOL_INLINE_LAMBDA { state = VectorReducer::take(state, tap); });
            }
            if constexpr (VectorReducer::has_mixed_indices) {
              unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
                states[unit] = reducer.settled(states[unit]);
              });
            }
            if (is_full && VectorReducer::has_indices && units.are_adjacent) {
              return reducer.write_four(states, divisor, to);
            }
            unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
              reducer.write(states[unit], divisor, to + (unit == 0 ? 0 : units.to[unit]),
                              as_often(vectors.to_write(room - units.to[unit])));
            });
          });
  }
};

// For a few taps, whose offsets stay in registers. One vector at a time then leaves nothing else to
// do: 1.3 to 1.7 times as fast as the above.
template <class VectorReducer, int Taps>
[[gnu::noinline]] void few_taps(const Area& arguments) {
  const VectorReducer reducer(arguments);
  const auto divisor = reducer.divisor(arguments.divisor);
  Tap taps[Taps];
  unrolled<Taps>([&](int tap) POOL_INLINE_LAMBDA { taps[tap] = arguments.taps[tap]; });
  for_each_vector<VectorReducer::lanes>(arguments, [&](int64_t from, int64_t to,
                                              int64_t index) POOL_INLINE_LAMBDA {
    const Cursor cursor = reducer.moved(from);
    auto state = reducer.start;
    unrolled<Taps>([&](int tap) POOL_INLINE_LAMBDA {
      const int64_t tap_index = taps[tap].index + (VectorReducer::has_indices ? 0 : index);
      state = VectorReducer::take(state, reducer.read(cursor, taps[tap].offset, tap_index, Whole()));
    });
    reducer.write(state, divisor, to, Whole());
  });
}

template <class VectorReducer>
constexpr AreaFunction by_tap_count[] = {nullptr,
                                         few_taps<VectorReducer, 1>,
                                         few_taps<VectorReducer, 2>,
                                         few_taps<VectorReducer, 3>,
                                         few_taps<VectorReducer, 4>,
                                         few_taps<VectorReducer, 5>,
                                         nullptr,
                                         nullptr,
                                         nullptr,
                                         few_taps<VectorReducer, 9>};

template <Reducer R>
void windows(const Area& arguments) {
  // Only AVX-512 has the registers for the taps' indices as well.
  constexpr bool has_registers =
      !keeps_indices(R.fold) || (isa == Isa::avx512 && !Vectorized<R>::has_mixed_indices);
  if constexpr ((is_common(R, isa) || R.reading == Reading::squared) && has_registers) {
    if (arguments.tap_count <= 9 && arguments.ahead == 0 && arguments.length >= Vectorized<R>::lanes) {
      // These would not fit in the library for every reducer.
      if constexpr (is_main(R) && R.element == DataType::f32 && isa != Isa::sse42) {
        if (arguments.tap_count == 8) return few_taps<Vectorized<R>, 8>(arguments);
      }
      if (const AreaFunction pass = by_tap_count<Vectorized<R>>[arguments.tap_count]) return pass(arguments);
    }
  }
  run_widest<R, Direct, isa != Isa::sse42 || is_common(R, isa), (Vectorized<R>::lanes > 8)>(arguments);
}

template <Reducer R, Role>
struct Entry {
  static constexpr AreaFunction function() { return windows<R>; }
};

}  // namespace

constinit const CompiledPass windows_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
