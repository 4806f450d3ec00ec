#include "cpu/exec/split_window.hpp"

#include <atomic>
#include <bit>

#include "common/arithmetic.hpp"
#include "cpu/base/float_environment.hpp"
#include "cpu/base/threading.hpp"
#include "cpu/kernels/interface/direct.hpp"
#include "cpu/stages/table.hpp"

namespace pool {
namespace {

using namespace dimension;

// The blocks' values, and then their indices, lie at the end of scratch.
constexpr int64_t room_for_states = 16 << 10;
constexpr int32_t buffer_bytes = room_for_states + scratch_margin;
constexpr int64_t most_work_bytes = 8 << 10;  // of a block, on its own stack
constexpr Buffer states = {scratch_bytes - 2 * buffer_bytes, scratch_bytes - buffer_bytes};

int64_t state_bytes(const Schedule& schedule) {
  return round_up(volume_of(schedule.tiling.tile) * traits(schedule.lowered.reducer().work).bytes,
                  64);
}

}  // namespace

int64_t count_window_blocks(const Schedule& schedule) {
  const Lowered& lowered = schedule.lowered;
  const Sizes& tile = schedule.tiling.tile;
  const Stage& first = schedule.pipeline.stages()[0];
  const bool reads_whole_windows =
      first.algorithm->can_split_windows() && std::ranges::all_of(spatial, [&](int number) {
        return tile[number] == 1 &&
               (has(first.axes, number) || is_identity(lowered.geometry.axis(number)));
      });
  // Below twice the work that is worth two threads, merging the blocks would take the gain.
  const int64_t cost = schedule.cost / schedule.items;
  if (!reads_whole_windows || !lowered.geometry.is_forward || cost < 4 * cost_per_thread ||
      schedule.tiling.scratch.bytes > states.values || split_window_switch.is_off ||
      first.algorithm->wish_for_scratch(lowered, first, tile, tile).work_bytes > most_work_bytes)
    return 1;
  // Each block costs a single thread 2% of this. Slices cost it nothing.
  constexpr int64_t cost_per_block = 256 << 10;
  const int64_t blocks = std::min(std::max<int64_t>(std::bit_floor<uint64_t>(cost / cost_per_block),
                                                    schedule.items > 1 ? 1 : 8),
                                  room_for_states / state_bytes(schedule));
  const int64_t slices = schedule.items * schedule.tiling.slice_count;
  return blocks >= 2 * slices ? blocks : 1;
}

bool run_split_window(TileContext& context, const View& source, const Box& tile, const View& sink) {
  const Stage& stage = context.schedule.pipeline.stages()[0];
  const int axis =
      *std::ranges::max_element(spatial, {}, [&](int number) { return source.size(number); });
  const int64_t length = source.size(axis);
  const int64_t blocks = std::clamp<int64_t>(length, 2, context.schedule.window_blocks);
  const int64_t distance =
      state_bytes(context.schedule) / traits(context.lowered.reducer().work).bytes;
  View parts = context.dense_view(states, tile);
  std::atomic<uint32_t> flags = 0;
  const auto reduce_blocks = [&](int64_t begin, int64_t end) {
    alignas(64) std::byte work[most_work_bytes];
    TileContext own(context.problem, context.schedule, context.buffers, work);
    own.reducer = context.reducer, own.constants = context.constants;
    take_flags(invalid_flag | range_flags);
    for (int64_t block = begin; block < end; ++block) {
      const auto start_of = [&](int64_t number) {
        return source.box[axis].begin + even_cut(length, number, blocks);
      };
      View from = source;
      from.box[axis] = {start_of(block), start_of(block + 1)};
      from.first += source.distance(axis, from.box[axis].begin);
      View to = parts;
      to.first = block * distance;
      stage.algorithm->run({own, stage, Role::first, from, to, tile, {.work = 0}});
    }
    flags |= take_flags(invalid_flag | range_flags);
  };
  parallel_for(blocks, context.schedule.cost / context.schedule.items, context.buffers.threads,
               reduce_blocks);

  parts.readable.end = blocks * distance;
  const StageJob merging = {context, stage, Role::last, parts, sink, tile};
  auto arguments = merging.arguments<LargeWindowArguments>();
  arguments.window[0] = {blocks, distance, 0, 0};
  arguments.divisor = merging.divisor_without(0);
  LoopNest nest;
  for (const int number : {channel, image, batch}) nest.add(merging.loop_over(number));
  arguments.length = nest.take_contiguous().count;
  context.run(context.find(large_window_kernel, Role::last), arguments, nest);
  raise_flags(flags & range_flags);
  return (flags & invalid_flag) != 0;
}

}  // namespace pool
