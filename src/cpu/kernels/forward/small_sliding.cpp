// Short windows at stride 1 along one line. Lanes lie across the line. Four neighbouring
// results share all but three taps at each end, so each takes a quarter of the loads.
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class VectorReducer>
[[gnu::noinline]] void small_sliding(const SlidingArguments& arguments) {
  using State = typename VectorReducer::State;
  constexpr int together = 4;
  const VectorReducer reducer(arguments);
  const auto divisor = reducer.divisor(arguments.divisor);
  const int64_t kernel = arguments.line.kernel;
  const int64_t from_step = arguments.line.step.from;
  const int64_t to_step = arguments.line.step.to;
  const int64_t index_step = arguments.line.step.index;
  assert(kernel >= together - 1 && arguments.line.outputs >= together);

  cover(0, arguments.line.outputs, together, [&](int64_t first) POOL_INLINE_LAMBDA {
    // Taps are numbered from the first window's start. These are the real ones.
    const int64_t start = arguments.line.start + first;
    const int64_t begin = -start;
    const int64_t end = arguments.line.inputs - start;
    const int64_t shared_begin = larger(begin, together - 1);
    const int64_t shared_end = smaller(end, kernel);
    for_each_vector<VectorReducer::lanes>(
        arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
          const Cursor cursor = reducer.moved(from);
          const auto read = [&](int64_t tap) POOL_INLINE_LAMBDA {
            return reducer.read(cursor, (start + tap) * from_step, tap * index_step, Whole());
          };
          State states[together];
          State state = reducer.start;
          for (int64_t tap = shared_begin; tap < shared_end; ++tap)
            state = VectorReducer::take(state, read(tap));
          states[together - 1] = state;
          unrolled<together - 1>([&](int step) POOL_INLINE_LAMBDA {
            const int tap = together - 2 - step;
            if (tap >= begin && tap < end) state = VectorReducer::take_earlier(state, read(tap));
            states[tap] = state;
          });
          State after = reducer.start;
          unrolled<together>([&](int output) POOL_INLINE_LAMBDA {
            if (output > 0) {
              if (kernel + output > begin && kernel + output <= end)
                after = VectorReducer::take(after, read(kernel + output - 1));
              states[output] = VectorReducer::reindexed(VectorReducer::take(states[output], after),
                                                        -output * index_step);
            }
            reducer.write(reducer.settled(states[output]), divisor, to + (first + output) * to_step,
                          Whole());
          });
        });
  });
}

}  // namespace

constinit const KernelTable<SlidingArguments> small_sliding_table =
    compile_kernel<SlidingArguments>([]<Reducer R, Role> {
      if constexpr (is_fast<R> && !matches_indices(R.reading)) return small_sliding<Vectorized<R>>;
    });

POOL_END_VECTOR_CODE
