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

// `Columns` is job.columns, or 0 for any. With a block size for `Lanes`, taps are dense, and the
// stride is 2 if `Columns` is 2 or 3.
template <class Reduction, int Columns, int Lanes>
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
  const int64_t lanes = Lanes > 0 ? Lanes : job.settings.images.lanes;
  const int64_t tap_step = Lanes > 0 ? Lanes : job.settings.images.axes[2].dilation * lanes;
  Area area = job.area;
  if (Lanes > 0) area.pixels.output_step = lanes;
  if (Lanes > 0 && (Columns == 2 || Columns == 3)) area.pixels.input_step = 2 * lanes;
  const auto reduce = [&](int64_t from, int64_t to, const UnitOffsets& offsets) POOL_INLINE_LAMBDA {
    typename Reduction::State states[units];
    unrolled<units>([&](int unit) POOL_INLINE_LAMBDA { states[unit] = reduction.start; });
    int row = 0;
    do {
      const T* taps = source + from + rows.offsets[row];
      const int tap = rows.taps[row] + first_tap;
      const auto take = [&](int unit, int k) POOL_INLINE_LAMBDA {
        const auto value = load(reduction, taps + offsets.input[unit] + k * tap_step);
        states[unit] = reduction.take(states[unit], value, tap + k);
      };
      // In the order of their addresses where that costs nothing, which suits the prefetcher.
      if constexpr (Lanes > 0 && Columns > 0) {
        unrolled<units * Columns>([&](int step)
                                      POOL_INLINE_LAMBDA { take(step / Columns, step % Columns); });
      } else {
        repeat<Columns>(columns, [&](int k) POOL_INLINE_LAMBDA {
          unrolled<units>([&](int unit) POOL_INLINE_LAMBDA { take(unit, k); });
        });
      }
    } while (++row < row_count);
    if (Lanes == wide_lanes || Lanes == Reduction::lanes) return results.store(states, divisor, to);
    unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
      results.store(states[unit], divisor, to + offsets.output[unit]);
    });
  };
  sweep<Reduction::lanes, Lanes>(area, lanes, reduce);
}

// For dense windows of three columns that overlap: each column under four of them is reduced once.
template <class Reduction, int Stride>
[[gnu::noinline]] void slide_over_area(const AreaJob& job) {
  using T = typename Reduction::Element;
  constexpr int columns = 3;
  constexpr int count = (units - 1) * Stride + columns;
  const auto results = results_of<Reduction>(job.problem, job.buffers, job.settings.reduction);
  const Reduction& reduction = results.reduction;
  const auto divisor = Reduction::divisor(job.divisor);
  const WindowRows& rows = job.rows;
  const int row_count = rows.count;
  const int64_t lanes = job.settings.images.lanes;
  const auto reduce = [&](const T* from, int64_t to) POOL_INLINE_LAMBDA {
    typename Reduction::State states[count];
    unrolled<count>([&](int k) POOL_INLINE_LAMBDA { states[k] = reduction.start; });
    int row = 0;
    do {
      const T* taps = from + rows.offsets[row];
      unrolled<count>([&](int k) POOL_INLINE_LAMBDA {
        states[k] = reduction.take(states[k], load(reduction, taps + k * lanes), rows.taps[row]);
      });
    } while (++row < row_count);
    unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
      const auto column = [&](int k) POOL_INLINE_LAMBDA { return states[unit * Stride + k]; };
      results.store(Reduction::template across<columns>(columns, column), divisor,
                    to + unit * lanes);
    });
  };
  const Area area = job.area;
  const T* const source = input_of<T>(job.problem, job.buffers) + area.input;
  const bool fetches = Stride == 1 && job.settings.images.outgrows_cache;
  const int64_t next_row = rows.offsets[row_count - 1] + area.lines.input_step;
  for (int64_t line = 0; line < area.lines.count; ++line) {
    cover(0, area.pixels.count, units, [&](int64_t pixel) POOL_INLINE_LAMBDA {
      const T* from = source + line * area.lines.input_step + pixel * Stride * lanes;
      const int64_t to = area.output + line * area.lines.output_step + pixel * lanes;
      cover(0, lanes, Reduction::lanes, [&](int64_t lane) POOL_INLINE_LAMBDA {
        // Wide pixels are read in too many streams for the hardware, so fetch the next row in one.
        if (fetches) {
          for (int64_t at = units * lane; at < units * (lane + Reduction::lanes);
               at += 64 / sizeof(T)) {
            prefetch(from, next_row + at);
            prefetch(results.values, to + area.lines.output_step + at);
          }
        }
        reduce(from + lane, to + lane);
      });
    });
  }
}

template <class Reduction>
void reduce(const AreaJob& job) {
  const Axis& x = job.settings.images.axes[2];
  const Extent& pixels = job.area.pixels;
  const bool is_line = x.dilation == 1 && pixels.count >= units &&
                       pixels.output_step == job.settings.images.lanes &&
                       pixels.input_step == x.stride * pixels.output_step;
  if (job.columns == 3 && x.stride == 1 && is_line) return slide_over_area<Reduction, 1>(job);
  // At stride 2 sharing pays only where a load must also be decoded.
  if constexpr (sizeof(typename Reduction::Work) == 2) {
    if (job.columns == 3 && x.stride == 2 && is_line) return slide_over_area<Reduction, 2>(job);
  }
  with_lanes<Reduction>(job.settings.images.lanes, [&](auto lanes) {
    if (lanes <= 0 || (x.stride == 2 && is_line)) {
      if (job.columns == 2) return reduce_area<Reduction, 2, lanes>(job);
      if (job.columns == 3) return reduce_area<Reduction, 3, lanes>(job);
    }
    if constexpr (lanes > 0) {
      if (job.columns == 4 && is_line) return reduce_area<Reduction, 4, lanes>(job);
    }
    if (lanes <= 0 || is_line) return reduce_area<Reduction, 0, lanes>(job);
    job.columns == 2 ? reduce_area<Reduction, 2, any_lanes>(job)
                     : reduce_area<Reduction, 0, any_lanes>(job);
  });
}

void cut_into_areas(const Problem& problem, const RowRunSettings& settings, const Buffers& buffers,
                    const RowRun& run, void (*reduce)(const AreaJob&)) {
  const auto& [z, y, x] = settings.images.axes;
  const int64_t lanes = settings.images.lanes;
  const auto reduce_columns = [&, &x = x, &y = y](int64_t column,
                                                  int64_t count) POOL_INLINE_LAMBDA {
    const Window window = window_of(x, column);
    const Area first = {run.source + window.first * lanes,
                        run.destination + column * lanes,
                        {run.rows, y.stride * x.input * lanes, x.output * lanes},
                        {count, x.stride * lanes, lanes}};
    const Extent images = {run.images, settings.images.source_size,
                           settings.images.destination_size};
    for_each_image(first, images, [&](const Area& area) {
      reduce({problem, settings, buffers, run.window, area, static_cast<int>(window.count),
              static_cast<int>(window.first_tap),
              run.window.divisor * problem.divisor_factor(2, window)});
    });
  };
  const Range interior = intersection(settings.images.interior[2], run.columns);
  if (interior.end > interior.begin) reduce_columns(interior.begin, interior.end - interior.begin);
  for_each_outside(interior, run.columns, [&](int64_t column) { reduce_columns(column, 1); });
}

}  // namespace

bool prepare_direct(const Problem& problem, Schedule& schedule) {
  RowRunSettings* settings = schedule_row_runs(problem, schedule, true);
  if (settings == nullptr || (sums_bytes(problem) && settings->images.taps > largest_byte_window)) {
    return false;
  }
  return with_reduction<LaneMean>(problem, [&]<class Full>(Type<Full>) {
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
