// Adaptive windows along the width, where pixels are narrow and each window is a region of its own.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

// Adds nothing and returns false if the width is not such.
bool add_adaptive_row(const Lowered& lowered, Pipeline& pipeline);

}  // namespace pool
