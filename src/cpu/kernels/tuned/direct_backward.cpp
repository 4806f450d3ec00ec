// Backward pooling where a pixel fills at least a vector: lanes are channels, and each gradient is
// gathered in registers straight from the output's. An item is a band of source rows.
//
// Along an axis, a period is `stride` source positions, and period q starts where window q does.
// Away from the borders, positions in the same phase of their periods are read by the same taps.
#include "cpu/kernels/tuned/gradients.hpp"
#include "cpu/kernels/tuned/kernels.hpp"
#include "cpu/kernels/tuned/units.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Consecutive source rows. Row r is read by readers[r % phases], moved down r / phases rows.
struct SourceRun {
  SourceRun(const Problem& problem, const Images& images, const Buffers& buffers)
      : problem(problem), images(images), buffers(buffers) {}

  const Problem& problem;
  const Images& images;
  const Buffers& buffers;
  int64_t output = 0;       // elements from the start of the tensor
  int64_t image_count = 0;  // that have these rows gathered, from this one on
  int64_t rows = 0;
  int phases = 0;
  Readers readers[most_phases];
};

struct DirectBackwardSettings {
  Images images;
  Range plain_rows;     // source rows that are read as all others in their phase are
  Range plain_periods;  // likewise, along the width
  Bands bands;
  void (*gather_area)(const SourceRun&, const Area&, const Readers& rows, const Readers& columns);
  void (*gather_periods)(const SourceRun&, const Range& periods, int64_t image);
};

template <class Gradient>
class Shares {
  using T = typename Gradient::Element;
  using Tag = typename Gradient::Tag;
  using Vector = typename Gradient::Vector;

 public:
  POOL_INLINE explicit Shares(const SourceRun& run)
      : gradients_(input_of<T>(run.problem, run.buffers)),
        winners_(taps_of(run.problem, run.buffers)),
        sums_(output_of<T>(run.problem, run.buffers)) {}

  // Adds the share of the output at `at` that belongs to a tap.
  POOL_INLINE Vector add(Vector sum, int64_t at, int tap, float weight) const {
    const Vector gradient = load_widened(Tag(), gradients_ + at);
    if constexpr (Gradient::is_maximum) {
      return Gradient::add_where(sum, gradient, winners_ + at, tap);
    } else {
      return hn::MulAdd(gradient, hn::Set(Tag(), weight), sum);
    }
  }

  POOL_INLINE void store(Vector sum, int64_t at) const { store_narrowed(sum, Tag(), sums_ + at); }

 private:
  const T* const gradients_;
  const uint8_t* const winners_;
  T* const sums_;
};

template <class Gradient>
void gather_area(const SourceRun& run, const Area& area, const Readers& rows,
                 const Readers& columns) {
  const Shares<Gradient> shares(run);
  const int row_count = rows.count;
  const int column_count = columns.count;
  const auto gather = [&](int64_t from, int64_t to, const UnitOffsets& offsets) POOL_INLINE_LAMBDA {
    typename Gradient::Vector sums[units];
    unrolled<units>([&](int unit)
                        POOL_INLINE_LAMBDA { sums[unit] = hn::Zero(typename Gradient::Tag()); });
    for (int row = 0; row < row_count; ++row) {
      for (int column = 0; column < column_count; ++column) {
        const int64_t at = from + rows.offsets[row] + columns.offsets[column];
        const int tap = rows.taps[row] + columns.taps[column];
        const float weight = rows.weights[row] * columns.weights[column];
        unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
          sums[unit] = shares.add(sums[unit], at + offsets.input[unit], tap, weight);
        });
      }
    }
    unrolled<units>(
        [&](int unit) POOL_INLINE_LAMBDA { shares.store(sums[unit], to + offsets.output[unit]); });
  };
  sweep<Gradient::lanes, any_lanes>(area, run.images.lanes, gather);
}

// Gathers all phases of whole periods, so that the source is written in order. If the width has a
// fixed `Kernel` and `Stride` and is dense, each output is loaded once for all of its taps; 0
// stands for any.
template <class Gradient, int Kernel, int Stride, int Lanes>
void gather_periods(const SourceRun& run, const Range& periods, int64_t image) {
  constexpr int phases = std::max(Stride, 1);  // held at once
  constexpr bool by_channels = Lanes == wide_lanes;
  const Shares<Gradient> shares(run);
  const Axis x = run.images.axes[2];
  const int64_t lanes = Lanes > 0 ? Lanes : run.images.lanes;
  const int64_t stride = Stride > 0 ? Stride : x.stride;
  const int64_t tap_step = Stride > 0 ? lanes : x.dilation * lanes;
  const int64_t input_unit = by_channels ? Gradient::lanes : lanes;
  const int64_t output_unit = by_channels ? Gradient::lanes : stride * lanes;
  const float column_weight = 1 / static_cast<float>(x.kernel);
  const auto gather = [&](const Readers& rows, int64_t from, int64_t to,
                          int first_phase) POOL_INLINE_LAMBDA {
    typename Gradient::Vector sums[phases * units];
    unrolled<phases * units>(
        [&](int sum) POOL_INLINE_LAMBDA { sums[sum] = hn::Zero(typename Gradient::Tag()); });
    for (int row = 0; row < rows.count; ++row) {
      const float weight = rows.weights[row] * column_weight;
      const auto add = [&](int phase, int unit, int64_t at, int k) POOL_INLINE_LAMBDA {
        auto& sum = sums[phase * units + unit];
        sum = shares.add(sum, at + unit * input_unit, rows.taps[row] + k, weight);
      };
      int64_t at = from + rows.offsets[row];
      // In the order of the outputs, so that few of them are held in registers at once.
      unrolled<units>([&](int unit) POOL_INLINE_LAMBDA {
        unrolled<Kernel>([&](int step) POOL_INLINE_LAMBDA {
          const int k = Kernel - 1 - step;
          add(k % phases, unit, at - k / phases * tap_step, k);
        });
      });
      for (int k = first_phase; Kernel == 0 && k < x.kernel; k += stride, at -= tap_step) {
        unrolled<units>([&](int unit) POOL_INLINE_LAMBDA { add(0, unit, at, k); });
      }
    }
    unrolled<phases * units>([&](int number) POOL_INLINE_LAMBDA {
      const int phase = by_channels ? number / units : number % phases;
      const int unit = by_channels ? number % units : number / phases;
      shares.store(sums[phase * units + unit], to + phase * lanes + unit * output_unit);
    });
  };
  const Range range = periods;
  int64_t input = image * run.images.destination_size;
  int64_t output = run.output + image * run.images.source_size - x.pad_before * lanes;
  int row_phase = 0;
  for (int64_t rows = run.rows; rows > 0; --rows, output += x.input * lanes) {
    const Readers& readers = run.readers[row_phase];
    cover(range.begin, range.end, by_channels ? 1 : units, [&](int64_t period) POOL_INLINE_LAMBDA {
      for (int phase = 0; phase < stride; phase += phases) {
        cover(0, lanes, Gradient::lanes * (by_channels ? units : 1),
              [&](int64_t lane) POOL_INLINE_LAMBDA {
                gather(readers, input + period * lanes + lane,
                       output + (period * stride + phase) * lanes + lane, phase);
              });
      }
    });
    if (++row_phase == run.phases) {
      row_phase = 0;
      input += x.output * lanes;
    }
  }
}

// Gathers `count` pixels of each row, a period apart, that are read as the first is.
void gather_pixels(const DirectBackwardSettings& settings, const SourceRun& run, int64_t pixel,
                   int64_t count) {
  const Axis& x = run.images.axes[2];
  const int64_t lanes = run.images.lanes;
  Readers columns;
  columns.find_columns(run.problem, run.images, pixel, lanes);
  for (int phase = 0; phase < run.phases; ++phase) {
    const Extent lines = {periods_in(run.rows - phase + run.phases - 1, run.phases),
                          x.output * lanes, run.phases * x.input * lanes};
    const Area area = {
        0, run.output + (phase * x.input + pixel) * lanes, lines, {count, lanes, x.stride * lanes}};
    for_each_image(
        area, {run.image_count, run.images.destination_size, run.images.source_size},
        [&](const Area& part) { settings.gather_area(run, part, run.readers[phase], columns); });
  }
}

// Returns the pixels that it wrote.
Range gather_segment(const DirectBackwardSettings& settings, const SourceRun& run,
                     int64_t segment) {
  const Axis& x = run.images.axes[2];
  const Range periods = {segment * settings.bands.segment_length,
                         (segment + 1) * settings.bands.segment_length};
  const Range plain = intersection(settings.plain_periods, periods);
  const Range plain_pixels = positions_of(x, plain);
  if (plain.end - plain.begin >= units) {
    for (int64_t image = 0; image < run.image_count; ++image)
      settings.gather_periods(run, plain, image);
  } else if (plain.end > plain.begin) {
    for (int64_t phase = 0; phase < x.stride; ++phase) {
      gather_pixels(settings, run, plain_pixels.begin + phase, plain.end - plain.begin);
    }
  }
  const Range pixels = positions_of(x, periods);
  for_each_outside(plain_pixels, pixels,
                   [&](int64_t pixel) { gather_pixels(settings, run, pixel, 1); });
  return pixels;
}

void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers, int64_t begin,
         int64_t end) {
  const auto& settings = schedule.settings<DirectBackwardSettings>();
  const Images& images = settings.images;
  const auto& [z, y, x] = images.axes;
  const int64_t output_row = x.output * images.lanes;
  const Bands& bands = settings.bands;
  const int64_t row_size = x.input * images.lanes;
  Odometer<4> position(begin, {bands.image_groups, z.input, bands.count, bands.segments});
  const auto& [group, slice, band, segment] = position.digits;
  SourceRun rows(problem, images, buffers);
  for (int64_t item = begin; item < end; ++item, position.advance()) {
    const int64_t image = group * bands.images;
    rows.image_count = std::min(bands.images, images.count - image);
    const int64_t band_end = std::min((band + 1) * bands.rows, y.input);
    for (int64_t row = band * bands.rows; row < band_end; row += rows.rows) {
      const int64_t first = (slice * y.input + row) * row_size;
      rows.output = image * images.source_size + first;
      rows.rows = contains(settings.plain_rows, row)
                      ? std::min(settings.plain_rows.end, band_end) - row
                      : 1;
      if (y.stride > most_phases) rows.rows = std::min<int64_t>(rows.rows, most_phases);
      rows.phases = std::min(rows.rows, y.stride);
      for (int phase = 0; phase < rows.phases; ++phase) {
        rows.readers[phase].find_rows(problem, images, slice, row + phase,
                                      image * images.destination_size, y.output * output_row,
                                      output_row);
      }
      const Range pixels = gather_segment(settings, rows, segment);
      for (int64_t done = 0; images.needs_finishing && done < rows.image_count; ++done) {
        finish_output(problem, images, buffers, image + done, first + pixels.begin * images.lanes,
                      rows.rows * (pixels.end - pixels.begin) * images.lanes);
      }
    }
  }
}

// The periods that hold only real positions, whose readers all exist and divide alike.
Range plain_periods(const Problem& problem, const Images& images, int number) {
  const Axis& axis = images.axes[number];
  const bool divides_alike = problem.is_extremum() || problem.divisor == Divisor::whole_kernel;
  const Range outputs = divides_alike ? Range{0, axis.output} : images.interior[number];
  return intersection(
      {outputs.begin + (axis.span() - 1) / axis.stride, outputs.end},
      {divide_up(axis.pad_before, axis.stride), (axis.input + axis.pad_before) / axis.stride});
}

}  // namespace

bool prepare_direct_backward(const Problem& problem, Schedule& schedule) {
  auto& settings = schedule.make_settings<DirectBackwardSettings>();
  Images& images = settings.images;
  if (problem.is_forward() || !describe(problem, images, schedule) ||
      !suits_gathering(problem, images)) {
    return false;
  }
  stack_images(images);
  const auto& [z, y, x] = images.axes;
  const int64_t periods = divide_up(x.input + x.pad_before, x.stride);
  settings.plain_rows = positions_of(y, plain_periods(problem, images, 1));
  settings.plain_periods = plain_periods(problem, images, 2);
  settings.bands = cut_into_bands(images, z.input, y.input, periods,
                                  std::min(x.stride, x.input) * images.lanes, true);
  schedule.items =
      settings.bands.image_groups * z.input * settings.bands.count * settings.bands.segments;
  schedule.run = run;
  const auto is = [&x = x](int kernel, int stride) {
    return x.kernel == kernel && x.stride == stride && x.dilation == 1;
  };
  return with_gradient(problem, [&]<class Full>(Type<Full>) {
    return with_width<Full>(images.lanes, [&]<class Gradient>(Type<Gradient>) {
      settings.gather_area = gather_area<Gradient>;
      settings.gather_periods = with_lanes<Gradient>(images.lanes, [&](auto lanes) {
        if constexpr (Gradient::lanes >= std::min(8, Full::lanes)) {
          if (is(2, 2)) return gather_periods<Gradient, 2, 2, lanes>;
          if (is(3, 2)) return gather_periods<Gradient, 3, 2, lanes>;
          if (is(3, 1)) return gather_periods<Gradient, 3, 1, lanes>;
        }
        return gather_periods<Gradient, 0, 0, lanes>;
      });
      return true;
    });
  });
}

POOL_END_VECTOR_CODE
