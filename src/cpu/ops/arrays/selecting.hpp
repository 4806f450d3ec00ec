// The middle of a job that takes modes or medians.
#pragma once

#include "cpu/ops/arrays/workspace.hpp"

namespace pool::arrays {

// The planes of its results. A mode is a key in the first, and a median the sum of its two middles.
enum SelectedPlane { selected_counts = 2, lower_middles, upper_middles };

void select_in_tile(Workspace& workspace);

}  // namespace pool::arrays
