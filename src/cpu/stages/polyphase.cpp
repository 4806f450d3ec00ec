// Short windows on planes: down the rows of a window, and then the columns are split by their
// remainder.

#include "cpu/kernels/interface/polyphase.hpp"
#include "cpu/stages/divisors.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/region.hpp"
#include "cpu/stages/separable.hpp"

namespace pool {
namespace price {

const Price deinterleave_row{4.5, 5.4};
const Price deinterleave_tap_factor{1.7, 1.36};
const Price deinterleave_split{1.4, 1.81};
const Price deinterleave_argmax_factor{2.5};
const Price polyphase_preparation{40.1, 108};

const Price polyphase_strip{0.958, 2.59};
const Price polyphase_row_tap{0.417, 0.417};
const Price polyphase_tap_factor{1.2, 1.2};
const Price polyphase_split{0.533, 0.355};
const Price polyphase_shift{1.2, 1.8};
const Price polyphase_argmax_factor{5.4};  // indices are split and merged too

}  // namespace price

namespace {

using namespace dimension;

// A sum must not drift.
constexpr int64_t most_rows = 64;

const Kernel<PolyphaseArguments>& select(const Lowered& lowered, int reducer, Role role) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  const bool is_short = axis.stride == 2 && axis.kernel <= 3;
  const bool is_barely_padded =
      axis.pad_before <= axis.kernel - 2 &&
      geometry.first_tap_of(width, axis.output - 2) + axis.kernel <= axis.input;
  return is_short && is_barely_padded && deinterleave_kernel.is_offered(lowered.isa, reducer, role)
             ? deinterleave_kernel
             : polyphase_kernel;
}

class Polyphase final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    return &select(estimate.lowered, estimate.lowered.numerics.reducer, estimate.role);
  }

  double cycles(const Estimate& estimate) const override {
    const Axis& axis = estimate.geometry.axis(width);
    const auto stride = static_cast<double>(axis.stride);
    const auto periods = static_cast<double>(open_windows(axis));
    const double rows = estimate.taps_along(depth) * estimate.taps_along(height);

    const double calls = (1 + estimate.borders(height)) * (1 + estimate.borders(depth));
    if (kernel_for(estimate) == &deinterleave_kernel) {
      const double down = rows * estimate.tap * price::deinterleave_tap_factor;
      const double step =
          stride * (down + price::deinterleave_split *
                               estimate.with_indices(price::deinterleave_argmax_factor)) +
          estimate.result;
      return rows_of(estimate.after) *
                 (price::deinterleave_row + estimate.vectors(estimate.after[width]) * step) +
             calls * price::call;
    }
    const double parts = estimate.before[width] < estimate.lanes ? 1 : stride;
    const double down =
        rows * (price::polyphase_row_tap + parts * estimate.tap * price::polyphase_tap_factor);
    const double across =
        (stride - 1) * stride * price::polyphase_split + periods * price::polyphase_shift;
    const double strips = std::ceil(estimate.after[width] / (estimate.lanes - periods));

    const double moving = estimate.with_indices(price::polyphase_argmax_factor);
    const double strip = price::polyphase_strip + down + across * moving + estimate.result;
    return rows_of(estimate.after) * (strips * strip + estimate.partial_store()) +
           calls * (price::call + std::min(strips, 6.0) * price::polyphase_preparation);
  }

  ScratchWish wish_for_scratch(const Lowered& lowered, const Stage& /*stage*/,
                               const Sizes& /*before*/, const Sizes& after) const override {
    return {.column_table_bytes = column_table_bytes(lowered.geometry, after[width], 1)};
  }

  void run(const StageJob& job) const override {
    Context& context = job.context;
    const Axis& axis = context.geometry.axis(width);

    Tap rows[most_rows];
    auto arguments = job.arguments<PolyphaseArguments>();
    arguments.rows = rows;
    arguments.inputs = job.from.size(width);
    arguments.outputs = job.to.size(width);
    arguments.start =
        context.geometry.first_tap_of(width, job.tile[width].begin) - job.from.box[width].begin;
    arguments.kernel = axis.kernel;
    arguments.stride = axis.stride;
    arguments.columns = column_divisors(job, job.tile[width], 1);
    arguments.prefetch_distance = job.from.prefetch_distance;
    const auto& kernel = select(context.lowered, context.reducer, job.role);
    const auto run_region = [&](const Segment& z, const Segment& y, const Segment&,
                                double divisor) {
      Region region(job);
      region.add_outer_dimensions(z, y);
      arguments.row_count = region.list_taps(rows);
      arguments.divisor = divisor;
      region.place(arguments);

      context.run(context.find(kernel, job.role), arguments, region.nest);
    };
    for_each_divided_region(job, job.stage.axes & ~only(width), only(width), run_region);
  }
};

constexpr Polyphase polyphase;

const char* add_polyphase(const Lowered& lowered, AxisSet axes, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  if (!geometry.is_forward) return refusal::only_forward;
  if (!lowered.has_plain_rows() || !lowered.output.has_dense_pixels(1)) return refusal::not_planar;
  if (axis.adaptive || axis.dilation != 1 || axis.stride > longest_polyphase_stride ||
      axis.kernel < std::max<int64_t>(axis.stride, 2) ||
      2 * open_windows(axis) >= lowered.vector_lanes())
    return "the width's stride is over 4, or its windows are long, have gaps, or leave them";
  if (is_stencil(geometry)) return refusal::is_stencil;
  if (may_have_empty_windows(geometry)) return refusal::too_padded;
  if (geometry.most_taps(height) *
          (has(axes, depth) ? static_cast<double>(geometry.most_taps(depth)) : 1) >
      most_rows)
    return "windows have over 64 rows";
  pipeline.add({&polyphase, axes});
  return is_offered(lowered, polyphase_kernel, pipeline.role(pipeline.count - 1))
             ? nullptr
             : refusal::not_offered;
}

}  // namespace

const char* polyphase_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  return add_polyphase(lowered, all_axes, pipeline);
}

const char* separable_polyphase_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  if (const char* const reason = add_depth_alone(lowered, pipeline)) return reason;
  return add_polyphase(lowered, only(height) | only(width), pipeline);
}

}  // namespace pool
