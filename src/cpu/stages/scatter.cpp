#include "cpu/stages/scatter.hpp"

#include "cpu/stages/estimate.hpp"
#include "cpu/stages/tap_list.hpp"

namespace pool {
namespace price {

const Price scatter{3.9, 4.68};
const Price scalar_scatter_factor{2};  // where indices are decoded one by one
const Price scatter_row{40};
const Price scatter_joined_row{3};
const Price scatter_clearing{1.5, 1};
// Where a window's rows outgrow a first-level cache, and again for half of a second.
const Price far_scatter_factor{1.25};

}  // namespace price

namespace {

using namespace dimension;

// It leaves out a block's padding where that is most of it. What remains is decoded one index at a
// time, which takes three times as long, and in a volume six.
int64_t scattered_channels(const Geometry& geometry) {
  const int64_t slowdown = geometry.source_axes[0] >= 0 ? 8 : 4;
  return slowdown * geometry.channels <= geometry.pixel_channels() ? geometry.channels
                                                                   : geometry.pixel_channels();
}

// Such a job goes by regions, which can be replayed, and loses a nanosecond on each index for that.
bool is_small(const Lowered& lowered, int64_t tiles) {
  return tiles == 1 && volume_of(lowered.geometry.outputs) <= 400;
}

class Scatter final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& /*estimate*/) const override { return nullptr; }

  double cycles(const Estimate& estimate) const override {
    const Geometry& geometry = estimate.geometry;
    const RealSizes& before = estimate.before;
    const RealSizes& after = estimate.after;
    const double kilobytes = static_cast<double>(geometry.axis(height).kernel) * after[width] *
                             (estimate.lowered.output.is_direct ? after[channel] : 0) / 256;
    const double share = static_cast<double>(scattered_channels(geometry)) /
                         static_cast<double>(geometry.pixel_channels());
    const bool is_scalar = estimate.lowered.index_type == DataType::s32 || share < 1;
    const double each = price::scatter * (is_scalar ? price::scalar_scatter_factor : 1.0) *
                        (kilobytes > 32 ? price::far_scatter_factor : 1.0) *
                        (kilobytes > 256 ? price::far_scatter_factor : 1.0);
    const bool joins_rows =
        before[batch] * before[image] >= 16 || before[width] * before[channel] < 4;
    return elements_of(before) * share * each +
           rows_of(before) * (joins_rows ? price::scatter_joined_row : price::scatter_row) +
           elements_of(after) / estimate.lanes * price::scatter_clearing + 2 * price::call;
  }

  void hint_tiles(const Lowered& lowered, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const override {
    hints.warms_up |= stage.axes;
    if (lowered.geometry.most_taps() > 2) hints.sets_order |= stage.axes | only(channel);
    hints.cuts_channels_first = !lowered.output.is_direct;
    if (lowered.geometry.pixel_channels() > 1) return;
    // Four planes take turns, so that no two additions in a row wait for one element.
    hints.granules[image] = 4;
    if (lowered.geometry.most_taps() > 4) hints.floors[image] = 4;
  }

  bool can_replay(const Lowered& lowered, int64_t tiles) const override {
    return is_small(lowered, tiles);
  }
  bool reads_stored_indices() const override { return true; }

  void run(const StageJob& whole) const override {
    const Context& context = whole.context;
    clear(context, context.lowered.reducer().work, whole.to);
    View from = whole.from;
    from.box[channel] = intersection(from.box[channel], {0, scattered_channels(context.geometry)});
    if (volume_of(sizes_of(from.box)) == 0) return;
    const StageJob job = {whole.context, whole.stage, whole.role,    from,
                          whole.to,      whole.tile,  whole.scratch, whole.stored_indices};
    const bool may_go_by_rows = from.size(channel) == whole.from.size(channel) &&
                                !is_small(context.lowered, context.tile_count) &&
                                !row_scatter_switch.is_off;
    if (!may_go_by_rows || !scatter_by_rows(job)) scatter_by_regions(job);
  }
};

constexpr Scatter scatter;

}  // namespace

// Its cost does not grow with the window.
const char* scatter_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  if (!lowered.matches_indices()) return "it is for the gradient of a maximum";
  pipeline.add({&scatter, all_axes});
  return nullptr;
}

}  // namespace pool
