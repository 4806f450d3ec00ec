// A second look at the means of a tile in which some sum may have overflowed.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

// Works out again those results in `sink` that are not finite, from terms that are scaled down so
// that no sum overflows. The others keep their bits, since scaling would lose the tiniest terms.
void mend_overflows(TileContext& context, const View& source, const Box& tile, const View& sink);

}  // namespace pool
