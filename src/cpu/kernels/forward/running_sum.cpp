// Sums of integers are exact, so each window is the one before, plus
// the position that enters and less the one that leaves. A strip of the length goes down the line
// together, which reads the memory in order.
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class VectorReducer, class Vectors>
class RunningSum {
  using State = typename VectorReducer::State;
  static constexpr int lanes = VectorReducer::lanes;
  static constexpr int strip_size = 8192 / sizeof(State);

 public:
  [[gnu::noinline]] static void run(const SlidingArguments& arguments) {
    const int64_t length = larger(arguments.length, lanes);
    const int64_t vectors = (length + lanes - 1) / lanes;
    for_each_row<0>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      if (vectors == 1) return run_strip<1>(arguments, from, to, 1, 0);
      for (int64_t first = 0; first < vectors; first += strip_size) {
        run_strip<0>(arguments, from + first * lanes, to + first * lanes,
                     static_cast<int>(smaller(strip_size, vectors - first)),
                     length - (first + 1) * lanes);
      }
    });
  }

 private:
  // `Fixed` is the number of vectors, or 0 for any. None starts after lane `last`.
  template <int Fixed>
  POOL_INLINE static void run_strip(const SlidingArguments& arguments, int64_t from, int64_t to,
                                    int size, int64_t last) {
    const VectorReducer reducer(arguments);
    const auto divisor = reducer.divisor(arguments.divisor);
    const Vectors vectors(arguments, arguments.length);
    const Line line = arguments.line;
    const int64_t end = line.step.to == arguments.length ? to + line.outputs * arguments.length : 0;
    hn::Vec<typename VectorReducer::Tag> sums[Fixed > 0 ? Fixed : strip_size];
    const auto for_each_vector = [&](const auto& visit) POOL_INLINE_LAMBDA {
      repeat<Fixed>(size, [&](int number) POOL_INLINE_LAMBDA {
        visit(sums[number], smaller(number * lanes, last));
      });
    };
    const auto read = [&](int64_t position, int64_t lane) POOL_INLINE_LAMBDA {
      if (static_cast<uint64_t>(position) >= static_cast<uint64_t>(line.inputs))
        return reducer.start.value;
      const int64_t at = from + position * line.step.from + lane;
      return reducer.read(at, 0, vectors.to_read(at)).value;
    };

    for_each_vector([&](auto& sum, int64_t) POOL_INLINE_LAMBDA { sum = reducer.start.value; });
    const int64_t reach = line.start + line.kernel - 1;
    for (int64_t position = larger(line.start, 0); position < smaller(reach, line.inputs);
         ++position) {
      for_each_vector([&](auto& sum, int64_t lane)
                          POOL_INLINE_LAMBDA { sum = hn::Add(sum, read(position, lane)); });
    }
    for (int64_t output = 0; output < line.outputs; ++output, to += line.step.to) {
      for_each_vector([&](auto& sum, int64_t lane) POOL_INLINE_LAMBDA {
        const auto whole = hn::Add(sum, read(reach + output, lane));
        sum = hn::Sub(whole, read(line.start + output, lane));
        reducer.write(State{whole}, divisor, to + lane, vectors.to_write(end - to - lane));
      });
    }
  }
};

}  // namespace

constinit const KernelTable<SlidingArguments> running_sum_table =
    compile_kernel<SlidingArguments>([]<Reducer R, Role> {
      constexpr bool has_full = isa != Isa::sse42 || is_fast<R>;
      if constexpr (sums_integers(R))
        return run_widest<R, RunningSum, has_full, false, SlidingArguments>;
    });

POOL_END_VECTOR_CODE
