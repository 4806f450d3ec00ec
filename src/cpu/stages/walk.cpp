// Overlapping windows on wide pixels. Along one axis, each position's taps are reduced once for all
// the windows that hold it.
#include "cpu/kernels/interface/walk.hpp"

#include "cpu/stages/direct.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/region.hpp"
#include "cpu/stages/separable.hpp"

namespace pool {
namespace price {

const Price walk_call{450, 300};
const Price walk_line{2.47, 3.71};
const Price walk_edge{1.66, 2.49};
const Price walk_period{0.389, 0.259};
const Price fixed_walk_tap_factor{0.96};
const Price walk_fold_factor{0.4, 0.267};
const Price walk_result_factor{0.9, 1.35};
const Price spare_walk_factor{0.81};
const Price strided_walk_factor{1.1, 0.917};
const Price far_walk_factor{1.5};

}  // namespace price

namespace {

using namespace dimension;

// A period is one chain of sums, which must stay short enough not to drift.
constexpr int64_t most_walked_taps = 64;

bool can_walk_along(const Axis& axis) {
  return !axis.adaptive && axis.dilation == 1 && axis.output > 1 && open_windows(axis) > 0 &&
         open_windows(axis) <= most_open_windows && axis.kernel <= longest_walked_window;
}

// The axis, of those in a set, or -1. The width goes in the order of memory. Indices need the
// outermost axis, so that taps come in order.
int walked_axis(const Lowered& lowered, AxisSet axes) {
  const Geometry& geometry = lowered.geometry;
  int chosen = -1;
  for (const int number : spatial) {
    const Axis& axis = geometry.axis(number);
    if (!has(axes, number) || (axis.kernel == 1 && !axis.adaptive)) continue;
    if (can_walk_along(axis)) chosen = number;
    if (lowered.has_indices()) break;
  }
  return chosen;
}

// The periods of a tile's lines, in positions and not yet in taps.
struct Course {
  Course(const StageJob& job, int number) : line(job.line_along(number)) {
    const Geometry& geometry = job.context.geometry;
    const Axis& axis = geometry.axis(number);
    const int64_t stride = axis.stride;
    const int64_t open = open_windows(axis);
    const int64_t head = axis.kernel - open * stride;
    counts = !writes_states(job.role) && geometry.divisor_varies(number);
    inner = {0, static_cast<int8_t>(head), static_cast<int8_t>(stride),
             static_cast<int8_t>(counts ? axis.kernel - 1 : 0)};
    // Those that lie wholly in the padding add nothing.
    skipped = std::max<int64_t>(-line.start, 0) / stride;
    const int64_t periods = line.outputs + open;
    const int64_t first_whole = divide_up(std::max<int64_t>(-line.start, 0), stride);
    const int64_t inner_begin = std::min(open + (counts ? first_whole : 0), periods);
    const Range inners = {std::max(inner_begin, std::min(first_whole, periods)),
                          std::min((line.inputs - line.start) / stride, periods)};
    leading = inners.begin - skipped;
    inner_count = std::max<int64_t>(inners.end - inners.begin, 0);
    for (int64_t period = skipped;; ++period) {
      if (period == inners.begin) period += inner_count;
      if (period == periods) break;
      const int64_t position = line.start + period * stride;
      const int64_t first = std::clamp<int64_t>(-position, 0, stride);
      const int64_t end = std::clamp(line.inputs - position, first, stride);
      const int64_t output = job.tile[number].begin + period - open;
      const double count = counts && period >= open ? geometry.divisor_factor(number, output) : 1;
      edges[edge_count++] = {
          static_cast<int8_t>(first), static_cast<int8_t>(std::clamp(head, first, end)),
          static_cast<int8_t>(end), static_cast<int8_t>(period < open ? -1 : count - 1)};
    }
  }

  // Without empty windows, each end has fewer than two windows' worth.
  static constexpr int most_edges = 4 * (most_open_windows + 1);

  const Line line;
  bool counts;  // a window's divisor depends on its place in the line
  int64_t skipped, leading, inner_count;
  WalkPeriod inner;
  WalkPeriod edges[most_edges];
  int64_t edge_count = 0;
};

WalkPeriod in_taps(WalkPeriod period, int64_t taps_across) {
  for (int8_t* const bound : {&period.first, &period.tail, &period.end})
    *bound = static_cast<int8_t>(*bound * taps_across);
  return period;
}

const Kernel<WalkArguments>& select(const Lowered& lowered, int reducer, Role role,
                                    const Axis& axis, int64_t taps_across) {
  const int64_t open = open_windows(axis);
  const int64_t head = (axis.kernel - open * axis.stride) * taps_across;
  const FixedPeriod period = {static_cast<int>(open), static_cast<int>(head),
                              static_cast<int>(axis.stride * taps_across - head)};
  const bool is_fixed = std::ranges::count(fixed_periods, period) != 0 &&
                        fixed_walk_kernel.is_offered(lowered.isa, reducer, role);
  return is_fixed ? fixed_walk_kernel : walk_kernel;
}

// The loop whose turns go side by side, four or two at a time.
Loop take_lines(LoopNest& nest) {
  Loop lines = nest.take([](const Loop& loop) { return loop.count % 4 == 0 || loop.count > 8; });
  if (lines.count == 1) lines = nest.take([](const Loop& loop) { return loop.count > 2; });
  return lines.count == 1 ? nest.take_innermost() : lines;
}

class Walk final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    const int number = walked_axis(estimate.lowered, estimate.stage.axes);
    return &select(estimate.lowered, estimate.lowered.numerics.reducer, estimate.role,
                   estimate.geometry.axis(number),
                   std::llround(estimate.taps() / estimate.taps_along(number)));
  }

  double cycles(const Estimate& estimate) const override {
    const int number = walked_axis(estimate.lowered, estimate.stage.axes);
    const Axis& axis = estimate.geometry.axis(number);
    const auto open = static_cast<double>(open_windows(axis));
    const double outputs = estimate.after[number];
    const bool is_fixed = kernel_for(estimate) == &fixed_walk_kernel;
    const double taps = estimate.taps() / estimate.taps_along(number) * estimate.before[number];
    const double edges = open + estimate.borders(number);
    const double line = estimate.tap * (taps * (is_fixed ? price::fixed_walk_tap_factor : 1.0) +
                                        (outputs + open) * open * price::walk_fold_factor) +
                        (is_fixed ? 0 : outputs * price::walk_period) + edges * price::walk_edge +
                        outputs * estimate.result * price::walk_result_factor + price::walk_line;
    const double vectors = estimate.vectors(estimate.after[channel]);
    const double lines = rows_of(estimate.after) * estimate.after[width] / outputs * vectors;
    const double calls = estimate.regions() / std::min(outputs, estimate.borders(number) + 1);
    // A call fills up its last group of lines, and wide pixels are walked by strides.
    const double spare_lines = calls * (is_fixed ? 1 : 2) * price::spare_walk_factor;
    const double megabytes = elements_of(real_sizes(estimate.geometry.inputs)) *
                             traits(estimate.lowered.input_type).bytes / 0x1p20;
    // Prefetchers follow strides only so far.
    const bool has_strides = vectors > 2 || number != width;
    const bool is_far = has_strides && megabytes > 1;
    const double striding =
        (has_strides ? price::strided_walk_factor : 1.0) * (is_far ? price::far_walk_factor : 1.0);
    return (lines + spare_lines) * line * striding + calls * price::walk_call;
  }

  void hint_tiles(const Lowered& lowered, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const override {
    hints.warms_up |= only(walked_axis(lowered, stage.axes));
    // `direct` would take the narrow rest of a pixel, and divide all its planes alike.
    hints.keeps_pixels_whole |= !has(stage.axes, depth) && lowered.geometry.divisor_varies(depth);
  }

  void run(const StageJob& job) const override {
    Context& context = job.context;
    // The last tile of a pixel may be narrow, and the reducers that keep NaN have no walk.
    if (!context.lowered.fills_whole_vectors(job.to.size(channel)) ||
        !context.is_offered(walk_kernel, job.role))
      return direct.run(job);
    const int number = walked_axis(context.lowered, job.stage.axes);
    const AxisSet across = job.stage.axes & ~only(number);
    const Axis& axis = context.geometry.axis(number);
    const Course course(job, number);
    const Loop& step = course.line.step;
    Tap taps[most_walked_taps];
    WalkPeriod edges[Course::most_edges];
    auto arguments = job.arguments<WalkArguments>();
    arguments.length = job.to.size(channel);
    arguments.open_windows = open_windows(axis);
    arguments.step = {1, axis.stride * step.from, step.to, axis.stride * step.index};
    arguments.taps = taps;
    arguments.inner_count = course.inner_count;
    arguments.edges = edges;
    arguments.leading = course.leading;
    arguments.edge_count = course.edge_count;

    const double even_factor =
        course.counts || writes_states(job.role) ? 1 : context.geometry.even_factor(number);
    const auto run_region = [&](Segment z, Segment y, Segment x, double divisor) {
      // The kernel itself goes along this axis.
      Segment& walked = number == depth ? z : number == height ? y : x;
      walked.periods = 1, walked.written = job.tile[number].begin;
      Region region(job);
      region.add_axis(width, x);
      region.add_outer_dimensions(z, y);
      const int64_t count = region.list_taps(taps);
      for (int64_t tap = count; tap < count * axis.stride; ++tap) {
        taps[tap] = {taps[tap - count].offset + step.from,
                     taps[tap - count].index + static_cast<int32_t>(step.index)};
      }
      arguments.inner = in_taps(course.inner, count);
      for (int64_t edge = 0; edge < course.edge_count; ++edge)
        edges[edge] = in_taps(course.edges[edge], count);
      region.from += (course.line.start + course.skipped * axis.stride) * step.from;
      region.place(arguments);
      arguments.divisor = divisor * even_factor;
      const Loop lines = take_lines(region.nest);
      const auto& kernel = select(context.lowered, context.reducer, job.role, axis, count);
      context.run(context.find(kernel, job.role), arguments, lines, region.nest);
    };
    for_each_divided_region(job, across, only(number), run_region);
  }
};

constexpr Walk walk;

const char* add_walk(const Lowered& lowered, AxisSet axes, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (!geometry.is_forward) return refusal::only_forward;
  if (!lowered.fills_whole_vectors(geometry.pixel_channels())) return "pixels fill no vector";
  const int number = walked_axis(lowered, axes);
  if (number < 0) return "windows do not overlap, or over 5 hold one position";
  if (lowered.prefetch_distance != 0 && lowered.input.is_direct)
    return "the input outgrows the caches, and it does not prefetch";
  if (!lowered.input.is_direct && is_stencil(geometry)) return refusal::is_stencil;
  if (geometry.most_taps() <= 3 && geometry.pixel_channels() > 2 * lowered.vector_lanes())
    return "so few taps do not repay walking wide pixels by strides";
  if (may_have_empty_windows(geometry)) return refusal::too_padded;
  double taps = static_cast<double>(geometry.axis(number).stride);
  for (const int other : spatial) {
    if (has(axes, other) && other != number) taps *= static_cast<double>(geometry.most_taps(other));
  }
  if (taps > most_walked_taps) return "a period has over 64 taps";
  // Positions that lie pages apart compete for the same few lines of a cache.
  int64_t line_bytes = geometry.pixel_channels() * traits(lowered.input_type).bytes;
  for (int inner = width; inner > number; --inner)
    line_bytes = saturating_multiply(line_bytes, geometry.inputs[inner]);
  if (number != width && line_bytes > 2048) return "it would walk across long rows";
  pipeline.add({&walk, axes});
  const Role role = pipeline.role(pipeline.count - 1);
  return walk_kernel.is_offered(lowered.isa, lowered.numerics.reducer, role) ? nullptr
                                                                             : refusal::not_offered;
}

}  // namespace

const char* walk_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  return add_walk(lowered, all_axes, pipeline);
}

const char* separable_walk_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  if (const char* const reason = add_depth_alone(lowered, pipeline)) return reason;
  return add_walk(lowered, only(height) | only(width), pipeline);
}

}  // namespace pool
