// Chooses the kernel for a problem that is valid and whose output is not empty. The time this takes
// does not grow with the tensors.
#pragma once

#include "cpu/kernel.hpp"

namespace pool {

// The cheapest of the candidates, which have the routines' instruction set, with its schedule; null
// if none takes the problem. `explains` prints what became of each.
const Kernel* choose_kernel(const Problem& problem, const Routines& routines,
                            std::span<const Kernel> candidates, bool explains, Schedule& schedule);

}  // namespace pool
