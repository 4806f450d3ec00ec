// The gradient of a maximum, one output at a time: the tile is cleared, and each gradient is added
// to its argmax. An index that names no element of its window, within the tile, is passed over.
#pragma once

#include "cpu/stages/context.hpp"

namespace pool {

// These two add to a tile that has been cleared. The first takes any, and decodes indices one by
// one.
void scatter_by_regions(const StageJob& job);
// Vector code decodes these. False if the tile is not of that kind.
bool scatter_by_rows(const StageJob& job);

extern Switch row_scatter_switch;

}  // namespace pool
