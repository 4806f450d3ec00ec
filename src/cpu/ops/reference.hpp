// The scalar definition, which takes every problem but the gradient of a norm.
#pragma once

#include "cpu/plan/schedule.hpp"

namespace pool {

extern const Implementation reference_implementation;
void schedule_reference(const Problem& problem, Schedule& schedule);

}  // namespace pool
