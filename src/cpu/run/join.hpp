// Divides the sums of a tile whose passes did not, joining those of two runs. See Joining.
#pragma once

#include "cpu/run/context.hpp"

namespace pool {

// Both are dense. The results replace the first, in the type that Finishing starts from.
void join_sums(const Context& context, const Box& tile, void* first, const void* second);

}  // namespace pool
