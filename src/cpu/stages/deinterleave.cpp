// Short strided windows on planes: down the rows of a window, and then the columns are split by
// their remainder.

#include "cpu/kernels/interface/deinterleave.hpp"
#include "cpu/stages/divisors.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/region.hpp"

namespace pool {
namespace price {

const Price deinterleave_row{4.5};
const Price deinterleave_tap_factor{1.7};
const Price deinterleave_split{1.4};
const Price deinterleave_argmax_factor{2.5};  // indices are split and merged too

}  // namespace price

namespace {

using namespace dimension;

const Kernel<DeinterleaveArguments>& select(const Lowered& lowered, int reducer, int64_t rows) {
  const Axis& axis = lowered.geometry.axis(width);
  const bool is_square = axis.stride == 2 && rows == axis.kernel &&
                         square_deinterleave_kernel.is_offered(lowered.isa, reducer, Role::whole);
  return is_square ? square_deinterleave_kernel : deinterleave_kernel;
}

class Deinterleave final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    const int64_t rows = std::llround(estimate.taps_along(depth) * estimate.taps_along(height));
    return &select(estimate.lowered, estimate.lowered.numerics.reducer, rows);
  }

  double cycles(const Estimate& estimate) const override {
    const auto stride = static_cast<double>(estimate.geometry.axis(width).stride);
    const double down = estimate.taps_along(depth) * estimate.taps_along(height) * estimate.tap *
                        price::deinterleave_tap_factor;
    const double split =
        price::deinterleave_split * estimate.with_indices(price::deinterleave_argmax_factor);
    const double step = stride * (down + split) + estimate.result;
    return rows_of(estimate.after) *
               (price::deinterleave_row + estimate.vectors(estimate.after[width]) * step) +
           (1 + estimate.borders(height)) * (1 + estimate.borders(depth)) * price::call;
  }

  ScratchWish wish_for_scratch(const Lowered& lowered, const Stage& /*stage*/,
                               const Sizes& /*before*/, const Sizes& after) const override {
    return {.column_table_bytes = column_table_bytes(lowered.geometry, after[width], 1)};
  }

  void run(const StageJob& job) const override {
    Context& context = job.context;
    const Axis& axis = context.geometry.axis(width);
    const double divisor = job.divisor_without(all_axes);
    Tap rows[most_listed_taps];
    auto arguments = job.arguments<DeinterleaveArguments>();
    arguments.rows = rows;
    arguments.inputs = job.from.size(width);
    arguments.outputs = job.to.size(width);
    arguments.start =
        context.geometry.first_tap_of(width, job.tile[width].begin) - job.from.box[width].begin;
    arguments.kernel = axis.kernel;
    arguments.stride = axis.stride;
    arguments.columns = column_divisors(job, job.tile[width], 1);
    arguments.prefetch_distance = job.from.prefetch_distance;
    const auto run_region = [&](const DividedSegment& z, const DividedSegment& y, const Segment&) {
      Region region(job);
      region.add_outer_dimensions(z, y);
      arguments.row_count = region.list_taps(rows);
      arguments.divisor = divisor * z.factor * y.factor;
      region.place(arguments);
      const auto& kernel = select(context.lowered, context.reducer, arguments.row_count);
      context.run(context.find(kernel, job.role), arguments, region.nest);
    };
    context.for_each_region(only(depth) | only(height), true, job.tile, job.from.box, run_region);
  }
};

constexpr Deinterleave deinterleave;

}  // namespace

const char* deinterleave_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  const int64_t stride = axis.kernel == 3 && axis.stride == 2 ? 2 : axis.kernel;
  if (!geometry.is_forward) return refusal::only_forward;
  if (axis.adaptive || axis.stride != stride || axis.dilation != 1 || axis.kernel > 4 ||
      axis.kernel < 2)
    return "the width is not 2 or 3 at stride 2, or as long as a stride of 3 or 4";
  if (!lowered.has_plain_rows() || !lowered.output.has_dense_pixels(1)) return refusal::not_planar;
  if (axis.pad_before > axis.kernel - stride || may_have_empty_windows(geometry) ||
      geometry.first_tap_of(width, axis.output - 2) + axis.kernel > axis.input ||
      geometry.first_tap_of(width, axis.output - 1) + axis.kernel - stride >= axis.input + 1) {
    return refusal::too_padded;
  }
  // A sum must not drift: 32 rows of 4 columns are 128 terms.
  if (geometry.most_taps() > 32.0 * static_cast<double>(geometry.most_taps(width)))
    return "windows have over 32 rows";
  pipeline.add({&deinterleave, all_axes});
  return is_offered(lowered, deinterleave_kernel, Role::whole) ? nullptr : refusal::not_offered;
}

}  // namespace pool
