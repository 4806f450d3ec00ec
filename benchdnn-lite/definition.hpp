// What pooling means, in double precision. Shares nothing with libpool.
#pragma once

#include <string>
#include <vector>

#include "tensor.hpp"

namespace bench {

// Each describes the first wrong element, or returns an empty string.
std::string check_forward(const Problem& problem, const Tensors& tensors);
std::string check_backward(const Problem& problem, const std::vector<double>& forward_source,
                           const Tensors& tensors);

}  // namespace bench
