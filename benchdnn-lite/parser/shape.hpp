#pragma once

#include <optional>
#include <string_view>

#include "parser/problem.hpp"

namespace bench {

// A descriptor such as ic64ih112oh56kh3sh2ph1n"stem".
Shape parse_pooling_shape(std::string_view text);

// Dimensions such as 8x64x56x56_n"stem". Gives nothing unless they are three to five, all above
// zero.
std::optional<Shape> parse_reorder_shape(std::string_view text);

// Throws where a tensor or the window has more than max_size elements.
void check_sizes(const Shape& shape);

}  // namespace bench
