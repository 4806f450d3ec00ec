#include "cpu/exec/split_window.hpp"

#include <atomic>

#include "common/arithmetic.hpp"
#include "cpu/base/float_environment.hpp"
#include "cpu/base/threading.hpp"
#include "cpu/stages/table.hpp"
#include "cpu/stages/tap_list.hpp"

namespace pool {
namespace {

using namespace dimension;

constexpr int64_t part_count = 8;
// The parts' values, and then their indices, lie at the end of scratch.
constexpr int32_t part_bytes = 2048;
constexpr int32_t buffer_bytes = part_count * part_bytes + scratch_margin;
constexpr int64_t most_work_bytes = 8 << 10;  // of a part, on its own stack
constexpr Buffer states = {scratch_bytes - 2 * buffer_bytes, scratch_bytes - buffer_bytes};

}  // namespace

bool should_split_window(const Schedule& schedule) {
  const Lowered& lowered = schedule.lowered;
  const Sizes& tile = schedule.tiling.tile;
  const Stage& first = schedule.pipeline.stages()[0];
  const bool reads_whole_windows =
      first.algorithm->can_split_windows() && std::ranges::all_of(spatial, [&](int number) {
        return tile[number] == 1 &&
               (has(first.axes, number) || is_identity(lowered.geometry.axis(number)));
      });
  // Below twice the work that is worth two threads, merging the parts would take the gain.
  return schedule.items == 1 && schedule.cost >= 4 * cost_per_thread &&
         lowered.geometry.is_forward && reads_whole_windows &&
         volume_of(tile) * traits(lowered.reducer().work).bytes <= part_bytes &&
         schedule.tiling.scratch.bytes <= states.values &&
         first.algorithm->wish_for_scratch(lowered, first, tile, tile).work_bytes <=
             most_work_bytes &&
         !split_window_switch.is_off;
}

bool run_split_window(TileContext& context, const View& source, const Box& tile, const View& sink) {
  const Stage& stage = context.schedule.pipeline.stages()[0];
  const int axis =
      *std::ranges::max_element(spatial, {}, [&](int number) { return source.size(number); });
  const int64_t length = divide_up(source.size(axis), part_count);
  const int64_t distance = part_bytes / traits(context.lowered.reducer().work).bytes;
  View parts = context.dense_view(states, tile);
  std::atomic<uint32_t> flags = 0;
  parallel_for(part_count, context.schedule.cost, context.buffers.threads,
               [&](int64_t begin, int64_t end) {
                 alignas(64) std::byte work[most_work_bytes];
                 TileContext own(context.problem, context.schedule, context.buffers, work);
                 own.reducer = context.reducer, own.constants = context.constants;
                 take_flags(invalid_flag | range_flags);
                 for (int64_t part = begin; part < end; ++part) {
                   View from = source;
                   const int64_t first = source.box[axis].begin + part * length;
                   from.box[axis] = intersection({first, first + length}, source.box[axis]);
                   from.first += source.distance(axis, from.box[axis].begin);
                   View to = parts;
                   to.first = part * distance;
                   stage.algorithm->run({own, stage, Role::first, from, to, tile, {.work = 0}});
                 }
                 flags |= take_flags(invalid_flag | range_flags);
               });

  parts.readable.end = part_count * distance;
  const StageJob merging = {context, stage, Role::last, parts, sink, tile};
  Tap taps[part_count];
  for (int64_t part = 0; part < part_count; ++part) taps[part] = {part * distance, 0};
  auto arguments = merging.arguments<DirectArguments>();
  arguments.taps = taps;
  arguments.tap_count = part_count;
  arguments.divisor = merging.divisor_without(0);
  LoopNest nest;
  for (const int number : {channel, image, batch}) nest.add(merging.loop_over(number));
  run_tap_list(context, Role::last, nest, arguments);
  raise_flags(flags & range_flags);
  return (flags & invalid_flag) != 0;
}

}  // namespace pool
