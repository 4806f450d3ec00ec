// The gradient of Lp and of root mean square, which needs the values that were pooled.
#pragma once

#include "cpu/plan/schedule.hpp"

namespace pool {

extern const Implementation norm_gradient_implementation;
void schedule_norm_gradient(const Problem& problem, Schedule& schedule);

}  // namespace pool
