// Cuts the written tensor into tiles. They depend on the problem alone, and so do the results.
#pragma once

#include "cpu/plan/scratch.hpp"

namespace pool {

// One way to cut a box further. The last slice also takes what is left over.
struct Slicing {
  int dimension;
  int64_t size;
};

struct Tiling {
  Sizes tile;    // those at the ends may be smaller
  Sizes counts;  // of tiles
  // The most that a tile reads at once. Only going backward can it read more, and add up the
  // pieces.
  Sizes piece;
  bool has_pieces = false;
  ScratchLayout scratch;
  // How threads may share a tile without changing its bits, from the cheapest way on.
  Slicing slicings[dimension::count + 1];
  int slicing_count = 0;
  int64_t slice_count = 1;  // about how many a tile has, if it is cut in all those ways
};

// The most that a tile reads.
Sizes read_sizes(const Geometry& geometry, Sizes tile);

// False if not even the smallest tile fits in `room` bytes of scratch. `cost` is that of the whole
// job: see parallel_for.
bool cut_into_tiles(const Lowered& lowered, const Pipeline& pipeline, double cost, int64_t room,
                    Tiling& tiling);

}  // namespace pool
