// The middle of a job: a tile's windows are reduced axis by axis.
#pragma once

#include "cpu/ops/arrays/workspace.hpp"

namespace pool::arrays {

// Leaves a state for each output in the workspace's results.
void fold_tile(Workspace& workspace);

}  // namespace pool::arrays
