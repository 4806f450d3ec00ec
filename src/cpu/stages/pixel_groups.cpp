// Long rows of narrow or ragged pixels. A group of neighbouring pixels that fills whole vectors is
// streamed as one wide pixel, and the states of its members are merged afterwards.
#include "cpu/stages/context.hpp"

namespace pool {

bool stream_in_groups(const StageJob& job, const Area& area, const LoopNest& nest) {
  const Context& context = job.context;
  const Loop pixels = area.window[0];
  const int64_t lanes = area.length;
  const int64_t group = pixels_in_a_group(context.lowered);
  if (group == 1 || !has(job.step.axes, dimension::width) || lanes != context.geometry.pixel_channels() ||
      pixels.from != lanes || pixels.count < shortest_row_in_groups * group) {
    return false;
  }
  const Buffer buffer = context.scratch.grouped;
  const int64_t left_over = pixels.count % group;
  const bool reads_input = job.role == Role::whole || job.role == Role::first;

  Area groups = area;
  groups.to_values = context.at(buffer.values), groups.to_indices = context.at(buffer.indices);
  groups.is_last = groups.has_byte_indices = false;
  groups.divisor = 1;
  const auto stream = [&](int64_t from, int64_t first, int64_t size, int64_t count) {
    groups.from = from + first * lanes;
    groups.to = first == 0 ? 0 : group * lanes;
    groups.index = area.index + first * pixels.index;
    groups.length = size * lanes;
    groups.window[0] = {count, group * lanes, 0, group * pixels.index};
    const Role role = reads_input ? Role::first : Role::middle;
    context.run(context.find(Pass::stream, role), groups, {}, LoopNest());
  };

  Area members = area;
  members.from_values = groups.to_values, members.from_indices = groups.to_indices;
  members.from = members.readable_from = members.index = members.ahead = 0;
  members.readable = (group + left_over) * lanes + scratch_margin / 8;
  Tap taps[2 * most_grouped_pixels];
  members.taps = taps;
  members.tap_count = group + left_over;
  for (int64_t member = 0; member < members.tap_count; ++member)
    taps[member] = {member * lanes, static_cast<int32_t>(member % group * pixels.index)};

  nest.for_each([&](int64_t from, int64_t to, int64_t) {
    stream(area.from + from, 0, group, pixels.count / group);
    if (left_over > 0) stream(area.from + from, pixels.count - left_over, left_over, 1);
    members.to = area.to + to;
    const Role role = job.is_last() ? Role::last : Role::middle;
    context.run(context.find(Pass::windows, role), members, {}, LoopNest());
  });
  return true;
}

}  // namespace pool
