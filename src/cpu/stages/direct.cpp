#include "cpu/stages/direct.hpp"

#include "cpu/kernels/interface/broadcast.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/large_window.hpp"
#include "cpu/stages/subsample.hpp"
#include "cpu/stages/tap_list.hpp"
#include "cpu/stages/terms.hpp"

namespace pool {
namespace price {

const Price last_tap{100};  // of a tensor, which four vectors read through the stack
const Price listed_tap{1};
const Price wide_argmax_factor{1.25};  // AVX-512 waits for the loads of a window of many rows
const Price large_window_row{7.7};
const Price out_of_order_factor{1.12};
const Price row_broadcast_vector{0.94};
const Price row_broadcast_window{3.76, 5.64};
const Price broadcast_vector{1.3};
const Price broadcast_window{0.8, 1.2};
const Price broadcast_row{3};
const Price matching_broadcast_factor{1.2, 1.44};

}  // namespace price

namespace {

using namespace dimension;

// Going backward, for pixels that lie in one window alone, `repeats` of them in a row. Null if the
// direct kernels must do.
const Kernel<BroadcastArguments>* broadcast_for(const Lowered& lowered, int64_t channels,
                                                double repeats, bool has_dense_pixels) {
  const auto offered = [&](const Kernel<BroadcastArguments>& kernel) {
    return is_offered(lowered, kernel, Role::whole) ? &kernel : nullptr;
  };
  const int64_t lanes = lowered.vector_lanes();
  if (lowered.geometry.is_forward) return nullptr;
  if (channels >= lanes && channels <= 2 * lanes && offered(held_broadcast_kernel) != nullptr)
    return &held_broadcast_kernel;
  if (lowered.fills_whole_vectors(channels)) return offered(broadcast_kernel);
  const bool fills_vector = repeats * static_cast<double>(channels) >= static_cast<double>(lanes);
  return fills_vector && lowered.is_narrow() && has_dense_pixels ? offered(row_broadcast_kernel)
                                                                 : nullptr;
}

// The same for most of a tile.
const Kernel<BroadcastArguments>* broadcast_for(const Estimate& estimate) {
  const Geometry& geometry = estimate.geometry;
  const Axis& axis = geometry.axis(width);
  if (geometry.is_forward || !has(estimate.stage.axes, width)) return nullptr;
  const double repeats = std::min(estimate.after[width] / estimate.before[width],
                                  axis.adaptive ? 1e9 : static_cast<double>(axis.kernel));
  const auto* const kernel =
      broadcast_for(estimate.lowered, static_cast<int64_t>(estimate.after[channel]), repeats, true);
  // Padding would cut each window's run in two.
  constexpr double mostly_one_tap = 1.3;
  if (kernel == &row_broadcast_kernel)
    return axis.pad_before == 0 && estimate.taps() < mostly_one_tap ? kernel : nullptr;
  const bool reads_once = std::ranges::all_of(spatial, [&](int number) {
    return !has(estimate.stage.axes, number) || geometry.most_taps(number) == 1;
  });
  return reads_once && axis.kernel > 1 && axis.dilation == 1 ? kernel : nullptr;
}

// Where each element takes little work, the loads run far enough ahead by themselves. Prefetching
// then costs up to half the speed.
bool gains_by_prefetching(const Lowered& lowered) {
  return std::ranges::any_of(lowered.geometry.axes, [&](const Axis& axis) {
    return axis.kernel > (lowered.has_indices() ? 1 : 2) * axis.stride;
  });
}

// Whether results that are neighbours along an axis read elements that are.
bool is_flat(const Estimate& estimate, int number) {
  const Axis& axis = estimate.geometry.axis(number);
  return !has(estimate.stage.axes, number) || (axis.stride == 1 && !axis.adaptive);
}

bool reads_tensor(const Estimate& estimate) {
  return estimate.role <= Role::first && estimate.lowered.input.is_direct;
}

double most_listed(const Estimate& estimate) {
  const int64_t in_a_row = has(estimate.stage.axes, width) ? estimate.geometry.most_taps(width) : 1;
  return static_cast<double>(most_taps_to_list(estimate.lowered, estimate.stage.axes, in_a_row));
}

double row_cycles(const Estimate& estimate, double taps, bool broadcasts) {
  const RealSizes& after = estimate.after;
  const double lanes = estimate.lanes;
  const bool joins_rows = !has(estimate.stage.axes, width) && !estimate.stage.pads;
  const double pixel = estimate.run_cycles(after[channel], taps);
  const double borders = estimate.borders(width);
  const double inner = estimate.real_width() - borders;
  const double length = inner * after[channel];
  if (joins_rows && is_flat(estimate, height))
    return estimate.run_cycles(length * after[height], taps) / after[height];
  if (is_flat(estimate, width))
    return borders * pixel + (length > 0 ? estimate.run_cycles(length, taps, joins_rows) : 0);
  if (broadcasts) {
    return estimate.before[width] * price::row_broadcast_window +
           estimate.vectors(after[width] * after[channel]) * price::row_broadcast_vector;
  }
  // Narrow pixels go as whole vectors, but for the last few.
  const bool has_room = estimate.geometry.is_forward && inner >= 8 && length >= 2 * lanes;
  const double cramped = has_room ? std::floor((lanes - 1) / after[channel]) : inner;
  return (borders + cramped) * pixel +
         (inner - cramped) * estimate.run_cycles(after[channel], taps, true);
}

double wide_broadcast_cycles(const Estimate& estimate) {
  const double pixels = estimate.after[width] * price::broadcast_vector *
                            estimate.with_indices(price::matching_broadcast_factor) +
                        estimate.before[width] * price::broadcast_window;
  return rows_of(estimate.after) *
             (price::broadcast_row + pixels * estimate.vectors(estimate.after[channel])) +
         estimate.regions() * price::call;
}

// Of reading the tensor's last pixels, where a vector would run past its end.
double last_taps_cycles(const Estimate& estimate, double taps) {
  const double channels = estimate.after[channel];
  const double length = (estimate.real_width() - estimate.borders(width)) * channels;
  if (!reads_tensor(estimate) || channels >= estimate.lanes ||
      (is_flat(estimate, width) && length >= estimate.lanes))
    return 0;
  if (estimate.geometry.is_forward)
    return std::min(taps, estimate.lanes / channels) * price::last_tap;
  return estimate.lowered.has_indices()
             ? estimate.after[width] / estimate.before[width] * price::last_tap
             : 0;
}

void run_broadcast(const StageJob& job, const Kernel<BroadcastArguments>& kernel, double divisor,
                   const Segment& z, const Segment& y, const Segment& x) {
  Region region(job);
  region.add_axis_but_repeats(width, x);
  region.add_outer_dimensions(z, y);
  auto arguments = job.arguments<BroadcastArguments>();
  region.place(arguments);
  arguments.channels = job.to.size(channel);
  arguments.repeats = x.repeats;
  arguments.pixel_step = job.to.strides[width];
  arguments.divisor = divisor;
  job.context.run(job.context.find(kernel, Role::whole), arguments, region.nest);
}

// Out of line, so that the list is not on the stack beneath a large window's states.
[[gnu::noinline]] void run_listed(const StageJob& job, Region& region, DirectArguments& arguments) {
  Tap taps[most_listed_taps];
  arguments.taps = taps;
  arguments.tap_count = region.list_taps(taps);
  region.place(arguments);
  run_tap_list(job.context, job.role, region.nest, arguments);
  arguments.taps = nullptr;
}

class Direct final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    const Lowered& lowered = estimate.lowered;
    if (const AnyKernel* const broadcast = broadcast_for(estimate)) return broadcast;
    if (estimate.taps() > most_listed(estimate)) return &large_window_kernel;
    const double length =
        estimate.after[channel] * (is_flat(estimate, width) ? estimate.real_width() : 1);
    const bool prefetches =
        reads_tensor(estimate) && lowered.prefetch_distance != 0 && gains_by_prefetching(lowered);
    return &kernel_for_taps(lowered, lowered.numerics.reducer, estimate.role,
                            std::llround(estimate.taps()), static_cast<int64_t>(length),
                            prefetches);
  }

  double cycles(const Estimate& estimate) const override {
    const AnyKernel* const broadcast = broadcast_for(estimate);
    if (broadcast != nullptr && broadcast != &row_broadcast_kernel)
      return wide_broadcast_cycles(estimate);
    const RealSizes& after = estimate.after;
    const double taps = estimate.taps();
    const auto group = static_cast<double>(pixels_in_a_group(estimate.lowered, estimate.stage));
    if (group > 1) {
      return rows_of(after) * after[width] *
             (estimate.run_cycles(group * after[channel], taps / group) + 3 * price::call);
    }
    double row = row_cycles(estimate, taps, broadcast != nullptr);
    const bool finds_argmax = estimate.lowered.has_indices() && estimate.geometry.is_forward;
    if (finds_argmax && estimate.lowered.isa == Isa::avx512 && estimate.role == Role::whole &&
        reads_tensor(estimate) && taps > 9)
      row *= price::wide_argmax_factor;
    const double listed = most_listed(estimate);
    if (taps > listed) {  // each row of a window then has its chains merged
      const double rows = has(estimate.stage.axes, width) ? taps / estimate.taps_along(width) : 1;
      row += estimate.real_width() * estimate.vectors(after[channel]) * rows *
             price::large_window_row * estimate.with_indices(price::merging_argmaxes_factor);
    }
    // Going backward, each strided axis is written one phase at a time.
    for (const int number : spatial) {
      if (!estimate.geometry.is_forward && !is_flat(estimate, number))
        row *= price::out_of_order_factor;
    }
    return rows_of(after) * row + last_taps_cycles(estimate, taps) +
           estimate.regions() * (price::call + std::min(taps, listed) * price::listed_tap);
  }

  void hint_tiles(const Lowered& lowered, const Pipeline& /*pipeline*/, const Stage& stage,
                  TileHints& hints) const override {
    // Their kernel groups the vectors of a run of results, which is one pixel if windows stride.
    if (may_have_large_windows(lowered, stage.axes)) {
      const Axis& axis = lowered.geometry.axis(width);
      const bool strides = lowered.geometry.is_forward && has(stage.axes, width) &&
                           !axis.adaptive && (axis.stride > 1 || axis.output == 1);
      hints.slice_granules[channel] = 4 * lowered.vector_lanes();
      if (!strides) hints.sets_order |= all_axes | only(channel);
    }
  }

  ScratchWish wish_for_scratch(const Lowered& lowered, const Stage& stage, const Sizes& /*before*/,
                               const Sizes& /*after*/) const override {
    return {.work_bytes = group_bytes(lowered, pixels_in_a_group(lowered, stage))};
  }

  bool can_split_windows() const override { return true; }

  void run(const StageJob& job) const override {
    Context& context = job.context;
    const bool is_forward = context.geometry.is_forward;
    const int64_t channels = job.to.size(channel);
    const double even_divisor = job.divisor_without(is_forward ? job.stage.axes : 0);

    auto arguments = job.arguments<DirectArguments>();

    if (job.from.prefetch_distance != 0 && gains_by_prefetching(context.lowered))
      arguments.prefetch_distance = job.from.prefetch_distance;

    const auto run_region = [&](const DividedSegment& z, const DividedSegment& y,
                                const DividedSegment& x) {
      const bool is_empty = z.taps == 0 || y.taps == 0 || x.taps == 0;
      const bool divides = !writes_states(job.role) && (is_forward || !is_empty);
      const double divisor = divides ? even_divisor * z.factor * y.factor * x.factor : 1;
      // A broadcast multiplies, and so must take all of a window that is cut short.
      const Axis& axis = context.geometry.axis(width);
      const bool repeats =
          x.repeats > 1 || (!is_forward && divisor != 1 && axis.kernel > 1 && axis.dilation == 1);
      if (repeats && z.taps == 1 && y.taps == 1 && x.taps == 1) {
        if (const auto* const kernel =
                broadcast_for(context.lowered, channels, static_cast<double>(x.repeats),
                              job.to.strides[width] == channels))
          return run_broadcast(job, *kernel, divisor, z, y, x);
      }
      Region region(job, is_empty);
      region.add_channels();
      region.add_axis(width, x);
      region.add_outer_dimensions(z, y);
      if (is_large_window(job, region)) return run_large_window(job, region, divisor);
      arguments.divisor = divisor;
      run_listed(job, region, arguments);
    };
    context.for_each_region(job.stage.axes, is_forward, job.tile, job.from.box, run_region);
  }
};

constexpr Direct direct_algorithm;

}  // namespace

constinit const Algorithm& direct = direct_algorithm;

const char* direct_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  if (lowered.matches_indices() && enlarges(lowered.geometry)) return refusal::same_starts;
  divide_gradients_first(lowered, pipeline);
  if (lowered.geometry.is_forward) copy_first_if_dear(lowered, pipeline, false);
  pipeline.add({&direct, all_axes});
  return nullptr;
}

}  // namespace pool
