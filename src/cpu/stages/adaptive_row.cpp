#include "cpu/stages/adaptive_row.hpp"

#include "cpu/kernels/interface/adaptive_row.hpp"
#include "cpu/stages/context.hpp"
#include "cpu/stages/direct.hpp"
#include "cpu/stages/estimate.hpp"

namespace pool {
namespace price {

const Price adaptive_window{4};

}  // namespace price

namespace {

using namespace dimension;

// Longer windows repay a call each, and their sums would drift.
constexpr int64_t longest_window = 32;

class AdaptiveRow final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& /*estimate*/) const override {
    return &adaptive_row_kernel;
  }

  double cycles(const Estimate& estimate) const override {
    const double window = price::adaptive_window + estimate.taps() * estimate.tap;
    return rows_of(estimate.after) * estimate.after[width] * window + price::call;
  }

  void hint_tiles(const Lowered& /*lowered*/, const Pipeline& /*pipeline*/, const Stage& /*stage*/,
                  TileHints& hints) const override {
    hints.keeps_pixels_whole = true;
  }

  bool can_write_results(const Lowered& /*lowered*/) const override { return false; }

  // Going backward, the windows that hold a position are found as a window's positions are.
  void run(const StageJob& job) const override {
    const Context& context = job.context;
    auto arguments = job.arguments<AdaptiveRowArguments>();
    arguments.channels = job.to.size(channel);
    arguments.count = job.to.size(width);
    arguments.inputs = context.geometry.read()[width];
    arguments.outputs = context.geometry.written()[width];
    arguments.remainder =
        static_cast<int64_t>(Integer{job.tile[width].begin} * arguments.inputs % arguments.outputs);
    LoopNest nest;
    for (int number = height; number >= 0; --number) nest.add(job.loop_over(number));
    context.run(context.find(adaptive_row_kernel, Role::middle), arguments, nest);
  }
};

constexpr AdaptiveRow adaptive_row;

}  // namespace

bool add_adaptive_row(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (!geometry.axis(width).adaptive || !lowered.is_narrow() ||
      geometry.most_taps(width) > longest_window || adaptive_row_kernel.is_off)
    return false;
  if (pipeline.count == 0) pipeline.add({&direct});
  pipeline.add({&adaptive_row, only(width)});
  return true;
}

}  // namespace pool
