// The general backward pass. An item is a box of source positions in a few channels, summed in a
// buffer that holds it pixel by pixel, with channels as lanes whatever the tensors' layouts. The
// gradients of each output row that reaches the box are staged in the same form, and added to each
// of their taps within it.
#include "cpu/kernels/general/addressing.hpp"
#include "cpu/kernels/general/box.hpp"
#include "cpu/kernels/general/convert.hpp"
#include "cpu/kernels/general/general.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

struct Settings {
  std::array<Cut, 5> cuts;  // batch, channels, depth, height, width
  std::array<int64_t, 3> index_weights;
  int64_t pitch;  // lanes in a pixel of the buffers
  Spread spread;
};

// The outputs that reach a range of positions along one axis, in ascending order.
class Readers {
 public:
  Readers(const Problem& problem, const Settings& settings, int axis, Range positions)
      : problem_(problem),
        axis_(axis),
        weight_(settings.index_weights[axis]),
        positions_(positions),
        outputs_{problem.axes[axis].outputs_covering(positions.begin).begin,
                 problem.axes[axis].outputs_covering(positions.end - 1).end} {}

  bool next(Reach& reach) {
    const Axis& axis = problem_.axes[axis_];
    if (followers_ > 0) {
      --followers_;
      last_.output = outputs_.begin++;
      last_.first += static_cast<int32_t>(axis.stride);
      if (!numbers_taps()) last_.first_index += static_cast<uint32_t>(axis.stride * weight_);
      reach = last_;
      return true;
    }
    while (outputs_.begin < outputs_.end) {
      const Window window = axis.window(outputs_.begin);
      const int64_t skipped = taps_before(window, positions_.begin);
      const int64_t count = taps_before(window, positions_.end) - skipped;
      if (count == 0) {
        skip_misses();
        continue;
      }
      take(window, skipped, count);
      reach = last_;
      return true;
    }
    return false;
  }

 private:
  bool numbers_taps() const { return problem_.index_kind == IndexKind::tap; }

  void take(const Window& window, int64_t skipped, int64_t count) {
    const Axis& axis = problem_.axes[axis_];
    const int64_t first = window.first + skipped * axis.dilation;
    last_ = {outputs_.begin++, static_cast<int32_t>(first - positions_.begin),
             static_cast<int32_t>(count),
             static_cast<uint32_t>((numbers_taps() ? window.first_tap + skipped : first) * weight_),
             static_cast<float>(problem_.divisor_factor(axis_, window))};
    if (axis.adaptive || count != axis.kernel) return;
    const int64_t room = positions_.end - 1 - (first + (count - 1) * axis.dilation);
    followers_ = std::min(room / axis.stride, length(outputs_));
  }

  int64_t taps_before(const Window& window, int64_t position) const {
    const int64_t dilation = problem_.axes[axis_].dilation;
    const int64_t distance = std::max<int64_t>(position - window.first, 0);
    return std::min(window.count, dilation == 1 ? distance : divide_up(distance, dilation));
  }

  // The current output's taps step over the range, as do those of all before the one whose
  // preceding tap has moved up to it.
  void skip_misses() {
    const Axis& axis = problem_.axes[axis_];
    const int64_t miss =
        (positions_.begin + axis.pad_before - outputs_.begin * axis.stride) % axis.dilation;
    outputs_.begin += miss > 0 ? divide_up(miss, axis.stride) : 1;
  }

  const Problem& problem_;
  int axis_;
  int64_t weight_;
  Range positions_;
  Range outputs_;
  Reach last_{};
  int64_t followers_ = 0;  // outputs after the last whose whole windows are within the range too
};

struct Views {
  View source;
  View destination;
  View indices;
};

// Calls visit(patch, first lane) for each batch entry, for pixels that follow one another.
template <class Visit>
POOL_INLINE void for_each_patch(const View& view, const Box& box, std::array<int64_t, 3> first,
                                int64_t pixels, const Visit& visit) {
  const int64_t offset =
      first[0] * view.depth_stride + first[1] * view.height_stride + first[2] * view.width_stride;
  const int64_t stride = view.width_stride != 0    ? view.width_stride
                         : view.height_stride != 0 ? view.height_stride
                                                   : view.depth_stride;
  for (int64_t entry = 0; entry < length(box.batch); ++entry) {
    visit(Patch{box.batch.begin + entry, box.channels.begin, length(box.channels), offset, stride,
                pixels, box.pitch},
          entry * length(box.channels));
  }
}

void read_stage(const View& view, const void* tensor, const Box& box, const Stage& stage,
                void* to) {
  for_each_patch(view, box, {stage.deep.output, stage.high.output, stage.columns[0].output},
                 stage.column_count, [&](const Patch& patch, int64_t lane) {
                   read_patch(view, tensor, patch, static_cast<std::byte*>(to) + lane * view.bytes);
                 });
}

// Makes the stored indices relative to their planes. Those that do not fit 31 bits become -1.
void narrow_indices(const Box& box, Stage& stage) {
  const hn::CappedTag<uint64_t, std::min(4, vector_lanes / 2)> wide;
  const hn::Rebind<uint32_t, decltype(wide)> narrow;
  const auto* stored = reinterpret_cast<const uint64_t*>(stage.scratch);
  const auto* offsets = reinterpret_cast<const uint64_t*>(box.index_offsets);
  auto* indices = reinterpret_cast<uint32_t*>(stage.indices);
  for (int64_t pixel = 0; pixel < stage.column_count * box.pitch; pixel += box.pitch) {
    for (int64_t lane = 0; lane < box.pitch; lane += lanes_of<decltype(wide)>) {
      const auto index =
          hn::Sub(hn::LoadU(wide, stored + pixel + lane), hn::LoadU(wide, offsets + lane));
      const auto fits = hn::Eq(hn::ShiftRight<31>(index), hn::Zero(wide));
      const auto checked = hn::IfThenElse(fits, index, hn::Set(wide, UINT64_MAX));
      hn::StoreU(hn::TruncateTo(narrow, checked), narrow, indices + pixel + lane);
    }
  }
}

void fill_stage(const Problem& problem, const Views& views, const Buffers& buffers, const Box& box,
                Stage& stage) {
  const int64_t size = stage.column_count * box.pitch;
  if (problem.destination.type == DataType::f32) {
    read_stage(views.destination, buffers.input, box, stage, stage.gradients);
  } else {
    read_stage(views.destination, buffers.input, box, stage, stage.scratch);
    widen_to_floats(problem.destination.type, stage.scratch, stage.gradients, size);
  }
  if (!problem.has_indices()) return;
  const DataType type = problem.indices.type;
  if (type == DataType::s32)
    return read_stage(views.indices, buffers.indices, box, stage, stage.indices);
  read_stage(views.indices, buffers.indices, box, stage, stage.scratch);
  if (type == DataType::s64) return narrow_indices(box, stage);
  widen_bytes(reinterpret_cast<const uint8_t*>(stage.scratch), stage.indices, size);
}

void sum_box(const Problem& problem, const Settings& settings, const Views& views,
             const Buffers& buffers, Box& box, Stage& stage) {
  const int64_t capacity = std::min(max_staged_pixels, max_stage_size / box.pitch);
  const Readers all_rows(problem, settings, 1, box.positions[1]);
  const Readers all_planes(problem, settings, 0, box.positions[0]);
  Readers columns(problem, settings, 2, box.positions[2]);
  Reach column{};
  for (bool has_more = columns.next(column); has_more;) {
    stage.column_count = 0;
    do {
      stage.columns[stage.column_count++] = column;
      has_more = columns.next(column);
    } while (has_more && stage.column_count < capacity &&
             column.output == stage.columns[0].output + stage.column_count);
    for (Readers planes = all_planes; planes.next(stage.deep);) {
      for (Readers rows = all_rows; rows.next(stage.high);) {
        fill_stage(problem, views, buffers, box, stage);
        settings.spread(problem, stage, box);
      }
    }
  }
}

void start_box(const Problem& problem, const Settings& settings, const std::array<Range, 5>& ranges,
               Box& box) {
  box.batch = ranges[0];
  box.channels = ranges[1];
  box.pitch = settings.pitch;
  int64_t size = box.pitch;
  for (int axis = 2; axis >= 0; --axis) {
    box.positions[axis] = ranges[2 + axis];
    // A second tap in the box implies a dilation shorter than the box.
    const int64_t dilation = std::min(problem.axes[axis].dilation, length(box.positions[axis]));
    const int64_t index_step = problem.index_kind == IndexKind::tap ? 1 : dilation;
    box.places[axis] = size;
    box.steps[axis] = {size * dilation,
                       static_cast<uint32_t>(index_step * settings.index_weights[axis])};
    size *= length(box.positions[axis]);
  }
  std::memset(box.sums, 0, size * sizeof(float));
  // A box has one batch entry or all channels, so its planes follow one another.
  const int64_t first_plane = box.batch.begin * settings.cuts[1].total + box.channels.begin;
  const int64_t per_channel = index_per_channel(problem);
  for (int64_t lane = 0; lane < box.pitch; ++lane) {
    box.index_offsets[lane] = (first_plane + lane) * per_channel;
  }
}

void store_box(const Problem& problem, const View& view, void* tensor, Box& box) {
  const auto& [deep, high, wide] = box.positions;
  const int64_t pixels = length(deep) * length(high) * length(wide);
  if (problem.source.type != DataType::f32) {
    narrow_floats(problem.source.type, box.sums, box.sums, pixels * box.pitch);
  }
  // A box with several planes has whole ones; one with whole rows is contiguous.
  const int64_t stretch = length(wide) == problem.axes[2].input ? pixels : length(wide);
  for (int64_t done = 0, row = high.begin; done < pixels; done += stretch, ++row) {
    for_each_patch(
        view, box, {deep.begin, row, wide.begin}, stretch, [&](const Patch& patch, int64_t lane) {
          write_patch(view, tensor, patch,
                      element_at(box.sums, problem.source.type, done * box.pitch + lane));
        });
  }
}

void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers, int64_t begin,
         int64_t end) {
  const auto& settings = schedule.settings<Settings>();
  const Views views{view_of(problem.source.layout, problem.source.type),
                    view_of(problem.destination.layout, problem.destination.type),
                    view_of(problem.indices.layout, problem.indices.type)};
  Box box;
  Stage stage;
  // Spare lanes are computed but never stored; left-over bits in them could be slow denormals.
  std::memset(stage.gradients, 0, sizeof(stage.gradients));
  for_each_tile(settings.cuts, begin, end, [&](const std::array<Range, 5>& ranges) {
    start_box(problem, settings, ranges, box);
    sum_box(problem, settings, views, buffers, box, stage);
    store_box(problem, views.source, buffers.output, box);
  });
}

void cut_into_boxes(const Problem& problem, Settings& settings) {
  const Dims& sizes = problem.source.layout.sizes;
  // Channels-last tensors are written in longer pieces, and longer still if a whole image fits.
  const int64_t lanes_for_whole_image = max_box_size / (sizes[2] * sizes[3] * sizes[4]) / 32 * 32;
  const int64_t lane_limit = dense_lanes(problem.source.layout) > 16
                                 ? std::clamp<int64_t>(lanes_for_whole_image, 32, max_box_lanes)
                                 : 16;
  const Cut channels = cut(sizes[1], lane_limit, 16);
  const Cut batch = cut(sizes[0], lane_limit / sizes[1]);
  const int64_t lanes = batch.size * channels.size;
  settings.pitch = round_up(lanes, lanes <= lanes_of<ShortTag> ? lanes_of<ShortTag> : vector_lanes);

  settings.spread = choose_spread(problem, lanes, settings.pitch);

  const int64_t pixels = max_box_size / settings.pitch;
  const Cut width = cut(sizes[4], max_row_size / settings.pitch);
  const Cut height = cut(sizes[3], pixels / width.size);
  const bool has_whole_planes = width.count == 1 && height.count == 1;
  const Cut depth = cut(sizes[2], has_whole_planes ? pixels / (width.size * height.size) : 1);
  settings.cuts = {batch, channels, depth, height, width};
}

}  // namespace
POOL_END_GENERAL_CODE

POOL_BEGIN_VECTOR_CODE

bool prepare_general_backward(const Problem& problem, Schedule& schedule) {
  using namespace general;
  if (problem.is_forward() || !suits_pipeline(problem)) return false;
  auto& settings = schedule.make_settings<Settings>();
  cut_into_boxes(problem, settings);
  for (int axis = 0; axis < 3; ++axis) settings.index_weights[axis] = index_weight(problem, axis);
  schedule.run = run;
  schedule.items = tile_count(settings.cuts);
  schedule.cost = estimate_cost(problem);
  return true;
}

POOL_END_VECTOR_CODE
