// The scalar definition, which takes every problem but the gradient of a norm.
#pragma once

#include "cpu/plan/schedule.hpp"

namespace pool {

extern const Implementation reference_implementation;
void schedule_reference(const Problem& problem, Schedule& schedule);

// One output of Lp or root mean square, in steps of the source's scale. No power overflows or
// vanishes on the way.
double norm_by_definition(const Problem& problem, const Buffers& buffers, const Dims& output);

}  // namespace pool
