// Cuts the written tensor into tiles. They depend on the problem alone, and so do the results.
#pragma once

#include "cpu/plan/scratch.hpp"

namespace pool {

struct Tiling {
  Sizes tile;    // those at the ends may be smaller
  Sizes counts;  // of tiles
  // The most that a tile reads at once. Only going backward can it read more, and add up the
  // pieces.
  Sizes piece;
  bool has_pieces = false;
  ScratchLayout scratch;
};

// The most that a tile reads.
Sizes read_sizes(const Geometry& geometry, Sizes tile);

// False if not even the smallest tile fits in `room` bytes of scratch. `cost` is that of the whole
// job: see parallel_for.
bool cut_into_tiles(const Lowered& lowered, const Pipeline& pipeline, double cost, int64_t room,
                    Tiling& tiling);

}  // namespace pool
