// The height and the width together, in a small square at stride 1.

#include "cpu/kernels/interface/stencil.hpp"
#include "common/arithmetic.hpp"
#include "cpu/stages/context.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/separable.hpp"

namespace pool {
namespace price {

const Price stencil_tap_factor{2.2};
const Price wide_stencil_taps{4};
const Price stencil_edge{3.6, 2.4};
const Price stencil_edge_start{2};

}  // namespace price

namespace {

using namespace dimension;

// The wide kernel takes each pixel in pairs of vectors. A sum gains until a fifth of their lanes
// repeat others. An extremum has less work to save, and loses it once pairs straddle cache lines.
const Kernel<StencilArguments>& select(const Lowered& lowered, int reducer, Role role) {
  const int64_t channels = lowered.geometry.pixel_channels();
  const int64_t pair = 2 * lowered.vector_lanes();
  const int64_t most_repeated = lowered.reducer().fold == Fold::add ? channels / 4 : 0;
  const bool is_wide = lowered.geometry.axis(width).kernel == 3 && channels >= pair &&
                       round_up(channels, pair) - channels <= most_repeated &&
                       wide_stencil_kernel.is_offered(lowered.isa, reducer, role);
  return is_wide ? wide_stencil_kernel : stencil_kernel;
}

bool loses_one_tap_at_most(const Line& line) {
  return line.outputs >= 2 && line.start >= -1 && line.start + line.outputs < line.inputs;
}

class Stencil final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    return &select(estimate.lowered, estimate.lowered.numerics.reducer, estimate.role);
  }

  double cycles(const Estimate& estimate) const override {
    const RealSizes& after = estimate.after;
    if (kernel_for(estimate) == &wide_stencil_kernel) {
      const double pixel = 2 * estimate.vectors(after[channel] / 2) *
                           (price::wide_stencil_taps * estimate.tap + estimate.result);
      return rows_of(after) * (after[width] + 1) * pixel + price::call;
    }
    // The middle of the rows goes in blocks of four rows by two vectors, between a vector at each
    // end.
    const auto side = static_cast<double>(estimate.geometry.axis(width).kernel);
    const double columns = estimate.vectors(after[width] * after[channel]);
    const bool has_middle = columns >= 4 && after[height] >= 4 &&
                            (side == 3 || traits(estimate.lowered.reducer().element).bytes != 2);
    const double edges =
        has_middle ? 2 * estimate.vectors(estimate.borders(width) / 2 * after[channel]) : columns;

    const double tap = estimate.tap * price::stencil_tap_factor * (side + 3) / 6;
    const double edge = price::stencil_edge * side / 3 +
                        (estimate.before[height] / after[height] - 1) * side * estimate.tap +
                        price::stencil_edge_start * side / after[height];
    return rows_of(after) * (columns * (side * tap + estimate.result) + edges * edge) + price::call;
  }

  void hint_tiles(const Lowered& lowered, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const override {
    // One kernel goes down four rows at a time. The wide one takes two, and leaves wider borders to
    // the first.
    hints.slice_granules[height] = 4, hints.slice_granules[width] = 2;
    hints.slices_width_first = lowered.geometry.pixel_channels() >= lowered.vector_lanes();
    if (lowered.geometry.axis(width).kernel == 3 &&
        lowered.geometry.pixel_channels() >= 2 * lowered.vector_lanes()) {
      for (const int number : {height, width}) {
        const Axis& axis = lowered.geometry.axis(number);
        if (axis.pad_before > 1 || axis.output - axis.pad_before >= axis.input)
          hints.sets_order |= stage.axes;
      }
    }
    hints.warms_up |= stage.axes;
    hints.keeps_pixels_whole = true;
  }

  void run(const StageJob& job) const override {
    const Context& context = job.context;
    const Geometry& geometry = context.geometry;
    auto arguments = job.arguments<StencilArguments>();
    arguments.channels = job.to.size(channel);
    arguments.rows = job.line_along(height);
    arguments.columns = job.line_along(width);
    arguments.counts_rows = arguments.writes_results && geometry.divisor_varies(height);
    arguments.counts_columns = arguments.writes_results && geometry.divisor_varies(width);
    // Walking by strides, the wide kernel needs prefetching sooner than others do.
    arguments.outgrows_caches =
        volume_of(geometry.inputs) > (3 << 20) / traits(context.lowered.input_type).bytes;
    const bool may_be_wide =
        loses_one_tap_at_most(arguments.rows) && loses_one_tap_at_most(arguments.columns);
    const auto& kernel =
        may_be_wide ? select(context.lowered, context.reducer, job.role) : stencil_kernel;
    const double divisor = job.divisor_without(only(depth) | uneven_axes(geometry));
    const auto factor = [&](int64_t plane) {
      return arguments.writes_results ? geometry.divisor_factor(depth, plane) : 1;
    };
    // Planes that divide alike go together.
    const Range planes = job.to.box[depth];
    for (int64_t first = planes.begin, end = first; first < planes.end; first = end) {
      for (++end; end < planes.end && factor(end) == factor(first);) ++end;
      arguments.divisor = divisor * factor(first);
      arguments.from = job.from.first + job.from.distance(depth, first);
      arguments.to = job.to.first + job.to.distance(depth, first);
      LoopNest nest;
      nest.add({end - first, job.from.strides[depth], job.to.strides[depth], 0});
      nest.add(job.loop_over(image));
      nest.add(job.loop_over(batch));
      context.run(context.find(kernel, job.role), arguments, nest);
    }
  }
};

constexpr Stencil stencil;

}  // namespace

const char* stencil_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;

  if (!geometry.is_forward) return refusal::only_forward;
  if (!is_stencil(geometry)) return "windows are not 3x3 or 5x5 at stride 1";
  if (!lowered.has_dense_pixels()) return "there are gaps between pixels";
  const bool counts = geometry.divisor == Divisor::real_elements;
  if (may_have_empty_windows(geometry) || (!counts && (uneven_axes(geometry) & ~only(depth)) != 0))
    return refusal::too_padded;
  // It takes its taps in order, so with indices it must come first.
  if (!lowered.has_indices()) add_outer_axis(lowered, pipeline, depth);
  pipeline.add({&stencil, only(height) | only(width)});
  const int number = pipeline.count - 1;
  if (lowered.has_indices()) add_outer_axis(lowered, pipeline, depth);
  return is_offered(lowered, stencil_kernel, pipeline.role(number)) ? nullptr
                                                                    : refusal::not_offered;
}

}  // namespace pool
