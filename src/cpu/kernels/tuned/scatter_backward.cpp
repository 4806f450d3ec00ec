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
POOL_INLINE float load_one(const T* from) {
  return hn::GetLane(load_widened(hn::CappedTag<float, 1>(), from));
}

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
    const auto& [z, y, x] = problem.axes;
    steps_[2] = IsPlanar ? 1 : settings.chunk;
    steps_[1] = settings.extent[2] * steps_[2];
    steps_[0] = settings.extent[1] * steps_[1];
    channel_step_ = IsPlanar ? settings.extent[0] * steps_[0] : 1;
    int32_t* offset = tap_offsets_;
    for (int slice = 0; slice < z.kernel; ++slice) {
      for (int row = 0; row < y.kernel; ++row) {
        for (int column = 0; column < x.kernel; ++column) {
          *offset++ = slice * z.dilation * steps_[0] + row * y.dilation * steps_[1] +
                      column * x.dilation * steps_[2];
        }
      }
    }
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

  void add(int64_t first, int64_t channels) {
    const auto& [z, y, x] = problem_.axes;
    const int64_t lanes = settings_.images.lanes;
    const int64_t from_step = IsPlanar ? settings_.images.destination_size : 1;
    const int64_t channel_step = IsPlanar ? channel_step_ : 1;
    const int64_t pixel_step = x.stride * steps_[2];
    const int64_t columns = readers_[2].end - readers_[2].begin;
    const uint32_t taps = settings_.images.taps;
    for (int64_t slice = readers_[0].begin; slice < readers_[0].end; ++slice) {
      for (int64_t row = readers_[1].begin; row < readers_[1].end; ++row) {
        const int64_t at =
            first + ((slice * y.output + row) * x.output + readers_[2].begin) * lanes;
        const T* gradients = input_of<T>(problem_, buffers_) + at;
        const uint8_t* winners = taps_of(problem_, buffers_) + at;
        int64_t cell = cell_of(slice * z.stride - z.pad_before, row * y.stride - y.pad_before,
                               readers_[2].begin * x.stride - x.pad_before);
        for (int64_t column = 0; column < columns;
             ++column, cell += pixel_step, gradients += lanes, winners += lanes) {
          const auto add_channel = [&](int64_t channel) POOL_INLINE_LAMBDA {
            const uint32_t tap = winners[channel * from_step];
            if (tap < taps) [[likely]] {
              cells_[cell + channel * channel_step + tap_offsets_[tap]] +=
                  load_one(gradients + channel * from_step);
            }
          };
          int64_t channel = 0;
          for (; channel + 4 <= channels; channel += 4) {
            unrolled<4>([&](int unit) POOL_INLINE_LAMBDA { add_channel(channel + unit); });
          }
          for (; channel < channels; ++channel) add_channel(channel);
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
  int32_t tap_offsets_[256];
  alignas(64) float cells_[capacity];
};

// Halves the channels and then the box until they fit, keeping the box wider than its halo.
bool cut_into_boxes(const Problem& problem, ScatterSettings& settings) {
  const bool is_planar = settings.images.lanes == 1;
  const int64_t channels = is_planar ? settings.images.count : settings.images.lanes;
  settings.chunk = std::min<int64_t>(channels, is_planar ? 4 : most_channels);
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
    if (cells <= capacity) break;
    if (widest < 0 && settings.chunk == 1) return false;
    int64_t& halved = widest < 0 ? settings.chunk : settings.box[widest];
    halved = divide_up(halved, 2);
  }
  settings.chunks = divide_up(channels, settings.chunk);
  for (int axis = 0; axis < 3; ++axis)
    settings.boxes[axis] = divide_up(problem.axes[axis].input, settings.box[axis]);
  return true;
}

bool suits(const Problem& problem, const Images& images) {
  const auto& [z, y, x] = problem.axes;
  if (images.lanes < 4 && (x.stride > 2 || y.stride > most_phases)) return true;
  // Gathering costs about a cycle for each tap of a vector, and this about two for each lane.
  return images.taps >
         2 * std::min<int64_t>(images.lanes < 4 ? 8 : images.lanes, vector_bytes / sizeof(float)) +
             2;
}

}  // namespace

bool prepare_scatter_backward(const Problem& problem, Schedule& schedule) {
  auto& settings = schedule.make_settings<ScatterSettings>();
  const Images& images = settings.images;
  if (problem.is_forward() || !problem.is_extremum() ||
      !describe(problem, settings.images, schedule) || !suits(problem, images) ||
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
