// Divides the sums of a tile whose kernels did not, joining those of two runs. See Joining.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

// Both are dense. The results replace the first, in the type that Epilogue starts from.
void join_sums(const TileContext& context, const Box& tile, void* first, const void* second);

}  // namespace pool
