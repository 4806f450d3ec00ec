#include "cpu/stages/sliding.hpp"

#include <bit>

#include "common/arithmetic.hpp"
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/stages/context.hpp"
#include "cpu/stages/estimate.hpp"

namespace pool {
namespace price {

const Price small_sliding_tap_factor{1.7};
const Price van_herk_tap_factor{1.2};
const Price sliding_argmax_factor{0.48};
const Price partial_sliding_factor{3.5};  // each load and store checks its amount
const Price sliding_start{7.7};
const Price sliding_block{25};      // of four positions, for all the lines together
const Price row_van_herk_row{120};  // its two ends are read through the stack
const Price row_van_herk_vector{12};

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

// Of lines that lie across the lanes, where each takes that many taps in all.
double cycles_across_lanes(const Estimate& estimate, double taps) {
  const Amounts& after = estimate.after;
  const int number = axis_of(estimate.stage);
  double length = 1;
  for (int inner = number + 1; inner < count; ++inner) length *= after[inner];
  double lines = elements_of(after) / after[number] / length;
  if (estimate.stage.pads)
    length = estimate.real_width() * after[channel], lines = rows_of(after) / after[number];
  const double outputs = after[number];
  const double factor = (length < estimate.lanes ? price::partial_sliding_factor : 1.0) *
                        estimate.with_indices(price::sliding_argmax_factor);
  const double line =
      estimate.vectors(length) * (factor * taps * estimate.tap + outputs * estimate.result);
  return lines * (line + outputs / 4 * price::sliding_start) + outputs / 4 * price::sliding_block +
         price::call;
}

// Runs `wanted` if the tile suits it.
void slide(const StageJob& job, const Kernel<SlidingArguments>& wanted) {
  const Context& context = job.context;
  const int number = axis_of(job.stage);
  auto arguments = job.arguments<SlidingArguments>();
  arguments.divisor = job.divisor_without(0);
  arguments.line = job.line_along(number);
  LoopNest nest;
  for (int other = channel; other >= 0; --other) {
    if (other == number) continue;
    Loop loop = job.loop_over(other);
    if (other == width && job.stage.pads) {
      loop.count = job.from.size(width);
      arguments.to += job.to.distance(width, job.from.box[width].begin);
    }
    if (loop.count == 0) return;
    nest.add(loop);
  }
  bool suits = context.is_offered(wanted, job.role);
  if (!suits || &wanted != &row_van_herk_kernel) arguments.length = nest.take_contiguous().count;
  if (&wanted == &small_sliding_kernel)
    suits &= arguments.line.outputs >= 4 && arguments.length >= context.lowered.vector_lanes();
  context.run(context.find(suits ? wanted : long_kernel(context.lowered), job.role), arguments,
              nest);
}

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

class LongSliding final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    return &long_kernel(estimate.lowered);
  }
  double cycles(const Estimate& estimate) const override {
    const int number = axis_of(estimate.stage);
    const double taps =
        (sums_integers(estimate.lowered.reducer()) ? 1 : 3) * estimate.after[number] +
        estimate.before[number];
    return cycles_across_lanes(estimate, taps * price::van_herk_tap_factor);
  }
  void hint_tiles(const Lowered& /*lowered*/, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const override {
    hints.warms_up |= stage.axes;
  }
  void run(const StageJob& job) const override { slide(job, long_kernel(job.context.lowered)); }
};

class RowSliding final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& /*estimate*/) const override {
    return &row_van_herk_kernel;
  }
  double cycles(const Estimate& estimate) const override {
    const double row = price::row_van_herk_row +
                       estimate.vectors(estimate.after[width]) * price::row_van_herk_vector;
    return rows_of(estimate.after) * row * estimate.with_indices(price::merging_argmaxes_factor) +
           price::call;
  }
  void hint_tiles(const Lowered& /*lowered*/, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const override {
    hints.warms_up |= stage.axes;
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

const Algorithm* sliding_for(const Lowered& lowered, int number, int64_t length,
                             bool is_plain_row) {
  const Geometry& geometry = lowered.geometry;
  // These kernels count indices from a block's start, up to two windows away.
  if (!has_unit_steps(geometry.axis(number)) || highest_index(geometry) >= 0x1p30) return nullptr;
  const int64_t taps = geometry.most_taps(number);
  const int64_t lanes = lowered.vector_lanes();
  const auto offers = [&](const AnyKernel& kernel, Role role) {
    return kernel.is_offered(lowered.isa, lowered.numerics.reducer, role);
  };
  // Along a row it costs about what the taps of two vectors do, whatever the window.
  if (is_plain_row && taps > 2 * lanes && offers(row_van_herk_kernel, Role::whole))
    return &row_sliding;
  // Across the lanes it takes a vector for each position, however few of them are filled.
  const int64_t waste = std::max<int64_t>(lanes / length, 1);
  if (taps >= shortest_long * waste && !long_kernel(lowered).is_off) return &long_sliding;
  // At stride 1 `direct` fills its vectors across pixels, and small sliding does not.
  const bool is_ragged = 4 * round_up(length, lanes) > 5 * length;
  const bool is_small = taps >= (is_ragged ? 2 : 1) * shortest_small && taps < shortest_long &&
                        length >= lanes && geometry.written()[number] >= 4 &&
                        offers(small_sliding_kernel, Role::first);
  return is_small ? &small_sliding : nullptr;
}

}  // namespace pool
