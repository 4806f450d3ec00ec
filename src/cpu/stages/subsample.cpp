#include "cpu/stages/subsample.hpp"

#include "cpu/kernels/interface/subsample.hpp"
#include "cpu/stages/divisors.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/tap_list.hpp"

namespace pool {
namespace price {

const Price subsample_row{9.9, 4.4};
const Price subsample_step{0.45};
const Price subsample_piece{2.6, 1.16};

}  // namespace price

namespace {

using namespace dimension;

// Lanes along the row need a divisor for each channel, so wider pixels would need long tables.
constexpr int64_t most_channels_along_row = 32;

int64_t stride_of(const Geometry& geometry, const Stage& stage) {
  return has(stage.axes, width) ? geometry.axis(width).stride : 1;
}

const Kernel<SubsampleArguments>& select(const Lowered& lowered, int64_t channels, int64_t stride,
                                         bool has_dense_pixels) {
  // A slice of a wider pixel fills vectors, and its tile has no room for such tables.
  const bool is_wide = lowered.geometry.pixel_channels() > most_channels_along_row;
  const int64_t most = stride > 1 ? lowered.vector_lanes() / 2
                       : is_wide  ? std::min(lowered.vector_lanes() - 1, most_channels_along_row)
                                  : most_channels_along_row;
  return has_dense_pixels && channels <= most && !row_subsample_kernel.is_off ? row_subsample_kernel
                                                                              : subsample_kernel;
}

// Going backward, only the stage that pools no axis divides.
bool divides(const Geometry& geometry, const Stage& stage) {
  return geometry.is_forward || stage.axes == 0;
}

class Subsample final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    return &select(estimate.lowered, static_cast<int64_t>(estimate.after[channel]),
                   stride_of(estimate.geometry, estimate.stage),
                   estimate.lowered.has_dense_pixels());
  }

  double cycles(const Estimate& estimate) const override {
    const double channels = estimate.after[channel];
    const auto stride = static_cast<double>(stride_of(estimate.geometry, estimate.stage));
    const double pieces = stride > 1 ? std::min(stride, 8.0) * estimate.with_indices(2) : 0;
    const double pixels = std::max(std::floor(estimate.lanes / channels), 1.0);
    const double steps = stride > 1 ? std::ceil(estimate.real_width() / pixels)
                                    : estimate.vectors(estimate.real_width() * channels);
    const double step = price::subsample_step + pieces * price::subsample_piece + estimate.result;
    return rows_of(estimate.after) * (price::subsample_row + steps * step) + 2 * price::call;
  }

  ScratchWish wish_for_scratch(const Lowered& lowered, const Stage& stage, const Sizes& /*before*/,
                               const Sizes& after) const override {
    const Geometry& geometry = lowered.geometry;
    // The last vector of a strided row takes in pixels that are not there.
    const int64_t stride = stride_of(geometry, stage);
    ScratchWish wish = {.spare_elements = stride > 1 ? stride * lowered.vector_lanes() : 0};
    if (!divides(geometry, stage)) return wish;
    // The last tile may have fewer channels than the others, and so have its lanes along the row.
    const bool may_be_narrow = geometry.pixel_channels() <= most_channels_along_row ||
                               after[channel] < geometry.pixel_channels();
    wish.row_table_bytes = row_table_bytes(geometry, after);
    wish.column_table_bytes =
        column_table_bytes(geometry, after[width],
                           may_be_narrow ? std::min(after[channel], most_channels_along_row) : 1);
    return wish;
  }

  void run(const StageJob& job) const override {
    const Context& context = job.context;
    const Geometry& geometry = context.geometry;
    Box outputs = job.to.box;
    if (job.stage.pads) outputs[width] = job.from.box[width];
    if (volume_of(sizes_of(outputs)) == 0) return;
    const int64_t channels = job.to.size(channel);
    const int64_t stride = stride_of(geometry, job.stage);
    const auto& kernel =
        select(context.lowered, channels, stride,
               job.from.strides[width] == channels && job.to.strides[width] == channels);
    auto arguments = job.arguments<SubsampleArguments>();
    arguments.to += job.to.distance(width, outputs[width].begin);
    arguments.channels = channels;
    arguments.pixel = {size_of(outputs[width]), job.from.strides[width] * stride,
                       job.to.strides[width], 0};
    if (divides(geometry, job.stage)) {
      arguments.divisor = geometry.constant_divisor;
      arguments.columns =
          column_divisors(job, outputs[width], &kernel == &row_subsample_kernel ? channels : 1);
      set_row_divisors(job, outputs, arguments);
    }
    if (stride == 1 && arguments.columns.entries == nullptr && arguments.row_divisors == nullptr)
      return divide_evenly(job, arguments);
    LoopNest nest;
    for (int number = height; number >= 0; --number) nest.add(job.loop_over(number));
    context.run(context.find(kernel, Role::last), arguments, nest);
  }

 private:
  static void set_row_divisors(const StageJob& job, const Box& outputs,
                               SubsampleArguments& arguments) {
    const Geometry& geometry = job.context.geometry;
    if (geometry.divisor_varies(depth, outputs[depth]) ||
        geometry.divisor_varies(height, outputs[height])) {
      arguments.row_divisors = row_divisors(job, outputs);
      arguments.row_divisor_count = size_of(outputs[depth]) * size_of(outputs[height]);
    } else {
      arguments.divisor *= geometry.divisor_factor(depth, outputs[depth].begin) *
                           geometry.divisor_factor(height, outputs[height].begin);
    }
  }

  // As windows of one tap, whose rows join up.
  static void divide_evenly(const StageJob& job, const SubsampleArguments& uneven) {
    const Tap tap = {0, 0};
    auto arguments = job.arguments<DirectArguments>();
    arguments.to = uneven.to;
    arguments.taps = &tap;
    arguments.tap_count = 1;
    arguments.divisor = uneven.divisor * uneven.columns.even_divisor;
    arguments.prefetch_distance = job.from.prefetch_distance;
    LoopNest nest;
    nest.add(job.loop_over(channel));
    nest.add(uneven.pixel);
    for (int number = height; number >= 0; --number) nest.add(job.loop_over(number));
    run_tap_list(job.context, Role::last, nest, arguments);
  }
};

constexpr Subsample subsample_algorithm;

}  // namespace

constinit const Algorithm& subsample = subsample_algorithm;

void divide_gradients_first(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (geometry.is_forward || lowered.has_indices() ||
      (uneven_axes(geometry) == 0 && geometry.most_taps() <= 1))
    return;
  pipeline.add({&subsample});
  pipeline.divides_first = true;
}

}  // namespace pool
