#include "cpu/stages/large_window.hpp"

#include <numeric>

namespace pool {
namespace {

using namespace dimension;

constexpr int64_t most_grouped_pixels = 32;
constexpr int64_t most_grouped_elements = 224;
constexpr int64_t shortest_row_in_groups = 12;
constexpr int64_t shortest_lone_row = 16;
constexpr int64_t most_streams = 16;

// Of the values of a group and of the pixels left over. Their indices take as many.
int64_t group_value_bytes(const Lowered& lowered, int64_t group) {
  const int64_t elements = 2 * group * lowered.geometry.pixel_channels();
  return round_up(elements * traits(lowered.reducer().work).bytes + scratch_margin, 64);
}

void run_in_groups(const StageJob& job, const LargeWindowArguments& whole, const LoopNest& nest,
                   int64_t group) {
  const Context& context = job.context;
  const Loop pixels = whole.window[0];
  const int64_t channels = whole.length;
  const int64_t left_over = pixels.count % group;

  LargeWindowArguments groups = whole;
  groups.to_values = context.at(job.scratch.work);
  groups.to_indices =
      static_cast<std::byte*>(groups.to_values) + group_value_bytes(context.lowered, group);
  groups.writes_results = groups.has_byte_indices = false;
  groups.divisor = 1;
  const auto reduce_groups = [&](int64_t from, int64_t first, int64_t size, int64_t count) {
    groups.from = from + first * channels;
    groups.to = first == 0 ? 0 : group * channels;
    groups.index = whole.index + first * pixels.index;
    groups.length = size * channels;
    groups.window[0] = {count, group * channels, 0, group * pixels.index};
    context.call(
        context.find(large_window_kernel, job.role <= Role::first ? Role::first : Role::middle),
        groups);
  };

  Tap taps[2 * most_grouped_pixels];
  auto members = job.arguments<DirectArguments>();
  members.from_values = groups.to_values, members.from_indices = groups.to_indices;
  members.from = 0;
  members.readable = {0, (group + left_over) * channels + scratch_margin / 8};
  members.length = channels;
  members.taps = taps;
  members.tap_count = group + left_over;
  members.divisor = whole.divisor;
  for (int64_t member = 0; member < members.tap_count; ++member)
    taps[member] = {member * channels, static_cast<int32_t>(member % group * pixels.index)};

  nest.for_each([&](int64_t from, int64_t to, int64_t) {
    reduce_groups(whole.from + from, 0, group, pixels.count / group);
    if (left_over > 0) reduce_groups(whole.from + from, pixels.count - left_over, left_over, 1);
    members.to = whole.to + to;
    context.call(context.find(direct_kernel, writes_states(job.role) ? Role::middle : Role::last),
                 members);
  });
}

}  // namespace

int64_t most_taps_to_list(const Lowered& lowered, AxisSet axes, int64_t taps_in_a_row) {
  // A large window has a cost for each row, which long ones repay.
  if (!sums_in_f32(lowered.reducer())) return taps_in_a_row >= 32 ? 128 : most_listed_taps;
  // A list is one chain of additions, which goes on in the steps for the other axes.
  int64_t additions = 0;
  for (const int number : dimension::spatial)
    additions += std::min<int64_t>(lowered.geometry.most_taps(number), 128);
  return axes == all_axes || additions <= most_chained_additions ? 128 : 32;
}

bool may_have_large_windows(const Lowered& lowered, AxisSet axes) {
  const auto taps = [&](int number) {
    return has(axes, number) ? lowered.geometry.most_taps(number) : 1;
  };
  return taps(width) >= shortest_lone_row || taps(height) > most_streams ||
         saturating_multiply(taps(depth), taps(height) * taps(width)) >
             most_taps_to_list(lowered, axes, taps(width));
}

bool is_large_window(const StageJob& job, const Region& region) {
  const Lowered& lowered = job.context.lowered;
  if (region.tap_count() > most_taps_to_list(lowered, job.stage.axes, region.window[0].count))
    return true;
  if (large_window_kernel.is_off) return false;
  // Its kernel also has four chains for a lone result, where a list has one.
  const Sizes& tile = job.context.tile_sizes;
  if (tile[batch] * tile[image] == 1 && volume_of(tile) <= lowered.vector_lanes() &&
      region.window[0].count >= shortest_lone_row)
    return true;
  // Taps that lie far apart are streams of their own, and prefetchers follow only so many. That
  // matters where each is read once.
  const bool is_along_row = has(job.stage.axes, width);
  const Axis& axis = lowered.geometry.axis(is_along_row ? width : height);
  const int64_t length = tile[channel] * (is_along_row ? 1 : job.to.size(width));
  return !lowered.has_indices() && region.window[is_along_row ? 0 : 1].count > most_streams &&
         length * traits(lowered.input_type).bytes >= 1024 && axis.stride >= axis.kernel;
}

void run_large_window(const StageJob& job, Region& region, double divisor) {
  const Context& context = job.context;
  auto arguments = job.arguments<LargeWindowArguments>();
  region.place(arguments);
  arguments.divisor = divisor;
  arguments.prefetches = job.role <= Role::first && context.lowered.input.is_direct &&
                         context.lowered.outgrows_own_cache;
  arguments.length = region.nest.take_contiguous().count;
  while (region.window[0].count == 1)
    std::rotate(region.window, region.window + 1, region.window + 3);
  std::ranges::copy(region.window, arguments.window);
  const int64_t group = job.scratch.work < 0 ? 1 : pixels_in_a_group(context.lowered, job.stage);
  const Loop& pixels = arguments.window[0];
  if (group > 1 && arguments.length == context.geometry.pixel_channels() &&
      pixels.from == arguments.length && pixels.count >= shortest_row_in_groups * group)
    return run_in_groups(job, arguments, region.nest, group);
  context.run(context.find(large_window_kernel, job.role), arguments, region.nest);
}

int64_t pixels_in_a_group(const Lowered& lowered, const Stage& stage) {
  const Geometry& geometry = lowered.geometry;
  const int64_t channels = geometry.pixel_channels();
  if (!geometry.is_forward || channels == 1 || !has(stage.axes, width)) return 1;
  const int64_t taps = geometry.most_taps(width);
  if (taps <= 128 || pixel_groups_switch.is_off) return 1;
  const int bytes = traits(lowered.reducer().element).bytes;
  const int64_t vector = lowered.vector_bytes() / bytes;
  // Pixels that fill vectors well gain less, and only where every load straddles cache lines.
  const bool fills_well = 4 * channels > 3 * vector || (bytes == 4 && channels == 8);
  if (fills_well && (lowered.vector_bytes() < 64 || taps <= 1024)) return 1;
  // Where whole vectors would take too many pixels, a group ends in half of one.
  for (const int64_t filled : {vector, vector / 2}) {
    const int64_t group = filled / std::gcd(filled, channels);
    if (group <= most_grouped_pixels && group * channels <= most_grouped_elements &&
        taps >= shortest_row_in_groups * group && group * channels >= vector)
      return group;
  }
  return 1;
}

int64_t group_bytes(const Lowered& lowered, int64_t group) {
  return group == 1 ? 0 : (lowered.has_indices() ? 2 : 1) * group_value_bytes(lowered, group);
}

}  // namespace pool
