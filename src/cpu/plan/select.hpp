// Selects the strategy for a problem that is valid and whose output is not empty. The time this
// takes does not grow with the tensors.
#pragma once

#include <string>

#include "cpu/plan/schedule.hpp"

namespace pool {

// The cheapest of the candidates, which have one instruction set, with its schedule; null if none
// takes the problem. `explains` prints what became of each.
const Implementation* select_implementation(const Problem& problem,
                                            std::span<const Implementation> candidates,
                                            bool explains, Schedule& schedule);

// The kernel of each stage, and the tile: "small_sliding+few_taps in 1x1x1x4x19x32".
std::string describe_kernels(const Schedule& schedule);

}  // namespace pool
