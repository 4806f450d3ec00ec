// Every strategy and kernel.
#pragma once

#include <vector>

#include "cpu/stages/stage.hpp"

namespace pool {

// The first call applies POOL_DISABLE, a list of names with commas between them.
std::span<const Strategy> all_strategies();
inline constexpr size_t most_strategies = 20;

std::span<AnyKernel* const> all_kernels();
// The strategies, the kernels and the variants.
std::vector<Switch*> all_switches();

// Ways of running a schedule.
extern Switch replay_switch;
extern Switch split_window_switch;

}  // namespace pool
