// Gradients along the width and any other axes: each row is written once, from the rows that share
// in it. It divides as well.

#include "common/arithmetic.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/gather_rows.hpp"
#include "cpu/stages/separable.hpp"

namespace pool {
namespace price {

const Price gather_list{120};
const Price short_gather_row{8.9, 20};
const Price short_gather_vector{1.2, 0.8};
const Price short_gather_edge{4};
const Price short_gather_list_factor{1.7, 1};  // for more rows than it holds in registers

const Price gathered_share{0.6, 0.9};
const Price matched_tap{0.622, 0.415};
const Price walk_gather_row{14, 11.7};
const Price walk_gather_window{0.591};
const Price walk_gather_position{2};
const Price polyphase_gather_strip{1.42};
const Price polyphase_gather_shift{1};
const Price polyphase_gather_part{4.5};
const Price gather_row{12};
const Price gather_vector{1.8, 2.08};
const Price gather_period{2.9};
const Price gather_tap{2.7};
const Price row_gather_row{36};
const Price row_gather_factor{2.5, 3.75};
}  // namespace price

namespace {

using namespace dimension;
using GatherKernel = Kernel<GatherArguments>;

// Null if none takes such a tile.
const GatherKernel* select(const Lowered& lowered, int64_t channels, bool starts_even,
                           bool has_dense_pixels) {
  const auto offers = [&](const AnyKernel& kernel) {
    return is_offered(lowered, kernel, Role::whole);
  };
  const Axis& axis = lowered.geometry.axis(width);
  const int64_t lanes = lowered.vector_lanes();
  const bool is_general = !lowered.has_indices() || lowered.geometry.most_taps() <= 1;
  const int64_t open = open_windows(axis);
  const int64_t sums = lowered.has_indices() ? axis.kernel : open + 1;
  const bool walks = lowered.fills_whole_vectors(channels) && open > 0 &&
                     sums <= most_walked_sums && offers(walk_gather_kernel);
  const bool splits_phases =
      channels == 1 && has_dense_pixels &&
      axis.stride <= std::min<int64_t>(longest_polyphase_stride, lanes + 1) && open > 0 &&
      2 * open <= lanes && (!lowered.has_indices() || axis.kernel <= longest_matched_window) &&
      offers(polyphase_gather_kernel);
  if (axis.stride <= 2 &&
      (axis.kernel == 3 || (axis.kernel == 2 && axis.stride == 2 && starts_even))) {
    // These two beat the kernels for short windows where each of their steps fills a cache line.
    if (walks && channels <= 2 * lanes && (axis.stride == 1 || channels >= 16))
      return &walk_gather_kernel;
    if (splits_phases && lanes == 16) return &polyphase_gather_kernel;
    const bool fills_vectors =
        channels >= lanes || (lanes == 16 && 2 * channels >= lanes && axis.stride > 1);
    const bool goes_along_row =
        !fills_vectors && has_dense_pixels && (channels == 1 || axis.stride == 1);
    if (goes_along_row && offers(short_row_gather_kernel)) return &short_row_gather_kernel;
    // A vector for each pixel is slower than one for four, which only `row_gather` has at a stride.
    const bool takes_narrow =
        has_dense_pixels && !goes_along_row && (!is_general || 4 * channels > lanes);
    if ((fills_vectors || takes_narrow) && offers(short_gather_kernel)) return &short_gather_kernel;
  }
  if (walks) return &walk_gather_kernel;
  if (splits_phases) return &polyphase_gather_kernel;
  if (!is_general) return nullptr;
  const bool goes_along_row =
      has_dense_pixels && 2 * channels <= lanes && axis.stride <= longest_row_gather_stride;
  return goes_along_row && offers(row_gather_kernel) ? &row_gather_kernel : &gather_kernel;
}

// For the tiles that start a row.
const GatherKernel* select(const Lowered& lowered) {
  const Geometry& geometry = lowered.geometry;
  return select(lowered, geometry.pixel_channels(), geometry.axis(width).pad_before % 2 == 0,
                lowered.has_dense_pixels());
}

bool has_lanes_along_row(const GatherKernel* kernel) {
  return kernel == &polyphase_gather_kernel || kernel == &row_gather_kernel ||
         kernel == &short_row_gather_kernel;
}

template <class T>
void weigh_columns(const Geometry& geometry, Range columns, Range even, int64_t entries,
                   void* table) {
  T* const weights = static_cast<T*>(table);
  // Vectors reach into the margins, where a subnormal would slow them down.
  constexpr int64_t margin = scratch_margin / sizeof(T);
  std::fill_n(weights - margin, size_of(columns) * entries + 2 * margin, T{1});
  for (const Range border : {Range{columns.begin, even.begin}, Range{even.end, columns.end}}) {
    for (int64_t column = border.begin; column < border.end; ++column) {
      const auto weight =
          static_cast<T>(geometry.even_factor(width) / geometry.divisor_factor(width, column));
      std::fill_n(weights + (column - columns.begin) * entries, entries, weight);
    }
  }
}

void set_column_weights(const StageJob& job, int64_t entries, GatherArguments& arguments) {
  Context& context = job.context;
  const Range columns = job.from.box[width];
  const Range even = intersection(context.geometry.even_outputs(width), columns);
  if (even == columns) return;
  const DataType type = context.lowered.reducer().work;
  auto* const table =
      static_cast<std::byte*>(context.table_at(job.scratch.column_table)) + scratch_margin;
  arguments.even = {even.begin - columns.begin, even.end - columns.begin};
  arguments.column_weights = table;
  arguments.column_weight_bytes = size_of(columns) * entries * traits(type).bytes;
  Box& known = context.divided_box;
  if (known[width] == columns && known[channel].end == entries) return;
  known[width] = columns, known[channel].end = entries;
  (type == DataType::f64 ? weigh_columns<double> : weigh_columns<float>)(context.geometry, columns,
                                                                         even, entries, table);
}

double row_cycles(const Estimate& estimate, const GatherKernel* kernel) {
  const RealSizes& after = estimate.after;
  const auto stride = static_cast<double>(estimate.geometry.axis(width).stride);
  const double written = has_lanes_along_row(kernel)
                             ? estimate.vectors(after[width] * after[channel])
                             : after[width] * estimate.vectors(after[channel]);
  if (kernel == &short_gather_kernel || kernel == &short_row_gather_kernel) {
    // A mean's steps at a row's ends weigh each window. The row's price has their first vector.
    const auto window = static_cast<double>(estimate.geometry.axis(width).kernel);
    const double edges = estimate.lowered.has_indices() ? 0 : window - stride;
    const double edge_vectors = edges * (estimate.geometry.divisor_varies(width) ? 2 : 1) *
                                (estimate.vectors(after[channel]) - 1);
    const bool holds_rows =
        estimate.taps_along(depth) * estimate.taps_along(height) <= (stride == 1 ? 3 : 2);
    const double tap = estimate.tap * (holds_rows ? 1.0 : price::short_gather_list_factor);
    return price::short_gather_row + edge_vectors * price::short_gather_edge +
           written * (price::short_gather_vector + estimate.taps() * tap);
  }
  if (kernel == &walk_gather_kernel || kernel == &polyphase_gather_kernel) {
    const Axis& axis = estimate.geometry.axis(width);
    const auto earlier = static_cast<double>(open_windows(axis));
    const double taps = estimate.lowered.has_indices() ? static_cast<double>(axis.kernel) : 0;
    const double down = estimate.taps_along(depth) * estimate.taps_along(height) *
                        (price::gathered_share + taps * price::matched_tap);
    if (kernel == &walk_gather_kernel) {
      return estimate.vectors(after[channel]) *
             (price::walk_gather_row +
              (estimate.before[width] + earlier) * (price::walk_gather_window + down) +
              after[width] * price::walk_gather_position);
    }
    const double strips = std::ceil(std::ceil(after[width] / stride) / (estimate.lanes - earlier));
    return strips * (price::polyphase_gather_strip + down +
                     std::max(earlier, taps - stride) * price::polyphase_gather_shift +
                     stride * price::polyphase_gather_part) +
           estimate.partial_store();
  }
  const double period = price::gather_period + estimate.taps() * price::gather_tap;
  if (kernel == &row_gather_kernel) {
    const double used = 1 - std::fmod(estimate.lanes, after[channel]) / estimate.lanes;
    return price::row_gather_row + written * price::gather_vector +
           std::ceil(written / used / stride) * period * price::row_gather_factor;
  }
  return price::gather_row + written * price::gather_vector + std::ceil(written / stride) * period;
}

class Gather final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    return select(estimate.lowered);
  }

  double cycles(const Estimate& estimate) const override {
    return rows_of(estimate.after) * row_cycles(estimate, select(estimate.lowered)) +
           (1 + estimate.regions()) * price::gather_list + price::call;
  }

  void hint_tiles(const Lowered& lowered, const Pipeline& pipeline, const Stage& /*stage*/,
                  TileHints& hints) const override {
    const bool is_ragged = lowered.geometry.pixel_channels() % lowered.vector_lanes() != 0;
    hints.keeps_pixels_whole |= pipeline.count == 1 || is_ragged;
    hints.hard_floors[width] = 2;  // so that tiles start on even columns
  }

  ScratchWish wish_for_scratch(const Lowered& lowered, const Stage& /*stage*/, const Sizes& before,
                               const Sizes& after) const override {
    if (!lowered.geometry.divisor_varies(width)) return {};
    const int64_t entries = after[channel] < lowered.vector_lanes() ? after[channel] : 1;
    const int64_t bytes =
        saturating_multiply(before[width], entries * traits(lowered.reducer().work).bytes);
    return {.column_table_bytes = std::min(bytes, max_extent) + scratch_margin};
  }

  void run(const StageJob& job) const override {
    const Context& context = job.context;
    const Axis& axis = context.geometry.axis(width);
    const int64_t channels = job.to.size(channel);
    auto arguments = job.arguments<GatherArguments>();
    arguments.channels = channels;
    const GatherLine& line =
        arguments.line = {.windows = job.from.size(width),
                          .positions = job.to.size(width),
                          .first_position = job.tile[width].begin + axis.pad_before -
                                            job.from.box[width].begin * axis.stride,
                          .kernel = axis.kernel,
                          .stride = axis.stride,
                          .step = job.loop_over(width)};
    const GatherKernel* const kernel =
        select(context.lowered, channels, line.first_position % 2 == 0,
               line.step.from == channels && line.step.to == channels);
    if (!context.lowered.has_indices())
      set_column_weights(job, has_lanes_along_row(kernel) ? channels : 1, arguments);
    gather_rows(job, context.find(*kernel, Role::whole), arguments);
  }
};

constexpr Gather gather;

const char* check_gathering(const Lowered& lowered) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  if (geometry.is_forward) return "it only goes backward";
  if (axis.adaptive || axis.dilation > 1) return "the width is adaptive or dilated";
  // Its work grows with the windows that hold a position, here and in all. Others' does not.
  if (geometry.most_taps(width) > 16) return "over 16 windows of a row hold one position";
  const int64_t unread =
      axis.input + axis.pad_before - (axis.output - 1) * axis.stride - axis.kernel;
  if (axis.pad_before >= axis.kernel || -unread >= axis.kernel || unread > axis.stride ||
      axis.kernel > 2 * axis.input + 2)
    return refusal::too_padded;
  const GatherKernel* const kernel = select(lowered);
  if (kernel == nullptr) return "a maximum's windows overlap, and are too long for such pixels";
  return kernel->is_off ? refusal::not_offered : nullptr;
}

}  // namespace

const char* gather_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  if (const char* const reason = check_gathering(lowered)) return reason;
  if (lowered.has_indices() && enlarges(lowered.geometry)) return refusal::same_starts;
  if (lowered.geometry.most_taps() > 64) return "over 64 windows hold one position";
  pipeline.add({&gather, all_axes});
  pipeline.divides_first = true;
  return nullptr;
}

// Along the width first, which is then done once for all the rows of a window.
const char* separable_gather_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  if (const char* const reason = check_gathering(lowered)) return reason;
  if (const char* const reason = check_separable(lowered)) return reason;
  add_each_axis(lowered, pipeline, [](const Lowered&, Pipeline& first) {
    first.add({&gather, only(width)});
  });
  pipeline.divides_first = true;
  return pipeline.count == 1 ? "it would do what gather does" : nullptr;
}

}  // namespace pool
