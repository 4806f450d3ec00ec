// Chooses the kernel for a problem that is valid and whose output is not empty. The time this takes
// does not grow with the tensors.
#pragma once

#include "cpu/plan/schedule.hpp"

namespace pool {

// The cheapest of the candidates, which have the routines' instruction set, with its schedule; null
// if none takes the problem. `explains` prints what became of each.
const Implementation* select_implementation(const Problem& problem, const Routines& routines,
                            std::span<const Implementation> candidates, bool explains, Schedule& schedule);

}  // namespace pool
