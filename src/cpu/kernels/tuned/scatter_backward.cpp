// The gradient of a maximum, one output element at a time: each is added to the tap that won. Its
// cost does not grow with the window, so it takes windows that overlap too much to gather, and
// narrow pixels that the staged kernel does not. Sums build up in scratch that includes the
// padding.
#include "cpu/kernels/tuned/gradients.hpp"
#include "cpu/kernels/tuned/kernels.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

constexpr int64_t capacity = 16384;
constexpr int most_channels = 16;
constexpr int most_planes = 8;
constexpr int most_columns = 32;

// An item is a box of source pixels, for `chunk` channels: lanes of one image, or single-lane
// images. Working on several at once keeps sums into the same cell from waiting on one another.
struct ScatterSettings {
  Images images;
  int64_t chunk;
  int64_t chunks;  // in one image, or in all
  int64_t box[3];
  int64_t boxes[3];
  int64_t extent[3];  // of the scratch: the box and all that its readers reach
};

// The positions before a box at which a window that reads it may start.
int64_t halo_of(const Axis& axis) { return axis.span() - 1; }

template <class T>
POOL_INLINE void copy_narrowed(const float* from, T* to, int64_t count) {
  const FullTag<float> d;
  const hn::CappedTag<float, 4> quad;
  if (count >= lanes_of<FullTag<float>>) {
    cover(0, count, lanes_of<FullTag<float>>, [&](int64_t at) POOL_INLINE_LAMBDA {
      store_narrowed(hn::LoadU(d, from + at), d, to + at);
    });
  } else if (count >= 4) {
    cover(0, count, 4, [&](int64_t at) POOL_INLINE_LAMBDA {
      store_narrowed(hn::LoadU(quad, from + at), quad, to + at);
    });
  } else {
    store_narrowed(load_first(quad, from, count), quad, to, count);
  }
}

// Turns tap numbers into cells of the scratch.
class TapCells {
  using Tag = FullTag<int32_t>;
  using Integers = hn::Vec<Tag>;

 public:
  // A tap's number times the width's step is corrected for each whole row and slice before it.
  POOL_INLINE TapCells(const Problem& problem, const int64_t (&steps)[3], int64_t taps) {
    const auto& [z, y, x] = problem.axes;
    const int64_t column_step = x.dilation * steps[2];
    const int64_t row_step = y.dilation * steps[1];
    const auto set = [](int64_t value)
                         POOL_INLINE_LAMBDA { return hn::Set(Tag(), static_cast<int32_t>(value)); };
    taps_ = set(taps);
    per_row_ = set(divide_up(65536, x.kernel));
    per_slice_ = set(divide_up(65536, x.kernel * y.kernel));
    column_step_ = set(column_step);
    row_step_ = set(row_step - x.kernel * column_step);
    slice_step_ = set(z.dilation * steps[0] - y.kernel * row_step);
  }

  // `window` is the cell of each lane's first tap.
  POOL_INLINE Integers operator()(Integers taps, Integers window) const {
    const Integers rows = hn::ShiftRight<16>(hn::Mul(taps, per_row_));
    const Integers slices = hn::ShiftRight<16>(hn::Mul(taps, per_slice_));
    const Integers cells = hn::Add(hn::Add(window, hn::Mul(taps, column_step_)),
                                   hn::Add(hn::Mul(rows, row_step_), hn::Mul(slices, slice_step_)));
    return hn::IfThenElse(hn::Lt(taps, taps_), cells, hn::Set(Tag(), capacity));
  }

 private:
  Integers taps_;
  Integers per_row_;  // in 65536ths, which is exact for numbers below 256
  Integers per_slice_;
  Integers column_step_;
  Integers row_step_;
  Integers slice_step_;
};

// If `IsPlanar`, channels are whole images and lie apart in scratch too.
template <class T, bool IsPlanar>
class Scatter {
 public:
  static void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                  int64_t begin, int64_t end) {
    Scatter(problem, schedule.settings<ScatterSettings>(), buffers).run_items(begin, end);
  }

 private:
  Scatter(const Problem& problem, const ScatterSettings& settings, const Buffers& buffers)
      : problem_(problem), settings_(settings), buffers_(buffers) {
    steps_[2] = IsPlanar ? 1 : settings.chunk;
    steps_[1] = settings.extent[2] * steps_[2];
    steps_[0] = settings.extent[1] * steps_[1];
    channel_step_ = IsPlanar ? settings.extent[0] * steps_[0] : 1;
    cells_[capacity] = 0;
  }

  void run_items(int64_t begin, int64_t end) {
    const Images& images = settings_.images;
    const int64_t* boxes = settings_.boxes;
    Odometer<5> position(begin, {images.count, settings_.chunks, boxes[0], boxes[1], boxes[2]});
    for (int64_t item = begin; item < end; ++item, position.advance()) {
      for (int axis = 0; axis < 3; ++axis) {
        const Axis& geometry = problem_.axes[axis];
        const int64_t first = position.digits[2 + axis] * settings_.box[axis];
        box_[axis] = {first, std::min(first + settings_.box[axis], geometry.input)};
        readers_[axis] = {geometry.outputs_covering(first).begin,
                          geometry.outputs_covering(box_[axis].end - 1).end};
        origin_[axis] = std::max(first - halo_of(geometry), -geometry.pad_before);
      }
      const int64_t channel = position.digits[1] * settings_.chunk;
      const int64_t image = IsPlanar ? channel : position.digits[0];
      const int64_t lane = IsPlanar ? 0 : channel;
      const int64_t count =
          std::min(settings_.chunk, (IsPlanar ? images.count : images.lanes) - channel);
      const bool has_padded_lanes = images.needs_finishing && (image + 1) % images.groups == 0;
      std::memset(cells_, 0,
                  settings_.extent[0] * steps_[0] * (IsPlanar ? count : 1) * sizeof(float));
      add(image * images.destination_size + lane,
          has_padded_lanes ? std::min(count, images.last_group_lanes - lane) : count);
      copy_out(image * images.source_size + lane, count);
    }
  }

  POOL_INLINE int64_t cell_of(int64_t slice, int64_t row, int64_t column) const {
    return (slice - origin_[0]) * steps_[0] + (row - origin_[1]) * steps_[1] +
           (column - origin_[2]) * steps_[2];
  }

  // Finds the cells of some outputs of a row with vectors, then adds to them one by one. Knowing
  // every address early lets the additions overlap.
  void add(int64_t first, int64_t channels) {
    const auto& [z, y, x] = problem_.axes;
    const Images& images = settings_.images;
    const FullTag<float> d;
    const FullTag<int32_t> integers;
    constexpr int lanes = lanes_of<FullTag<float>>;
    const T* const gradients = input_of<T>(problem_, buffers_);
    const uint8_t* const winners = taps_of(problem_, buffers_);
    const int64_t last_safe = images.count * images.destination_size - lanes;
    const TapCells tap_cells(problem_, steps_, images.taps);
    const int64_t pixel_step = x.stride * steps_[2];
    const auto lane_cells =
        hn::Mul(hn::Iota(integers, 0), hn::Set(integers, IsPlanar ? pixel_step : 1));
    // Lanes are columns of a plane, or channels of a pixel.
    const auto stage = [&](int64_t from, int64_t cell, int64_t to) POOL_INLINE_LAMBDA {
      const hn::Rebind<uint8_t, FullTag<float>> bytes;
      const int64_t readable = last_safe + lanes - from;
      const auto taps = from <= last_safe ? hn::LoadU(bytes, winners + from)
                                          : load_first_rarely(bytes, winners + from, readable);
      hn::Store(from <= last_safe ? load_widened(d, gradients + from)
                                  : load_widened(d, gradients + from, readable),
                d, shares_ + to);
      hn::Store(
          tap_cells(hn::PromoteTo(integers, taps), hn::Add(lane_cells, hn::Set(integers, cell))),
          integers, targets_ + to);
    };
    constexpr int column_step = IsPlanar ? 1 : most_channels;
    constexpr int channel_step = IsPlanar ? most_columns : 1;
    for (int64_t slice = readers_[0].begin; slice < readers_[0].end; ++slice) {
      for (int64_t row = readers_[1].begin; row < readers_[1].end; ++row) {
        for (int64_t start = readers_[2].begin; start < readers_[2].end; start += most_columns) {
          const int64_t columns = std::min<int64_t>(most_columns, readers_[2].end - start);
          const int64_t from = first + ((slice * y.output + row) * x.output + start) * images.lanes;
          const int64_t cell =
              cell_of(slice * z.stride - z.pad_before, row * y.stride - y.pad_before,
                      start * x.stride - x.pad_before);
          for (int64_t channel = 0; channel < channels; channel += IsPlanar ? 1 : lanes) {
            for (int64_t column = 0; column < columns; column += IsPlanar ? lanes : 1) {
              stage(
                  from + column * images.lanes + channel * (IsPlanar ? images.destination_size : 1),
                  cell + column * pixel_step + channel * channel_step_,
                  column * column_step + channel * channel_step);
            }
          }
          const auto add_columns = [&](auto fixed) POOL_INLINE_LAMBDA {
            for (int64_t at = 0; at < columns * column_step; at += column_step) {
              repeat<fixed>(channels, [&](int channel) POOL_INLINE_LAMBDA {
                cells_[targets_[at + channel * channel_step]] +=
                    shares_[at + channel * channel_step];
              });
            }
          };
          if (channels == most_planes) {
            add_columns(std::integral_constant<int, most_planes>());
          } else if (channels == most_channels) {
            add_columns(std::integral_constant<int, most_channels>());
          } else {
            add_columns(std::integral_constant<int, 0>());
          }
        }
      }
    }
  }

  void copy_out(int64_t first, int64_t channels) const {
    const auto& [z, y, x] = problem_.axes;
    const int64_t lanes = settings_.images.lanes;
    const int64_t columns = box_[2].end - box_[2].begin;
    // Runs that are contiguous on both sides: a plane's row, a whole row, or one pixel's chunk.
    const bool has_whole_pixels = !IsPlanar && settings_.chunk == lanes;
    const int64_t runs = IsPlanar ? channels : has_whole_pixels ? 1 : columns;
    const int64_t length = IsPlanar ? columns : has_whole_pixels ? columns * lanes : channels;
    const int64_t from_step = IsPlanar ? channel_step_ : steps_[2];
    const int64_t to_step = IsPlanar ? settings_.images.source_size : lanes;
    for (int64_t slice = box_[0].begin; slice < box_[0].end; ++slice) {
      for (int64_t row = box_[1].begin; row < box_[1].end; ++row) {
        const float* from = cells_ + cell_of(slice, row, box_[2].begin);
        T* to = output_of<T>(problem_, buffers_) + first +
                ((slice * y.input + row) * x.input + box_[2].begin) * lanes;
        for (int64_t run = 0; run < runs; ++run)
          copy_narrowed(from + run * from_step, to + run * to_step, length);
      }
    }
  }

  const Problem& problem_;
  const ScatterSettings& settings_;
  const Buffers& buffers_;
  int64_t steps_[3] = {};
  int64_t channel_step_ = 0;
  Range box_[3];
  Range readers_[3];
  int64_t origin_[3] = {};  // the source position of the first cell
  alignas(64) int32_t targets_[most_columns * most_channels];
  alignas(64) float shares_[most_columns * most_channels];
  alignas(64) float cells_[capacity + 1];  // the last takes taps that the window does not have
};

// Halves the channels and then the box until they fit, keeping the box wider than its halo.
bool cut_into_boxes(const Problem& problem, ScatterSettings& settings) {
  const bool is_planar = settings.images.lanes == 1;
  const int64_t channels = is_planar ? settings.images.count : settings.images.lanes;
  settings.chunk = std::min<int64_t>(channels, is_planar ? most_planes : most_channels);
  for (int axis = 0; axis < 3; ++axis) settings.box[axis] = problem.axes[axis].input;
  for (;;) {
    int64_t cells = settings.chunk;
    int widest = -1;
    for (int axis = 2; axis >= 0; --axis) {
      const Axis& geometry = problem.axes[axis];
      const int64_t reach = (geometry.output - 1) * geometry.stride + geometry.span();
      settings.extent[axis] = std::min(settings.box[axis] + 2 * halo_of(geometry),
                                       std::max(reach, geometry.pad_before + geometry.input));
      cells = saturating_multiply(cells, settings.extent[axis]);
      if (settings.box[axis] > std::max<int64_t>(4 * halo_of(geometry), 1) &&
          (widest < 0 || 8 * settings.box[axis] >= settings.box[widest])) {
        widest = axis;
      }
    }
    if (cells <= capacity) {
      // Clearing scratch that is nearly all padding would take most of the time.
      if (cells > 32 * settings.chunk * settings.box[0] * settings.box[1] * settings.box[2])
        return false;
      break;
    }
    if (widest < 0 && settings.chunk == 1) return false;
    int64_t& halved = widest < 0 ? settings.chunk : settings.box[widest];
    halved = divide_up(halved, 2);
  }
  settings.chunks = divide_up(channels, settings.chunk);
  for (int axis = 0; axis < 3; ++axis)
    settings.boxes[axis] = divide_up(problem.axes[axis].input, settings.box[axis]);
  return true;
}

bool suits(const Images& images) {
  const auto& [z, y, x] = images.axes;
  if (images.lanes < 4 && (x.stride > 2 || y.stride > most_phases)) return true;
  if (has_few_long_periods(images)) return true;
  // Gathering costs about a cycle for each tap of a vector; this about two for each lane, and three
  // for each source vector.
  const int64_t lanes =
      std::min<int64_t>(images.lanes < 4 ? 8 : images.lanes, vector_bytes / sizeof(float));
  const int64_t period = z.stride * y.stride * x.stride;
  return images.taps > 2 * lanes + 3 * period;
}

}  // namespace

bool prepare_scatter_backward(const Problem& problem, Schedule& schedule) {
  auto& settings = schedule.make_settings<ScatterSettings>();
  const Images& images = settings.images;
  if (problem.is_forward() || !problem.is_extremum() ||
      !describe(problem, settings.images, schedule) || !suits(images) ||
      !cut_into_boxes(problem, settings)) {
    return false;
  }
  schedule.items = (images.lanes == 1 ? 1 : images.count) * settings.chunks * settings.boxes[0] *
                   settings.boxes[1] * settings.boxes[2];
  schedule.cost = saturating_multiply(schedule.cost, 4);
  return with_gradient(problem, [&]<class Gradient>(Type<Gradient>) {
    using T = typename Gradient::Element;
    schedule.run = images.lanes == 1 ? Scatter<T, true>::run : Scatter<T, false>::run;
    return true;
  });
}

POOL_END_VECTOR_CODE
