// Runs any range of a schedule's results. They are numbered tile by tile, and within a tile slice
// by slice, so that even ranges are even work. Only the tiles at a range's ends are cut.
#pragma once

#include "cpu/plan/schedule.hpp"

namespace pool {

// See Job::find_place.
int64_t find_slice(const Schedule& schedule, int64_t result, int64_t slack);

// The ends are such places.
void run_slices(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                int64_t begin, int64_t end);

}  // namespace pool
