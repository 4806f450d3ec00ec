// Results in f64 whose sums leave its range, although they themselves do not.
#pragma once

#include "cpu/ops/arrays/workspace.hpp"

namespace pool::arrays {

using ReduceTile = void (*)(Workspace& workspace);

// Reduces a tile again after those range flags were raised. A window whose sum is near an end of
// the range gets that of scaled elements instead.
void reduce_rescaled(Workspace& workspace, ReduceTile reduce, uint32_t flags);

// Undoes that scaling, if any, for some results from the tile's `first` on.
void restore_scale(const Workspace& workspace, int64_t first, int64_t count, double* results);

}  // namespace pool::arrays
