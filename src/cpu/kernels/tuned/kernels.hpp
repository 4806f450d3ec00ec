// The tuned kernels. Each is a Kernel::prepare; its source file says what it takes and how it
// works.
#pragma once

#include "cpu/kernel.hpp"

namespace pool::POOL_ISA {

bool prepare_global_planes(const Problem& problem, Schedule& schedule);
bool prepare_global_channels(const Problem& problem, Schedule& schedule);
bool prepare_halving(const Problem& problem, Schedule& schedule);
bool prepare_separable(const Problem& problem, Schedule& schedule);
bool prepare_direct(const Problem& problem, Schedule& schedule);

bool prepare_global_backward(const Problem& problem, Schedule& schedule);
bool prepare_scatter_backward(const Problem& problem, Schedule& schedule);
bool prepare_direct_backward(const Problem& problem, Schedule& schedule);
bool prepare_staged_backward(const Problem& problem, Schedule& schedule);

}  // namespace pool::POOL_ISA
