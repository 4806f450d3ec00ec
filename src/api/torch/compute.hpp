// Computes a call with libpool, where that gives what PyTorch would.
#pragma once

#include "api/torch/call.hpp"

namespace pool::torch {

// Nothing if the call is left to PyTorch, whether to compute or to refuse. `rank` counts the
// operator's spatial axes.
std::optional<Results> compute(const Kind& kind, size_t rank, const Habits& habits,
                               const Call& call);

}  // namespace pool::torch
