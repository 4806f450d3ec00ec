// The width of single-channel pixels, with lanes along each window.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

extern const Algorithm& row_reduce;

// It ends with a fold across lanes, which a shorter row cannot repay.
inline constexpr int64_t shortest_reduced_row = 4;

}  // namespace pool
