// The gradient of Lp and of root mean square, which needs the values that were pooled.
#pragma once

#include "cpu/kernel.hpp"

namespace pool {

extern const Kernel norm_gradient_kernel;
void schedule_norm_gradient(const Problem& problem, Schedule& schedule);

}  // namespace pool
