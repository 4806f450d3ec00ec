// A job of one tile and one large window would leave all threads but one idle. So the window is cut
// into a fixed number of parts, which threads reduce to states, and those are then merged.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

bool should_split_window(const Schedule& schedule);

// Stands in for all the stages. Returns whether any part raised the invalid flag.
bool run_split_window(TileContext& context, const View& source, const Box& tile, const View& sink);

}  // namespace pool
