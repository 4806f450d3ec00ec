// Runs a schedule's tiles: one is an item.
#pragma once

#include <cstddef>

#include "cpu/plan/schedule.hpp"

namespace pool {

void run_tiles(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               int64_t begin, int64_t end);

// Boxes that each lie in a tile.
void run_boxes(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               std::span<const Box> boxes);

// One tile whose replay raised a flag, in scratch that the caller already has.
void redo_tile(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               int64_t item, std::byte* scratch);

// A maximum that skips a NaN raises the invalid flag, except under some emulators.
bool can_notice_nan(Isa isa);

// A dry run, which gives a tile's calls of kernels to the observer. No buffer is touched but
// `tables`, which stands in for scratch where that holds tables.
void record_tile(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                 int64_t item, void* scratch, void* tables, CallObserver& observer);

}  // namespace pool
