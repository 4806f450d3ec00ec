// Windows of 3x3 or 5x5 at stride 1, in any layout with dense pixels. Lanes lie along a row. A
// vector reduces each row's taps once, and carries them down to the windows below. Taps beyond the
// ends of a row are masked, so there are no border pixels to do apart.
#include "cpu/kernels/passes/sweep.hpp"
#include "cpu/kernels/passes/table.hpp"
#include "cpu/kernels/passes/wide_stencil.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

constexpr int block_rows = 4;

// Outputs [first, end) of some images, which start at these offsets.
struct Band {
  int64_t from, to, images, first, end;
  int64_t ahead;  // the hardware cannot prefetch several short rows at once
};

using MiddleFunction = void (*)(const Area&, const Band&, int64_t begin, int64_t end);
using ColumnFunction = void (*)(const Area&, const Band&, int64_t lane);

// Cuts an area into bands, and their rows into a middle and ends. Not all reducers have the former.
[[gnu::noinline]] void run_bands(const Area& area, int lanes, MiddleFunction run_middle,
                                 ColumnFunction run_column) {
  const Extent& images = area.loops[0];
  const int64_t rows = area.rows.outputs;
  const int64_t length = area.line.outputs * area.length;
  int64_t begin = clamped(-area.line.start * area.length, 0, length);
  int64_t end =
      smaller((area.line.inputs - area.line.start - area.line.kernel + 1) * area.length, length);
  // The ends of a row are done in whole vectors, which leaves less for the middle.
  begin = (begin + lanes - 1) / lanes * lanes;
  end = length - (length - end + lanes - 1) / lanes * lanes;
  if (run_middle == nullptr || end - begin < 2 * lanes || rows < block_rows) begin = end = length;
  // The ends are done after the middle, while it is in the cache.
  const int64_t row_bytes = larger(area.rows.step.from, 1) * (vector_bytes / lanes);
  const int64_t height = clamped(16384 / row_bytes, 16, 64) / block_rows * block_rows;
  const int64_t at_once = larger(8192 / (rows * row_bytes), 1);
  const int64_t ahead =
      row_bytes > 2048
          ? 2 * area.length + 8 * lanes
          : (begin < end ? 2 * block_rows : smaller(rows, height) * at_once) * area.rows.step.from;
  for_each_row<1>(area, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t image = 0; image < images.count; image += at_once) {
      Band band = {from + image * images.from,
                   to + image * images.to,
                   smaller(at_once, images.count - image),
                   0,
                   0,
                   ahead};
      for (; band.first < rows; band.first = band.end) {
        band.end = rows - band.first < height + height / 2 ? rows : band.first + height;
        if (begin < end) run_middle(area, band, begin, end);
        for (int64_t lane = 0; lane < length; lane += lanes) {
          if (lane == begin) lane = end;
          if (lane < length) run_column(area, band, clamped(lane, 0, larger(length - lanes, 0)));
        }
      }
    }
  });
}

template <class Reduction, int Side>
class Stencil {
  using State = typename Reduction::State;
  using Tag = typename Reduction::Tag;
  static constexpr int lanes = Reduction::lanes;

  // Number n has the last n + 1 rows, so the last is a whole window.
  struct Carry {
    POOL_INLINE explicit Carry(const State& start) {
      unrolled<Side>([&](int number) POOL_INLINE_LAMBDA { partial[number] = start; });
    }
    POOL_INLINE void add(const State& row, int64_t code_step) {
      unrolled<Side - 1>([&](int step) POOL_INLINE_LAMBDA {
        const int number = Side - 1 - step;
        partial[number] =
            Reduction::take(partial[number - 1], Reduction::recoded(row, number * code_step));
      });
      partial[0] = row;
    }
    State partial[Side];
  };

 public:
  static void run(const Area& area) {
    // With 5 taps a row, other types are as fast one axis at a time.
    constexpr Reducer reducer = Reduction::reducer;
    constexpr bool is_direct =
        reducer.element == DataType::f32 || sizeof(typename Reduction::Work) == 1;
    if constexpr (is_common(reducer, isa) && (Side == 3 || is_direct))
      run_bands(area, lanes, run_middle, run_column);
    else
      run_bands(area, lanes, nullptr, run_column);
  }

 private:
  // With `counts_taps`, a window is divided by its real taps along that axis.
  POOL_INLINE static double rows_counted(const Line& rows, int64_t output) {
    const int64_t first = rows.start + output;
    return rows.counts_taps
               ? static_cast<double>(smaller(first + Side, rows.inputs) - larger(first, 0))
               : 1;
  }

  // Blocks of rows, two vectors at a time so as to use up each cache line.
  [[gnu::noinline]] static void run_middle(const Area& area, const Band& band, int64_t begin,
                                           int64_t end) {
    const Reduction reduction(area);
    const Line& rows = area.rows;
    const int64_t pixel = area.length;
    const int64_t from_step = rows.step.from;
    const int64_t to_step = rows.step.to;
    const int64_t code_step = rows.step.code;
    const int64_t ahead = band.ahead;
    const double row_divisor = area.divisor * (area.line.counts_taps ? Side : 1);
    const auto even = reduction.divisor(row_divisor * (rows.counts_taps ? Side : 1));
    for (int64_t image = 0; image < band.images; ++image) {
      cover(band.first, band.end, block_rows, [&](int64_t first) POOL_INLINE_LAMBDA {
        const int64_t top = rows.start + first;
        const int64_t from =
            band.from + image * area.loops[0].from + top * from_step + area.line.start * pixel;
        const int64_t to = band.to + image * area.loops[0].to + first * to_step;
        const auto sweep_row = [&](const auto& is_real, const auto& divisor_of) POOL_INLINE_LAMBDA {
          cover(begin, end, 2 * lanes, [&](int64_t lane) POOL_INLINE_LAMBDA {
            Carry carries[2] = {Carry(reduction.start), Carry(reduction.start)};
            Cursor cursor = reduction.moved(from + lane);
            unrolled<block_rows + Side - 1>([&](int row) POOL_INLINE_LAMBDA {
              unrolled<2>([&](int unit) POOL_INLINE_LAMBDA {
                const auto read = [&](int tap) POOL_INLINE_LAMBDA {
                  return reduction.read(cursor, tap * pixel + unit * lanes, tap, Whole());
                };
                carries[unit].add(is_real(row) ? across(reduction, read) : reduction.start,
                                  code_step);
                if (const int output = row - (Side - 1); output >= 0) {
                  reduction.write(carries[unit].partial[Side - 1], divisor_of(output),
                                  to + output * to_step + lane + unit * lanes, Whole());
                }
              });
              if (row >= Side - 1) {
                Reduction::prefetch_pair(cursor, ahead);
                reduction.prefetch_result_pair(to + (row - Side + 1) * to_step + lane + ahead);
              }
              cursor = reduction.moved(cursor, from_step);
            });
          });
        };
        const int64_t bottom = rows.inputs - top;
        if (Side == 3 && top >= 0 && bottom >= block_rows + Side - 1) {
          return sweep_row([](int) POOL_INLINE_LAMBDA { return true; },
                           [&](int) POOL_INLINE_LAMBDA -> auto& { return even; });
        }
        typename Reduction::Divisor divisors[block_rows];
        for (int row = 0; row < block_rows; ++row) {
          divisors[row] = rows.counts_taps
                              ? reduction.divisor(row_divisor * rows_counted(rows, first + row))
                              : even;
        }
        sweep_row([&](int row) POOL_INLINE_LAMBDA { return row >= -top && row < bottom; },
                  [&](int output) POOL_INLINE_LAMBDA -> auto& { return divisors[output]; });
      });
    }
  }

  template <class Read>
  POOL_INLINE static State across(const Reduction& reduction, const Read& read) {
    State state = reduction.first(read(0));
    unrolled<Side - 1>([&](int tap)
                           POOL_INLINE_LAMBDA { state = Reduction::take(state, read(tap + 1)); });
    return state;
  }

  // One vector, anywhere in the row, all the way down a band.
  [[gnu::noinline]] static void run_column(const Area& area, const Band& band, int64_t lane) {
    const Reduction reduction(area);
    const Line& rows = area.rows;
    const int64_t inputs = rows.inputs;
    const int64_t from_step = rows.step.from;
    const int64_t to_step = rows.step.to;
    const int64_t code_step = rows.step.code;
    const int64_t pixel = area.length;
    const int64_t length = area.line.outputs * pixel;
    const int64_t first_tap = lane + area.line.start * pixel;
    hn::Mask<Tag> masks[Side];
    unrolled<Side>([&](int tap) POOL_INLINE_LAMBDA {
      masks[tap] = lanes_between(Tag(), -first_tap - tap * pixel,
                                 (area.line.inputs - tap) * pixel - first_tap);
    });
    const bool counts = Reduction::divides && (area.line.counts_taps || rows.counts_taps);
    alignas(vector_bytes) float columns[larger(lanes, lanes_of<FullTag<float>>)];
    if (counts) count_columns(area, first_tap, columns);
    const auto divisor = reduction.divisor(area.divisor);
    const double even_rows = area.divisor * (rows.counts_taps ? Side : 1);
    const int64_t ahead = band.ahead;
    const uint64_t first_safe = area.readable_from;
    const uint64_t safe_count =
        larger(area.readable - area.readable_from - (Side - 1) * pixel - lanes + 1, 0);

    for (int64_t image = 0; image < band.images; ++image) {
      int64_t row = rows.start + band.first;
      int64_t from = band.from + image * area.loops[0].from + row * from_step + first_tap;
      int64_t to = band.to + image * area.loops[0].to + band.first * to_step + lane;
      // Only a row that is shorter than a vector leaves junk.
      const int64_t limit = to_step == length ? to + (band.end - band.first) * length : 0;
      Carry carry(reduction.start);
      const auto advance = [&]() POOL_INLINE_LAMBDA {
        State state = reduction.start;
        if (static_cast<uint64_t>(row) < static_cast<uint64_t>(inputs)) [[likely]] {
          if (from - first_safe < safe_count) [[likely]] {
            const Cursor cursor = reduction.moved(from);
            Reduction::prefetch_at(cursor, ahead);
            state = across(reduction, [&](int tap) POOL_INLINE_LAMBDA {
              return reduction.keep_lanes(reduction.read(cursor, tap * pixel, tap, Whole()),
                                          masks[tap]);
            });
          } else {
            state = across_carefully(area, from, from - first_tap);
          }
        }
        carry.add(state, code_step);
        ++row, from += from_step;
      };
      for (int step = 1; step < Side; ++step) advance();
      for (int64_t left = band.end - band.first; left > 0; --left, to += to_step) {
        advance();
        reduction.prefetch_results(to + ahead);
        const AtMost amount = up_to(limit, to, length);
        if (counts) {
          const bool is_even = row >= Side && row <= inputs;
          const double factor =
              is_even ? even_rows : area.divisor * rows_counted(rows, row - Side - rows.start);
          reduction.write(carry.partial[Side - 1], LaneDivisors{factor, columns}, to, amount);
        } else {
          reduction.write(carry.partial[Side - 1], divisor, to, amount);
        }
      }
    }
  }

  POOL_INLINE static void count_columns(const Area& area, int64_t first_tap, float* columns) {
    const FullTag<float> d;
    for (int part = 0; part < lanes; part += lanes_of<FullTag<float>>) {
      auto count = hn::Zero(d);
      for (int tap = 0; area.line.counts_taps && tap < Side; ++tap) {
        const int64_t first = first_tap + part + tap * area.length;
        const auto is_real = lanes_between(d, -first, area.line.inputs * area.length - first);
        count = hn::Add(count, hn::IfThenElseZero(is_real, hn::Set(d, 1)));
      }
      hn::Store(hn::Max(count, hn::Set(d, 1)), d, columns + part);
    }
  }

  // Reads nothing outside the row that starts at `row`.
  [[gnu::noinline]] static State across_carefully(const Area& area, int64_t at, int64_t row) {
    const Reduction reduction(area);
    const Within real = {row, row + area.line.inputs * area.length};
    State state = reduction.start;
    for (int tap = 0; tap < Side; ++tap, at += area.length) {
      const auto is_real = lanes_between(Tag(), real.begin - at, real.end - at);
      if (hn::AllFalse(Tag(), is_real)) continue;
      state = Reduction::take(state, reduction.keep_lanes(reduction.read(at, tap, real), is_real));
    }
    return state;
  }
};

template <Reducer R>
void stencil(const Area& area) {
  if constexpr (is_common(R, isa) && !keeps_codes(R.fold)) {
    if (WideStencil<Reduction<R>>::can_take(area)) return WideStencil<Reduction<R>>::run(area);
  }
  area.line.kernel == 3 ? Stencil<Reduction<R>, 3>::run(area) : Stencil<Reduction<R>, 5>::run(area);
}

template <Reducer R, Role Which>
struct Entry {
  static constexpr AreaFunction function() {
    constexpr bool is_worth_it = is_common(R, isa) || backs_common(R, isa);
    if constexpr (number_of(R) >= 0 && is_worth_it && !matches_codes(R.reading))
      return stencil<R>;
    else
      return nullptr;
  }
};

}  // namespace

constinit const CompiledPass stencil_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
