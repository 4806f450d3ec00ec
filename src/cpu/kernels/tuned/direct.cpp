// Forward pooling where a pixel fills at least a vector: lanes are channels, and each result is
// reduced in registers straight from the source. Rows are cut into areas whose windows are clipped
// alike: the interior, and each border column.
#include "cpu/kernels/tuned/kernels.hpp"
#include "cpu/kernels/tuned/row_runs.hpp"
#include "cpu/kernels/tuned/units.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

struct AreaJob {
  const Problem& problem;
  const RowRunSettings& settings;
  const Buffers& buffers;
  const WindowRows& rows;
  Area area;
  int columns;  // real taps in each of the rows
  int first_tap;
  int64_t divisor;
};

// `Columns` is job.columns, or 0 for any.
template <class Reduction, int Columns>
[[gnu::noinline]] void reduce_area(const AreaJob& job) {
  using T = typename Reduction::Element;
  const auto results = results_of<Reduction>(job.problem, job.buffers, job.settings.reduction);
  const Reduction& reduction = results.reduction;
  const auto divisor = Reduction::divisor(job.divisor);
  const T* const source = input_of<T>(job.problem, job.buffers);
  const WindowRows& rows = job.rows;
  const int row_count = rows.count;
  const int columns = job.columns;
  const int first_tap = job.first_tap;
  const int64_t lanes = job.settings.images.lanes;
  const int64_t tap_step = job.problem.axes[2].dilation * lanes;
  const auto reduce = [&](int64_t from, int64_t to, const UnitOffsets& offsets) POOL_INLINE_LAMBDA {
    typename Reduction::State states[units];
    unrolled<units>([&](int unit) POOL_INLINE_LAMBDA { states[unit] = reduction.start; });
    int row = 0;
    do {
      const T* taps = source + from + rows.offsets[row];
      const int tap = rows.taps[row] + first_tap;
      repeat<Columns>(columns, [&](int k) POOL_INLINE_LAMBDA {
        unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
          states[unit] =
              reduction.take(states[unit], load(reduction, taps + offsets.input[unit]), tap + k);
        });
        taps += tap_step;
      });
    } while (++row < row_count);
    unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
      results.store(states[unit], divisor, to + offsets.output[unit]);
    });
  };
  sweep<Reduction::lanes>(job.area, lanes, reduce);
}

// For windows of three columns that start on consecutive pixels: each column under four of them is
// reduced once.
template <class Reduction>
[[gnu::noinline]] void slide_over_area(const AreaJob& job) {
  using T = typename Reduction::Element;
  constexpr int columns = 3;
  const auto results = results_of<Reduction>(job.problem, job.buffers, job.settings.reduction);
  const Reduction& reduction = results.reduction;
  const auto divisor = Reduction::divisor(job.divisor);
  const WindowRows& rows = job.rows;
  const int row_count = rows.count;
  const int64_t lanes = job.settings.images.lanes;
  const auto reduce = [&](const T* from, int64_t to) POOL_INLINE_LAMBDA {
    typename Reduction::State states[units + columns - 1];
    unrolled<units + columns - 1>([&](int k) POOL_INLINE_LAMBDA { states[k] = reduction.start; });
    int row = 0;
    do {
      const T* taps = from + rows.offsets[row];
      unrolled<units + columns - 1>([&](int k) POOL_INLINE_LAMBDA {
        states[k] = reduction.take(states[k], load(reduction, taps + k * lanes), rows.taps[row]);
      });
    } while (++row < row_count);
    unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
      const auto column = [&](int k) POOL_INLINE_LAMBDA { return states[unit + k]; };
      results.store(Reduction::template across<columns>(columns, column), divisor,
                    to + unit * lanes);
    });
  };
  const Area area = job.area;
  const T* const source = input_of<T>(job.problem, job.buffers) + area.input;
  for (int64_t line = 0; line < area.lines.count; ++line) {
    cover(0, area.pixels.count, units, [&](int64_t pixel) POOL_INLINE_LAMBDA {
      const T* from = source + line * area.lines.input_step + pixel * lanes;
      const int64_t to = area.output + line * area.lines.output_step + pixel * lanes;
      cover(0, lanes, Reduction::lanes,
            [&](int64_t lane) POOL_INLINE_LAMBDA { reduce(from + lane, to + lane); });
    });
  }
}

template <class Reduction>
void reduce(const AreaJob& job) {
  const Axis& x = job.problem.axes[2];
  if (job.columns == 2) return reduce_area<Reduction, 2>(job);
  if (job.columns != 3) return reduce_area<Reduction, 0>(job);
  const bool slides = x.stride == 1 && x.dilation == 1 && job.area.pixels.count >= units;
  slides ? slide_over_area<Reduction>(job) : reduce_area<Reduction, 3>(job);
}

void cut_into_areas(const Problem& problem, const RowRunSettings& settings, const Buffers& buffers,
                    const RowRun& run, void (*reduce)(const AreaJob&)) {
  const auto& [z, y, x] = problem.axes;
  const int64_t lanes = settings.images.lanes;
  const auto reduce_columns = [&, &x = x, &y = y](int64_t column,
                                                  int64_t count) POOL_INLINE_LAMBDA {
    const Window window = window_of(x, column);
    reduce({problem,
            settings,
            buffers,
            run.window,
            {run.source + window.first * lanes,
             run.destination + column * lanes,
             {run.rows, y.stride * x.input * lanes, x.output * lanes},
             {count, x.stride * lanes, lanes}},
            static_cast<int>(window.count),
            static_cast<int>(window.first_tap),
            run.window.divisor * problem.divisor_factor(2, window)});
  };
  const Range interior = intersection(settings.images.interior[2], run.columns);
  if (interior.end > interior.begin) reduce_columns(interior.begin, interior.end - interior.begin);
  for_each_outside(interior, run.columns, [&](int64_t column) { reduce_columns(column, 1); });
}

}  // namespace

bool prepare_direct(const Problem& problem, Schedule& schedule) {
  RowRunSettings* settings = schedule_row_runs(problem, schedule);
  if (settings == nullptr || (sums_bytes(problem) && settings->images.taps > largest_byte_window)) {
    return false;
  }
  return with_reduction<ByteMean>(problem, [&]<class Full>(Type<Full>) {
    return with_width<Full>(settings->images.lanes, [&]<class Reduction>(Type<Reduction>) {
      settings->pool_rows = [](const Problem& problem, const RowRunSettings& settings,
                               const Buffers& buffers, const RowRun& run) {
        cut_into_areas(problem, settings, buffers, run, reduce<Reduction>);
      };
      return true;
    });
  });
}

POOL_END_VECTOR_CODE
