// Runs a schedule's tiles: one is an item.
#pragma once

#include "cpu/kernel.hpp"

namespace pool {

void run_tiles(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               int64_t begin, int64_t end);

// Gives the only tile's passes to the recording. No buffer is touched but `tables`, which gets what
// would be put into scratch before the passes run.
void record_tile(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                 void* scratch, void* tables, Recording& recording);

}  // namespace pool
