// The fields of a verbose line, as each generation writes them.
#pragma once

#include <string>

#include "api/onednn/pooling.hpp"

namespace pool::onednn {

// The fields from the primitive's kind to its problem, without the commas around them.
std::string format_pooling(const Generation& generation, const PoolingDesc& desc,
                           const Tensors& tensors, const Attributes& attributes,
                           const char* kernel);
// The problem is the sizes of `shape`.
std::string format_reorder(const Generation& generation, const Tensors& tensors,
                           const Attributes& attributes, const char* kernel,
                           const MemoryDesc& shape);

// Of a valid descriptor: f32::blocked:acdb:f0 and 2x3x4x4.
std::string format_layout(const Generation& generation, const MemoryDesc& desc,
                          bool was_any = false);
std::string format_sizes(const MemoryDesc& desc);

}  // namespace pool::onednn
