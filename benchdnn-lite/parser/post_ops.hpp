#pragma once

#include <string_view>

#include "parser/problem.hpp"

namespace bench {

// A chain such as add:f32:per_oc+relu:0.1. Empty text is an empty chain.
PostOps parse_post_ops(std::string_view text);

}  // namespace bench
