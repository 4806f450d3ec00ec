// The back of a job: a tile's states become results in the caller's arrays.
#pragma once

#include "cpu/ops/arrays/workspace.hpp"

namespace pool::arrays {

void write_tile(Workspace& workspace);

}  // namespace pool::arrays
