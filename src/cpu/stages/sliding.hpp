// One axis at stride 1, where neighbouring windows share their work.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

// The algorithm that suits an axis as a pipeline's next stage, or null if none does better than
// `direct`. `length` elements lie across the axis, side by side. `is_plain_row` says that the axis
// itself is contiguous.
const Algorithm* sliding_for(const Lowered& lowered, const Pipeline& pipeline, int number,
                             int64_t length, bool is_plain_row);

}  // namespace pool
