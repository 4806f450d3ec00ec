// The front of a job: the elements of the workspace's input box become states.
#pragma once

#include "cpu/ops/arrays/workspace.hpp"

namespace pool::arrays {

// Dense, in the input's type and this CPU's byte order. Where the tile may lack elements, those are
// blank, and `present` tells them.
void read_elements(Workspace& workspace, std::byte* to);

void read_states(Workspace& workspace, const Planes& to);

// From elements, which may lie in the first plane if the type stays.
void start_sums(const Workspace& workspace, const std::byte* elements, int64_t count, States to);

}  // namespace pool::arrays
