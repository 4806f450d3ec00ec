// What is left to do to a tile's results after its last step. See Epilogue.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

// `results` are dense. They are stored, unless they already lie in the output.
void run_epilogue(TileContext& context, const Box& tile, void* results, bool is_in_output);

}  // namespace pool
