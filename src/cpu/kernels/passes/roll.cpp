// Short windows at stride 1 along one line. Lanes lie across the line. Four neighbouring
// results share all but three taps at each end, so each takes a quarter of the loads.
#include "cpu/kernels/passes/sweep.hpp"
#include "cpu/kernels/passes/table.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class Reduction>
[[gnu::noinline]] void roll(const Area& area) {
  using State = typename Reduction::State;
  constexpr int together = 4;
  const Reduction reduction(area);
  const auto divisor = reduction.divisor(area.divisor);
  const int64_t kernel = area.line.kernel;
  const int64_t from_step = area.line.step.from;
  const int64_t to_step = area.line.step.to;
  const int64_t code_step = area.line.step.code;
  assert(kernel >= together - 1 && area.line.outputs >= together);

  cover(0, area.line.outputs, together, [&](int64_t first) POOL_INLINE_LAMBDA {
    // Taps are numbered from the first window's start. These are the real ones.
    const int64_t start = area.line.start + first;
    const int64_t begin = -start;
    const int64_t end = area.line.inputs - start;
    const int64_t shared_begin = larger(begin, together - 1);
    const int64_t shared_end = smaller(end, kernel);
    for_each_vector<Reduction::lanes>(
        area, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
          const Cursor cursor = reduction.moved(from + start * from_step);
          const auto read = [&](int64_t tap) POOL_INLINE_LAMBDA {
            return reduction.read(cursor, tap * from_step, tap * code_step, Whole());
          };
          State states[together];
          State state = reduction.start;
          for (int64_t tap = shared_begin; tap < shared_end; ++tap)
            state = Reduction::take(state, read(tap));
          states[together - 1] = state;
          unrolled<together - 1>([&](int step) POOL_INLINE_LAMBDA {
            const int tap = together - 2 - step;
            if (tap >= begin && tap < end) state = Reduction::take_earlier(state, read(tap));
            states[tap] = state;
          });
          State after = reduction.start;
          unrolled<together>([&](int output) POOL_INLINE_LAMBDA {
            if (output > 0) {
              if (kernel + output > begin && kernel + output <= end)
                after = Reduction::take(after, read(kernel + output - 1));
              states[output] =
                  Reduction::recoded(Reduction::take(states[output], after), -output * code_step);
            }
            reduction.write(reduction.settled(states[output]), divisor,
                            to + (first + output) * to_step, Whole());
          });
        });
  });
}

template <Reducer R, Role>
struct Entry {
  static constexpr AreaFunction function() {
    if constexpr (is_common(R, isa) && !matches_codes(R.reading))
      return roll<Reduction<R>>;
    else
      return nullptr;
  }
};

}  // namespace

constinit const CompiledPass roll_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
