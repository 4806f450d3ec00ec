// What one thread knows as it runs a schedule's tiles.
#pragma once

#include "cpu/plan/schedule.hpp"
#include "cpu/stages/context.hpp"

namespace pool {

struct TileContext : Context {
  TileContext(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
              std::byte* scratch_start)
      : Context(schedule.lowered, schedule.pipeline, schedule.items, scratch_start),
        problem(problem),
        schedule(schedule),
        buffers(buffers) {
    observer = schedule.observer;
    tile_sizes = schedule.tiling.tile;
  }

  const Problem& problem;
  const Schedule& schedule;
  const Buffers& buffers;
  const ScratchLayout& scratch = schedule.tiling.scratch;
  bool is_redoing = false;

  View dense_view(Buffer buffer, const Box& box) const {
    const Sizes sizes = sizes_of(box);
    return {at(buffer.values),    at(buffer.indices), box, dense_strides(sizes), 0,
            {0, volume_of(sizes)}};
  }
};

}  // namespace pool
