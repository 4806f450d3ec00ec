#include "cpu/stages/sliding.hpp"

#include <bit>

#include "common/arithmetic.hpp"
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/stages/context.hpp"
#include "cpu/stages/dense_line.hpp"
#include "cpu/stages/estimate.hpp"

namespace pool {
namespace price {

const Price small_sliding_tap_factor{1.7, 1.13};
const Price van_herk_tap_factor{1.2};
const Price sliding_argmax_factor{0.48, 1.08};
const Price partial_sliding_factor{3.5};  // each load and store checks its amount
const Price sliding_start{7.7, 11.6};
const Price sliding_block{25};      // of four positions, for all the lines together
const Price row_van_herk_row{120};  // its two ends are read through the stack
const Price row_van_herk_vector{12};
const Price dense_line_copy{1.5};  // of a pixel, or of each vector of it

}  // namespace price

namespace {

using namespace dimension;

// Small sliding shares loads between four windows, and van Herk's method between all. The first
// takes (taps + 3) / 4 loads a result; the second 3, and a store.
constexpr int64_t shortest_small = 4;
constexpr int64_t shortest_long = 14;

// These two take any window, and so stand in where a tile or a reducer does not suit the others.
const Kernel<SlidingArguments>& long_kernel(const Lowered& lowered) {
  return sums_integers(lowered.reducer()) ? running_sum_kernel : van_herk_kernel;
}

int axis_of(const Stage& stage) { return std::countr_zero(stage.axes); }

// The positions along the axis that a kernel reads and writes, with the windows at stride 1.
double dense_inputs(const Estimate& estimate) {
  const int number = axis_of(estimate.stage);
  const auto stride = static_cast<double>(estimate.geometry.axis(number).stride);
  return estimate.before[number] * (estimate.geometry.is_forward ? 1 : stride);
}
double dense_outputs(const Estimate& estimate) {
  const int number = axis_of(estimate.stage);
  const auto stride = static_cast<double>(estimate.geometry.axis(number).stride);
  return (estimate.after[number] - 1) * (estimate.geometry.is_forward ? stride : 1) + 1;
}

// For each vector of one line.
double copying_cycles(const Estimate& estimate) {
  const int number = axis_of(estimate.stage);
  if (estimate.geometry.axis(number).stride == 1) return 0;
  return (estimate.geometry.is_forward ? estimate.after : estimate.before)[number] *
         price::dense_line_copy * estimate.with_indices(2);
}

// Of lines that lie across the lanes, where each takes that many taps in all.
double cycles_across_lanes(const Estimate& estimate, double taps) {
  const RealSizes& after = estimate.after;
  const int number = axis_of(estimate.stage);
  double length = 1;
  for (int inner = number + 1; inner < count; ++inner) length *= after[inner];
  double lines = elements_of(after) / after[number] / length;
  if (estimate.stage.pads)
    length = estimate.real_width() * after[channel], lines = rows_of(after) / after[number];
  const double outputs = dense_outputs(estimate);
  // The lines of a dilation lie side by side.
  const double phases =
      std::min(static_cast<double>(estimate.geometry.axis(number).dilation), outputs);
  const double factor = (length * phases < estimate.lanes ? price::partial_sliding_factor : 1.0) *
                        estimate.with_indices(price::sliding_argmax_factor);
  const double line = estimate.vectors(length * phases) / phases *
                          (factor * taps * estimate.tap + outputs * estimate.result) +
                      estimate.vectors(length) * copying_cycles(estimate);
  const double blocks = outputs / phases / 4;
  return lines * (line + blocks * price::sliding_start) + blocks * price::sliding_block +
         price::call;
}

// Some neighbouring lines of a dilation, from the given offsets. Runs `wanted` if they suit it.
void slide_phases(const StageJob& job, const Kernel<SlidingArguments>& wanted,
                  SlidingArguments arguments, int64_t phases) {
  const Context& context = job.context;
  LoopNest nest;
  for (int number = channel; number >= 0; --number) {
    Loop loop = job.loop_over(number);
    if (number == axis_of(job.stage)) loop.count = phases;
    nest.add(loop);
  }
  bool suits = context.is_offered(wanted, job.role);
  if (!suits || &wanted != &row_van_herk_kernel) arguments.length = nest.take_contiguous().count;
  if (&wanted == &small_sliding_kernel)
    suits &= arguments.line.outputs >= 4 && arguments.length >= context.lowered.vector_lanes();
  context.run(context.find(suits ? wanted : long_kernel(context.lowered), job.role), arguments,
              nest);
}

// Between views at stride 1. With a dilation, every so many positions make a line of their own.
void slide_densely(const StageJob& job, const Kernel<SlidingArguments>& wanted) {
  const Geometry& geometry = job.context.geometry;
  const int number = axis_of(job.stage);
  const int64_t dilation = geometry.axis(number).dilation;
  const Line all = job.line_along(number);
  auto arguments = job.arguments<SlidingArguments>();
  arguments.divisor = job.divisor_without(0);
  for (int64_t phase = 0, phases = 0; phase < std::min(dilation, all.outputs); phase += phases) {
    const int64_t first = ((all.start + phase) % dilation + dilation) % dilation;
    // Neighbours are alike until either end of either line has one position less.
    const auto until_change = [&](int64_t position, int64_t size) {
      return (position < size % dilation ? size % dilation : dilation) - position;
    };
    phases = std::min(until_change(phase, all.outputs), until_change(first, all.inputs));
    arguments.from = job.from.first + first * all.step.from;
    arguments.to = job.to.first + phase * all.step.to;
    arguments.line = {
        .inputs = divide_up(std::max<int64_t>(all.inputs - first, 0), dilation),
        .outputs = divide_up(all.outputs - phase, dilation),
        .start = (all.start + phase - first) / dilation,
        .kernel = all.kernel,
        .step = {1, all.step.from * dilation, all.step.to * dilation, all.step.index}};
    slide_phases(job, wanted, arguments, phases);
  }
}

void slide(const StageJob& job, const Kernel<SlidingArguments>& wanted) {
  const Geometry& geometry = job.context.geometry;
  const int number = axis_of(job.stage);
  const auto between = [&](const View& from, const View& to) {
    slide_densely({job.context, job.stage, job.role, from, to, job.tile}, wanted);
  };
  View to = job.to;
  if (job.stage.pads) {
    to.first += to.distance(width, job.from.box[width].begin);
    to.box[width] = job.from.box[width];
  }
  if (volume_of(sizes_of(to.box)) == 0) return;
  if (geometry.axis(number).stride == 1 || (!geometry.is_forward && job.from.size(number) == 0))
    return between(job.from, to);
  const View dense = dense_line(job, number, geometry.is_forward ? to : job.from);
  if (geometry.is_forward) {
    between(job.from, dense);
    keep_windows(job, number, dense, to);
  } else {
    insert_zeros(job, number, job.from, dense);
    between(dense, to);
  }
}

// What the algorithms for long windows share.
class AnyStrideSliding : public Algorithm {
 public:
  void hint_tiles(const Lowered& /*lowered*/, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const final {
    hints.warms_up |= stage.axes;
    hints.sets_order |= stage.axes;
  }
  ScratchWish wish_for_scratch(const Lowered& lowered, const Stage& stage, const Sizes& before,
                               const Sizes& after) const final {
    return {.work_bytes = dense_line_bytes(lowered, axis_of(stage), before, after)};
  }
  bool can_replay(const Lowered& lowered, int64_t /*tiles*/) const final {
    return std::ranges::all_of(lowered.geometry.axes,
                               [](const Axis& axis) { return axis.stride == 1; });
  }

 protected:
  ~AnyStrideSliding() = default;
};

class SmallSliding final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& /*estimate*/) const override {
    return &small_sliding_kernel;
  }
  double cycles(const Estimate& estimate) const override {
    const int number = axis_of(estimate.stage);
    const double taps = std::ceil(estimate.after[number] / 4) * (estimate.taps_along(number) + 6);
    return cycles_across_lanes(estimate, taps * price::small_sliding_tap_factor);
  }
  void hint_tiles(const Lowered& /*lowered*/, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const override {
    hints.granules[axis_of(stage)] = 4;
  }
  void run(const StageJob& job) const override { slide(job, small_sliding_kernel); }
};

class LongSliding final : public AnyStrideSliding {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    return &long_kernel(estimate.lowered);
  }
  double cycles(const Estimate& estimate) const override {
    const double taps =
        (sums_integers(estimate.lowered.reducer()) ? 1 : 3) * dense_outputs(estimate) +
        dense_inputs(estimate);
    return cycles_across_lanes(estimate, taps * price::van_herk_tap_factor);
  }
  void run(const StageJob& job) const override { slide(job, long_kernel(job.context.lowered)); }
};

class RowSliding final : public AnyStrideSliding {
 public:
  const AnyKernel* kernel_for(const Estimate& /*estimate*/) const override {
    return &row_van_herk_kernel;
  }
  double cycles(const Estimate& estimate) const override {
    const double row = price::row_van_herk_row +
                       estimate.vectors(dense_outputs(estimate)) * price::row_van_herk_vector;
    return rows_of(estimate.after) * (row * estimate.with_indices(price::merging_argmaxes_factor) +
                                      copying_cycles(estimate)) +
           price::call;
  }
  bool can_write_results(const Lowered& lowered) const override {
    return lowered.output.has_dense_pixels(1);
  }
  void run(const StageJob& job) const override { slide(job, row_van_herk_kernel); }
};

constexpr SmallSliding small_sliding;
constexpr LongSliding long_sliding;
constexpr RowSliding row_sliding;

}  // namespace

const Algorithm* sliding_for(const Lowered& lowered, const Pipeline& pipeline, int number,
                             int64_t length, bool is_plain_row) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(number);
  // These kernels count indices from a block's start, up to two windows away.
  if (axis.adaptive || highest_index(geometry) >= 0x1p30) return nullptr;
  // What `direct` takes for each position at stride 1.
  const int64_t taps = geometry.is_forward
                           ? geometry.most_taps(number) / axis.stride
                           : std::min(geometry.most_taps(number), axis.kernel / axis.stride);
  const int64_t lanes = lowered.vector_lanes();
  const Role role = pipeline.count > 0 ? Role::middle : Role::first;
  const auto offers = [&](const AnyKernel& kernel) {
    return kernel.is_offered(lowered.isa, lowered.numerics.reducer, role);
  };
  // Along a row it costs about what the taps of two vectors do, whatever the window.
  // Going backward at a stride, `direct` would have one lane.
  const int64_t taps_along_row = geometry.is_forward || taps < 2 ? taps : taps * axis.stride;
  // A block is as long as a window, and with so few lanes a short one does not repay its start.
  const bool repays = lowered.reducer().work != DataType::f64 || axis.kernel > 5 * lanes;
  if (is_plain_row && axis.dilation == 1 && taps_along_row > 2 * lanes && repays &&
      offers(row_van_herk_kernel))
    return &row_sliding;
  // Across the lanes it takes a vector for each position, however few of them are filled.
  const int64_t waste = std::max<int64_t>(lanes / length / axis.dilation, 1);
  if (taps >= shortest_long * waste && !long_kernel(lowered).is_off) return &long_sliding;
  // At stride 1 `direct` fills its vectors across pixels, and small sliding does not.
  const bool is_ragged = 4 * round_up(length, lanes) > 5 * length;
  const bool is_small = has_unit_steps(axis) && taps >= (is_ragged ? 2 : 1) * shortest_small &&
                        taps < shortest_long && length >= lanes &&
                        geometry.written()[number] >= 4 && offers(small_sliding_kernel);
  return is_small ? &small_sliding : nullptr;
}

}  // namespace pool
