// Between the window indices that kernels work with, and the indices that are stored.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

// Stores the dense window indices of a box of outputs.
void store_window_indices(TileContext& context, const Box& outputs, void* indices);

// The indices of a box of outputs as they are stored, but in row-major order. They are in the
// view's `values`, and in `buffer` if they are tap numbers that must be packed.
View load_indices(const TileContext& context, const Box& outputs, void* buffer);

// Into a dense buffer.
void load_window_indices(TileContext& context, const Box& outputs, void* indices);

}  // namespace pool
