// The pass that can do anything: each result is reduced in registers from a list of taps. Lanes are
// contiguous results: the channels of a pixel, or a whole row where the width is not strided.
#include "cpu/kernels/passes/sweep.hpp"
#include "cpu/kernels/passes/table.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// For any number of taps, on four vectors at a time.
template <class Reduction, class Vectors>
struct Windows {
  using State = typename Reduction::State;
  static constexpr bool is_full = std::is_same_v<Vectors, FullVectors>;
  // Two keep the code of rare cases small.
  static constexpr int unit_count = is_full || is_common(Reduction::reducer, isa) ? 4 : 2;
  static constexpr bool finds_winners = Reduction::reducer.fold == Fold::winner;

  template <class Amount>
  POOL_INLINE static auto as_often(Amount amount) {
    if constexpr (!is_full && is_common(Reduction::reducer, isa))
      return OftenAtMost{amount};
    else
      return amount;
  }

  [[gnu::noinline]] static void run(const Area& area) {
    const Reduction reduction(area);
    const Vectors vectors(area);
    const Units<unit_count, Reduction::lanes> units(area);
    const auto divisor = reduction.divisor(area.divisor);
    const Tap* const first_tap = area.taps;
    const Tap* const last_tap = area.taps + area.tap_count;
    const int64_t ahead = area.ahead;
    // Tap 0 has the code that a state starts with.
    const bool has_tap_0 = finds_winners && area.tap_count > 0 && first_tap->code == 0;
    sweep(area, units,
          [&](int64_t from, int64_t to, int64_t code, int64_t room) POOL_INLINE_LAMBDA {
            State states[unit_count];
            const Cursor group = reduction.moved(from);
            const auto for_each_tap = [&](const Tap* begin, const Tap* end,
                                          const auto& visit) POOL_INLINE_LAMBDA {
              for (const Tap* tap = begin; tap != end; ++tap) {
                const Cursor cursor = reduction.moved(group, tap->offset);
                // Only a gradient's areas have codes of their own.
                const int64_t tap_code =
                    tap->code + (matches_codes(Reduction::reducer.reading) ? code : 0);
                unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
                  const int64_t at = unit == 0 ? 0 : units.from[unit];
                  visit(states[unit], reduction.read(cursor, at, tap_code,
                                                     vectors.to_read(from + tap->offset + at)));
                });
              }
            };
            const auto take_value = [](State& state, const State& tap) POOL_INLINE_LAMBDA {
              state.value = max_skipping_nan(tap.value, state.value);
            };
            if (is_full && ahead != 0) {
              for (const Tap* tap = first_tap; tap != last_tap; ++tap) {
                const Cursor cursor = reduction.moved(group, tap->offset + ahead);
                Reduction::prefetch_at(cursor, 0);
                Reduction::prefetch_at(cursor, units.from[unit_count / 2]);
                if (Reduction::fills_line || units.from[1] != Reduction::lanes)
                  Reduction::prefetch_at(cursor, units.from[1]),
                      Reduction::prefetch_at(cursor, units.from[unit_count - 1]);
              }
            }
            unrolled<unit_count>([&](int unit)
                                     POOL_INLINE_LAMBDA { states[unit] = reduction.start; });
            if constexpr (Reduction::has_mixed_codes && finds_winners) {
              for (State& state : states) state.code = Reduction::codes_of(INT32_MAX);
              for_each_tap(first_tap, last_tap, take_value);
              for_each_tap(first_tap, last_tap,
                           [](State& state, const State& tap)
                               POOL_INLINE_LAMBDA { Reduction::lower_code(state, tap); });
            } else {
              if (has_tap_0) for_each_tap(first_tap, first_tap + 1, take_value);
              for_each_tap(first_tap + has_tap_0, last_tap,
                           [](State& state, const State& tap)
                               POOL_INLINE_LAMBDA { state = Reduction::take(state, tap); });
            }
            if constexpr (Reduction::has_mixed_codes) {
              unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
                states[unit] = reduction.settled(states[unit]);
              });
            }
            if (is_full && Reduction::has_codes && units.are_adjacent) {
              return reduction.write_four(states, divisor, to);
            }
            unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
              reduction.write(states[unit], divisor, to + (unit == 0 ? 0 : units.to[unit]),
                              as_often(vectors.to_write(room - units.to[unit])));
            });
          });
  }
};

// For a few taps, whose offsets stay in registers. One vector at a time then leaves nothing else to
// do: 1.3 to 1.7 times as fast as the above.
template <class Reduction, int Taps>
[[gnu::noinline]] void few_taps(const Area& area) {
  const Reduction reduction(area);
  const auto divisor = reduction.divisor(area.divisor);
  Tap taps[Taps];
  unrolled<Taps>([&](int tap) POOL_INLINE_LAMBDA { taps[tap] = area.taps[tap]; });
  for_each_vector<Reduction::lanes>(area, [&](int64_t from, int64_t to,
                                              int64_t code) POOL_INLINE_LAMBDA {
    const Cursor cursor = reduction.moved(from);
    auto state = reduction.start;
    unrolled<Taps>([&](int tap) POOL_INLINE_LAMBDA {
      const int64_t tap_code = taps[tap].code + (Reduction::has_codes ? 0 : code);
      state = Reduction::take(state, reduction.read(cursor, taps[tap].offset, tap_code, Whole()));
    });
    reduction.write(state, divisor, to, Whole());
  });
}

template <class Reduction>
constexpr AreaFunction by_tap_count[] = {nullptr,
                                         few_taps<Reduction, 1>,
                                         few_taps<Reduction, 2>,
                                         few_taps<Reduction, 3>,
                                         few_taps<Reduction, 4>,
                                         few_taps<Reduction, 5>,
                                         nullptr,
                                         nullptr,
                                         nullptr,
                                         few_taps<Reduction, 9>};

template <Reducer R>
void windows(const Area& area) {
  // Only AVX-512 has the registers for the taps' codes as well.
  constexpr bool has_registers =
      !keeps_codes(R.fold) || (isa == Isa::avx512 && !Reduction<R>::has_mixed_codes);
  if constexpr ((is_common(R, isa) || R.reading == Reading::squared) && has_registers) {
    if (area.tap_count <= 9 && area.ahead == 0 && area.length >= Reduction<R>::lanes) {
      // These would not fit in the library for every reducer.
      if constexpr (is_main(R) && R.element == DataType::f32 && isa != Isa::sse42) {
        if (area.tap_count == 8) return few_taps<Reduction<R>, 8>(area);
      }
      if (const AreaFunction pass = by_tap_count<Reduction<R>>[area.tap_count]) return pass(area);
    }
  }
  run_widest<R, Windows, isa != Isa::sse42 || is_common(R, isa), (Reduction<R>::lanes > 8)>(area);
}

template <Reducer R, Role>
struct Entry {
  static constexpr AreaFunction function() { return windows<R>; }
};

}  // namespace

constinit const CompiledPass windows_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
