#pragma once

#include "cpu/base/threading.hpp"
#include "cpu/ops/arrays/request.hpp"

namespace pool::arrays {

// For a valid request. It refuses, or runs out of memory, before anything is written.
void reduce(const Request& request, const Threads& threads);

}  // namespace pool::arrays
