// From a call's arguments to a pool_desc_t.
#pragma once

#include "api/torch/call.hpp"

namespace pool::torch {

// Nothing if PyTorch might refuse the arguments, or a window might be empty. `space` holds the
// spatial sizes of the call's input.
std::optional<pool_desc_t> describe(const Kind& kind, const Call& call, Sizes space);

}  // namespace pool::torch
