// The kernels for any problem on dense tensors of 32 bits or fewer.
#pragma once

#include "cpu/kernel.hpp"

namespace pool::POOL_ISA {

bool prepare_general_forward(const Problem& problem, Schedule& schedule);
bool prepare_general_backward(const Problem& problem, Schedule& schedule);

}  // namespace pool::POOL_ISA
