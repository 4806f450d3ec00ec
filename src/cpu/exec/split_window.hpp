// A job of a few tiles with one large window each would leave most threads idle. So the window is
// cut into a fixed number of blocks, which threads reduce to states, and those are then merged.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

// 1 if it is not worth splitting.
int64_t count_window_blocks(const Schedule& schedule);

// Stands in for all the stages. Returns whether any block raised the invalid flag.
bool run_split_window(TileContext& context, const View& source, const Box& tile, const View& sink);

}  // namespace pool
