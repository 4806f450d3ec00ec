#pragma once

#include <functional>
#include <vector>

#include "tensor.hpp"

namespace bench {

// Each way that XNNPACK has to do a problem, ready to run on its tensors.
std::vector<std::function<void()>> xnnpack_calls(const Problem& problem, const Tensors& tensors);

}  // namespace bench
