// What a pipeline would cost.
#pragma once

#include "cpu/plan/tiler.hpp"

namespace pool {

// In cycles, roughly, for the whole task in tiles of the given sizes. Time spent waiting for memory
// is left out, since it is the same on every pipeline.
double estimate_cycles(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile);

}  // namespace pool
