// What a route would cost.
#pragma once

#include "cpu/plan/tiling.hpp"

namespace pool {

// In cycles, roughly, for the whole task in tiles of the given sizes. Time spent waiting for memory
// is left out, since it is the same on every route.
double estimate_cycles(const Task& task, const Route& route, const Sizes& tile);

}  // namespace pool
