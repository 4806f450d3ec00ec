// A plain job is a pooling layer, whose kernels do in one pass what takes several here.
#pragma once

#include "cpu/base/threading.hpp"
#include "cpu/ops/arrays/workspace.hpp"

namespace pool::arrays {

// False, with nothing written, if the job is no such layer or is too small to repay planning one.
bool try_as_layer(const Request& request, const Threads& threads);

}  // namespace pool::arrays
