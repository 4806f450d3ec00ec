// Windows of 3x3 or 5x5 at stride 1, in any layout with dense pixels. Lanes lie along a row. A
// vector reduces each row's taps once, and carries them down to the windows below. Taps beyond the
// ends of a row are masked, so there are no border pixels to do apart.
#include "cpu/kernels/interface/stencil.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

constexpr int block_rows = 4;

// Outputs [first, end) of some images, which start at these offsets.
struct Band {
  int64_t from, to, images, first, end;
  int64_t ahead;  // the hardware cannot prefetch several short rows at once
};

using MiddleFunction = void (*)(const StencilArguments&, const Band&, int64_t begin, int64_t end);
using ColumnFunction = void (*)(const StencilArguments&, const Band&, int64_t lane);

// Cuts the planes into bands, and their rows into a middle and ends. Not all reducers have the
// former.
[[gnu::noinline]] void run_bands(const StencilArguments& arguments, int lanes,
                                 MiddleFunction run_middle, ColumnFunction run_column) {
  const Loop& images = arguments.loops[0];
  const int64_t rows = arguments.rows.outputs;
  const int64_t length = arguments.columns.outputs * arguments.channels;
  int64_t begin = clamped(-arguments.columns.start * arguments.channels, 0, length);
  int64_t end =
      smaller((arguments.columns.inputs - arguments.columns.start - arguments.columns.kernel + 1) *
                  arguments.channels,
              length);
  // The ends of a row are done in whole vectors, which leaves less for the middle.
  begin = (begin + lanes - 1) / lanes * lanes;
  end = length - (length - end + lanes - 1) / lanes * lanes;
  if (run_middle == nullptr || end - begin < 2 * lanes || rows < block_rows) begin = end = length;
  // The ends are done after the middle, while it is in the cache.
  const int64_t row_bytes = larger(arguments.rows.step.from, 1) * (vector_bytes / lanes);
  const int64_t height = clamped(16384 / row_bytes, 16, 64) / block_rows * block_rows;
  const int64_t at_once = larger(8192 / (rows * row_bytes), 1);
  const int64_t ahead = row_bytes > 2048
                            ? 2 * arguments.channels + 8 * lanes
                            : (begin < end ? 2 * block_rows : smaller(rows, height) * at_once) *
                                  arguments.rows.step.from;
  for_each_row<1>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t image = 0; image < images.count; image += at_once) {
      Band band = {from + image * images.from,
                   to + image * images.to,
                   smaller(at_once, images.count - image),
                   0,
                   0,
                   ahead};
      for (; band.first < rows; band.first = band.end) {
        band.end = rows - band.first < height + height / 2 ? rows : band.first + height;
        if (begin < end) run_middle(arguments, band, begin, end);
        for (int64_t lane = 0; lane < length; lane += lanes) {
          if (lane == begin) lane = end;
          if (lane < length)
            run_column(arguments, band, clamped(lane, 0, larger(length - lanes, 0)));
        }
      }
    }
  });
}

template <class VectorReducer, int Side>
class Stencil {
  using State = typename VectorReducer::State;
  using Tag = typename VectorReducer::Tag;
  static constexpr int lanes = VectorReducer::lanes;

  // Number n has the last n + 1 rows, so the last is a whole window.
  struct Carry {
    POOL_INLINE explicit Carry(const State& start) {
      unrolled<Side>([&](int number) POOL_INLINE_LAMBDA { partial[number] = start; });
    }
    POOL_INLINE void add(const State& row, int64_t index_step) {
      unrolled<Side - 1>([&](int step) POOL_INLINE_LAMBDA {
        const int number = Side - 1 - step;
        partial[number] = VectorReducer::take(partial[number - 1],
                                              VectorReducer::reindexed(row, number * index_step));
      });
      partial[0] = row;
    }
    State partial[Side];
  };

 public:
  static void run(const StencilArguments& arguments) {
    // With 5 taps a row, other types are as fast one axis at a time.
    constexpr Reducer kind = VectorReducer::kind;
    constexpr bool is_direct =
        kind.element == DataType::f32 || sizeof(typename VectorReducer::Work) == 1;
    if constexpr (is_fast<kind> && (Side == 3 || is_direct))
      run_bands(arguments, lanes, run_middle, run_column);
    else
      run_bands(arguments, lanes, nullptr, run_column);
  }

 private:
  POOL_INLINE static double rows_counted(const StencilArguments& arguments, int64_t output) {
    const int64_t first = arguments.rows.start + output;
    return arguments.counts_rows
               ? static_cast<double>(smaller(first + Side, arguments.rows.inputs) -
                                     larger(first, 0))
               : 1;
  }

  // Blocks of rows, two vectors at a time so as to use up each cache line.
  [[gnu::noinline]] static void run_middle(const StencilArguments& arguments, const Band& band,
                                           int64_t begin, int64_t end) {
    const VectorReducer reducer(arguments);
    const Line& rows = arguments.rows;
    const int64_t pixel = arguments.channels;
    const int64_t from_step = rows.step.from;
    const int64_t to_step = rows.step.to;
    const int64_t index_step = rows.step.index;
    const int64_t ahead = band.ahead;
    const double row_divisor = arguments.divisor * (arguments.counts_columns ? Side : 1);
    const auto even = reducer.divisor(row_divisor * (arguments.counts_rows ? Side : 1));
    for (int64_t image = 0; image < band.images; ++image) {
      cover(band.first, band.end, block_rows, [&](int64_t first) POOL_INLINE_LAMBDA {
        const int64_t top = rows.start + first;
        const int64_t from = band.from + image * arguments.loops[0].from + top * from_step +
                             arguments.columns.start * pixel;
        const int64_t to = band.to + image * arguments.loops[0].to + first * to_step;
        const auto sweep_row = [&](const auto& is_real, const auto& divisor_of) POOL_INLINE_LAMBDA {
          cover(begin, end, 2 * lanes, [&](int64_t lane) POOL_INLINE_LAMBDA {
            Carry carries[2] = {Carry(reducer.start), Carry(reducer.start)};
            Cursor cursor = reducer.moved(from + lane);
            unrolled<block_rows + Side - 1>([&](int row) POOL_INLINE_LAMBDA {
              unrolled<2>([&](int unit) POOL_INLINE_LAMBDA {
                const auto read = [&](int tap) POOL_INLINE_LAMBDA {
                  return reducer.read(cursor, tap * pixel + unit * lanes, tap, Whole());
                };
                carries[unit].add(is_real(row) ? across(reducer, read) : reducer.start, index_step);
                if (const int output = row - (Side - 1); output >= 0) {
                  reducer.write(carries[unit].partial[Side - 1], divisor_of(output),
                                to + output * to_step + lane + unit * lanes, Whole());
                }
              });
              if (row >= Side - 1) {
                VectorReducer::prefetch_pair(cursor, ahead);
                reducer.prefetch_result_pair(to + (row - Side + 1) * to_step + lane + ahead);
              }
              cursor = reducer.moved(cursor, from_step);
            });
          });
        };
        const int64_t bottom = rows.inputs - top;
        if (Side == 3 && top >= 0 && bottom >= block_rows + Side - 1) {
          return sweep_row([](int) POOL_INLINE_LAMBDA { return true; },
                           [&](int) POOL_INLINE_LAMBDA -> auto& { return even; });
        }
        typename VectorReducer::Divisor divisors[block_rows];
        for (int row = 0; row < block_rows; ++row) {
          divisors[row] = arguments.counts_rows
                              ? reducer.divisor(row_divisor * rows_counted(arguments, first + row))
                              : even;
        }
        sweep_row([&](int row) POOL_INLINE_LAMBDA { return row >= -top && row < bottom; },
                  [&](int output) POOL_INLINE_LAMBDA -> auto& { return divisors[output]; });
      });
    }
  }

  template <class Read>
  POOL_INLINE static State across(const VectorReducer& reducer, const Read& read) {
    State state = reducer.first(read(0));
    unrolled<Side - 1>(
        [&](int tap) POOL_INLINE_LAMBDA { state = VectorReducer::take(state, read(tap + 1)); });
    return state;
  }

  // One vector, anywhere in the row, all the way down a band.
  [[gnu::noinline]] static void run_column(const StencilArguments& arguments, const Band& band,
                                           int64_t lane) {
    const VectorReducer reducer(arguments);
    const Line& rows = arguments.rows;
    const int64_t inputs = rows.inputs;
    const int64_t from_step = rows.step.from;
    const int64_t to_step = rows.step.to;
    const int64_t index_step = rows.step.index;
    const int64_t pixel = arguments.channels;
    const int64_t length = arguments.columns.outputs * pixel;
    const int64_t first_tap = lane + arguments.columns.start * pixel;
    hn::Mask<Tag> masks[Side];
    unrolled<Side>([&](int tap) POOL_INLINE_LAMBDA {
      masks[tap] = lanes_between(Tag(), -first_tap - tap * pixel,
                                 (arguments.columns.inputs - tap) * pixel - first_tap);
    });
    const bool counts =
        VectorReducer::divides && (arguments.counts_columns || arguments.counts_rows);
    alignas(vector_bytes) float columns[larger(lanes, lanes_of<FullTag<float>>)];
    if (counts) count_columns(arguments, first_tap, columns);
    const auto divisor = reducer.divisor(arguments.divisor);
    const double even_rows = arguments.divisor * (arguments.counts_rows ? Side : 1);
    const int64_t ahead = band.ahead;
    const uint64_t first_safe = arguments.readable.begin;
    const uint64_t safe_count = larger(
        arguments.readable.end - arguments.readable.begin - (Side - 1) * pixel - lanes + 1, 0);

    for (int64_t image = 0; image < band.images; ++image) {
      int64_t row = rows.start + band.first;
      int64_t from = band.from + image * arguments.loops[0].from + row * from_step + first_tap;
      int64_t to = band.to + image * arguments.loops[0].to + band.first * to_step + lane;
      // Only a row that is shorter than a vector leaves junk.
      const int64_t limit = to_step == length ? to + (band.end - band.first) * length : 0;
      Carry carry(reducer.start);
      const auto advance = [&]() POOL_INLINE_LAMBDA {
        State state = reducer.start;
        if (static_cast<uint64_t>(row) < static_cast<uint64_t>(inputs)) [[likely]] {
          if (from - first_safe < safe_count) [[likely]] {
            const Cursor cursor = reducer.moved(from);
            VectorReducer::prefetch_at(cursor, ahead);
            state = across(reducer, [&](int tap) POOL_INLINE_LAMBDA {
              return reducer.keep_lanes(reducer.read(cursor, tap * pixel, tap, Whole()),
                                        masks[tap]);
            });
          } else {
            state = across_carefully(arguments, from, from - first_tap);
          }
        }
        carry.add(state, index_step);
        ++row, from += from_step;
      };
      for (int step = 1; step < Side; ++step) advance();
      for (int64_t left = band.end - band.first; left > 0; --left, to += to_step) {
        advance();
        reducer.prefetch_results(to + ahead);
        const AtMost amount = up_to(limit, to, length);
        if (counts) {
          const bool is_even = row >= Side && row <= inputs;
          const double factor =
              is_even ? even_rows
                      : arguments.divisor * rows_counted(arguments, row - Side - rows.start);
          reducer.write(carry.partial[Side - 1], LaneDivisors{factor, columns}, to, amount);
        } else {
          reducer.write(carry.partial[Side - 1], divisor, to, amount);
        }
      }
    }
  }

  POOL_INLINE static void count_columns(const StencilArguments& arguments, int64_t first_tap,
                                        float* columns) {
    const FullTag<float> d;
    for (int part = 0; part < lanes; part += lanes_of<FullTag<float>>) {
      auto count = hn::Zero(d);
      for (int tap = 0; arguments.counts_columns && tap < Side; ++tap) {
        const int64_t first = first_tap + part + tap * arguments.channels;
        const auto is_real =
            lanes_between(d, -first, arguments.columns.inputs * arguments.channels - first);
        count = hn::Add(count, hn::IfThenElseZero(is_real, hn::Set(d, 1)));
      }
      hn::Store(hn::Max(count, hn::Set(d, 1)), d, columns + part);
    }
  }

  // Reads nothing outside the row that starts at `row`.
  [[gnu::noinline]] static State across_carefully(const StencilArguments& arguments, int64_t at,
                                                  int64_t row) {
    const VectorReducer reducer(arguments);
    const Within real = {row, row + arguments.columns.inputs * arguments.channels};
    State state = reducer.start;
    for (int tap = 0; tap < Side; ++tap, at += arguments.channels) {
      const auto is_real = lanes_between(Tag(), real.begin - at, real.end - at);
      if (hn::AllFalse(Tag(), is_real)) continue;
      state = VectorReducer::take(state, reducer.keep_lanes(reducer.read(at, tap, real), is_real));
    }
    return state;
  }
};

template <Reducer R>
void stencil(const StencilArguments& arguments) {
  arguments.columns.kernel == 3 ? Stencil<Vectorized<R>, 3>::run(arguments)
                                : Stencil<Vectorized<R>, 5>::run(arguments);
}

}  // namespace

constinit const KernelTable<StencilArguments> stencil_table =
    compile_kernel<StencilArguments>([]<Reducer R, Role> {
      if constexpr (number_of(R) >= 0 && tier<R> >= Tier::shaped && !matches_indices(R.reading))
        return stencil<R>;
    });

POOL_END_VECTOR_CODE
