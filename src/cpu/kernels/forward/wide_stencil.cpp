// Windows of 3x3 at stride 1, without indices, where a pixel fills two vectors or more. Two rows of
// results are walked together, so that each element is read and widened twice, where Stencil does
// so four times.
#include "cpu/kernels/interface/stencil.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class VectorReducer>
class WideStencil {
  using State = typename VectorReducer::State;
  static constexpr int lanes = VectorReducer::lanes;

 public:
  [[gnu::noinline]] static void run(const StencilArguments& arguments) {
    assert(arguments.columns.kernel == 3 && arguments.channels >= 2 * lanes);
    const VectorReducer reducer(arguments);
    const Line& rows = arguments.rows;
    const Line& line = arguments.columns;
    // By whether a window has all its rows, and all its columns.
    typename VectorReducer::Divisor divisors[2][2];
    for (int number = 0; number < 4; ++number) {
      divisors[number / 2][number % 2] =
          reducer.divisor(arguments.divisor * (arguments.counts_rows ? 2 + number / 2 : 1) *
                          (arguments.counts_columns ? 2 + number % 2 : 1));
    }
    const int64_t pixel = arguments.channels;
    const int64_t from_step = rows.step.from;
    const int64_t to_step = rows.step.to;
    const bool has_left = line.start >= 0;
    const bool has_right = line.start + line.outputs + 1 < line.inputs;

    const bool fetches = arguments.outgrows_caches;
    int64_t later_from = 0, later_to = 0;

    const auto walk = [&](int64_t from, int64_t to, bool has_top,
                          bool has_bottom) POOL_INLINE_LAMBDA {
      // Two vectors in each of the two rows: their last column, and their last two.
      State lasts[4], pairs[4];
      unrolled<4>([&](int unit) POOL_INLINE_LAMBDA { lasts[unit] = pairs[unit] = reducer.start; });
      const auto* const upper = divisors[has_top];
      const auto* const lower = divisors[has_bottom];
      const auto write = [&](int unit, const State& sum, bool is_whole) POOL_INLINE_LAMBDA {
        reducer.write(sum, (unit < 2 ? upper : lower)[is_whole],
                      to + unit / 2 * to_step + unit % 2 * lanes, Whole());
      };
      for (int64_t column = has_left ? 0 : 1; column < line.outputs + 1 + has_right; ++column) {
        const Cursor cursor = reducer.moved(from + column * pixel);
        // The walk goes by strides, so it asks for the next two rows in the order of memory.
        if (fetches) {
          unrolled<2>([&](int row) POOL_INLINE_LAMBDA {
            VectorReducer::prefetch_pair(reducer.moved(later_from), row * from_step);
            reducer.prefetch_result_pair(later_to + row * to_step);
          });
          later_from += 2 * lanes, later_to += 2 * lanes;
        }
        State sums[4];
        unrolled<2>([&](int unit) POOL_INLINE_LAMBDA {
          const auto add = [&](const State& sum, int row) POOL_INLINE_LAMBDA {
            return VectorReducer::take(
                sum, reducer.read(cursor, row * from_step + unit * lanes, 0, Whole()));
          };
          const State middle = add(add(reducer.start, 1), 2);
          sums[unit] = has_top ? add(middle, 0) : middle;
          sums[2 + unit] = has_bottom ? add(middle, 3) : middle;
        });
        if (column >= 2) {
          unrolled<4>([&](int unit) POOL_INLINE_LAMBDA {
            write(unit, VectorReducer::take(pairs[unit], sums[unit]), has_left || column > 2);
          });
          to += pixel;
        }
        unrolled<4>([&](int unit) POOL_INLINE_LAMBDA {
          pairs[unit] = VectorReducer::take(lasts[unit], sums[unit]);
          lasts[unit] = sums[unit];
        });
      }
      if (!has_right)
        unrolled<4>([&](int unit) POOL_INLINE_LAMBDA { write(unit, pairs[unit], false); });
    };

    for_each_row<0>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
      cover(0, rows.outputs, 2, [&](int64_t row) POOL_INLINE_LAMBDA {
        const int64_t top = rows.start + row;
        later_from = from + (top + 4) * from_step, later_to = to + (row + 2) * to_step;
        cover(0, pixel, 2 * lanes, [&](int64_t lane) POOL_INLINE_LAMBDA {
          walk(from + top * from_step + line.start * pixel + lane, to + row * to_step + lane,
               top >= 0, top + 3 < rows.inputs);
        });
      });
    });
  }
};

}  // namespace

constinit const KernelTable<StencilArguments> wide_stencil_table =
    compile_kernel<StencilArguments>([]<Reducer R, Role> {
      if constexpr (number_of(R) >= 0 && is_fast<R> && !keeps_indices(R.fold) &&
                    !matches_indices(R.reading))
        return WideStencil<Vectorized<R>>::run;
    });

POOL_END_VECTOR_CODE
