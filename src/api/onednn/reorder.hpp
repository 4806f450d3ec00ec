// The translation of oneDNN's reorder.
#pragma once

#include "api/onednn/attributes.hpp"
#include "cpu/ops/reorder/reorder.hpp"

namespace pool::onednn {

// How many scales or zero points a mask calls for.
int64_t value_count(int mask, const Layout& layout);

// Validates its arguments by oneDNN's rules. Run-time sizes and strides become 0.
Reorder to_reorder(const Generation& generation, const MemoryDesc& source,
                   const MemoryDesc& destination, const Attributes& attributes);

}  // namespace pool::onednn
