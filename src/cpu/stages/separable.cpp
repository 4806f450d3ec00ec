#include "cpu/stages/separable.hpp"

#include "cpu/kernels/interface/row_reduce.hpp"
#include "cpu/stages/adaptive_row.hpp"
#include "cpu/stages/direct.hpp"
#include "cpu/stages/row_reduce.hpp"
#include "cpu/stages/sliding.hpp"
#include "cpu/stages/subsample.hpp"
#include "cpu/stages/terms.hpp"

namespace pool {
namespace {

using namespace dimension;

void add_width(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  if (is_identity(axis) || add_adaptive_row(lowered, pipeline)) return;
  const bool is_plain =
      pipeline.count > 0 ? geometry.pixel_channels() == 1 : lowered.has_plain_rows();
  const bool reduces_rows =
      is_plain && geometry.is_forward && axis.dilation == 1 && !has_unit_steps(axis) &&
      geometry.most_taps(width) >= shortest_reduced_row && !row_reduce_kernel.is_off;
  const Algorithm* const sliding =
      sliding_for(lowered, pipeline, width, geometry.pixel_channels(), is_plain);
  pipeline.add({sliding != nullptr ? sliding : reduces_rows ? &row_reduce : &direct, only(width)});
}

}  // namespace

const char* check_separable(const Lowered& lowered) {
  const Geometry& geometry = lowered.geometry;
  if (lowered.matches_indices()) return "a maximum's gradient is not separable";
  const bool drifts = geometry.is_forward && sums_in_f32(lowered.reducer()) &&
                      !windows_overlap(geometry) && drifts_axis_by_axis(geometry);
  return drifts ? "a sum would drift, going axis by axis" : nullptr;
}

void add_outer_axis(const Lowered& lowered, Pipeline& pipeline, int number) {
  const Geometry& geometry = lowered.geometry;
  if (is_identity(geometry.axis(number))) return;
  const int64_t row = geometry.inputs[width] * geometry.pixel_channels();
  if (const Algorithm* const sliding = sliding_for(lowered, pipeline, number, row, false))
    return pipeline.add({sliding, only(number)});
  // A stage costs about three taps, so two short axes share one.
  const int other = number == height ? depth : height;
  const int64_t taps = std::min<int64_t>(geometry.most_taps(number), 8);
  const int64_t other_taps = std::min<int64_t>(geometry.most_taps(other), 8);
  if (pipeline.count > 0 && pipeline.back().algorithm == &direct &&
      pipeline.back().axes == only(other) && taps * other_taps <= taps + other_taps + 3) {
    pipeline.back().axes |= only(number);
  } else {
    pipeline.add({&direct, only(number)});
  }
}

const char* add_depth_alone(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (!geometry.is_forward) return refusal::only_forward;
  if (geometry.most_taps(depth) == 1 || geometry.most_taps(depth) > 32)
    return "the depth is not pooled, or its windows are long";
  add_outer_axis(lowered, pipeline, depth);
  return nullptr;
}

void add_each_axis(const Lowered& lowered, Pipeline& pipeline,
                   void (*add_width)(const Lowered&, Pipeline&)) {
  const bool is_forward = lowered.geometry.is_forward;
  if (!is_forward) add_width(lowered, pipeline);
  add_outer_axis(lowered, pipeline, is_forward ? depth : height);
  add_outer_axis(lowered, pipeline, is_forward ? height : depth);
  if (is_forward) add_width(lowered, pipeline);
}

void end_with_results(const Lowered& lowered, Pipeline& pipeline) {
  const Stage last = pipeline.back();
  AxisSet uneven = lowered.geometry.is_forward ? uneven_axes(lowered.geometry) : 0;
  // Each region of `direct` has its own divisor, but only along the axes that it pools.
  if (last.algorithm == &direct) uneven &= ~last.axes;
  if (uneven != 0) {
    pipeline.add({&subsample});
  } else if (!last.algorithm->can_write_results(lowered)) {
    pipeline.add({&direct});
  }
}

const char* separable_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  if (const char* const reason = check_separable(lowered)) return reason;
  divide_gradients_first(lowered, pipeline);
  copy_first_if_dear(lowered, pipeline);
  add_each_axis(lowered, pipeline, add_width);
  if (pipeline.count == 0 || (pipeline.count == 1 && pipeline.back().algorithm == &direct))
    return "it would do what direct does";
  end_with_results(lowered, pipeline);
  return nullptr;
}

}  // namespace pool
