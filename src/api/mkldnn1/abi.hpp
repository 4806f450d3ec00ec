// Makes the shared exports those of MKL-DNN 1.0.
#pragma once

#include <array>

#include "pool/mkldnn1/mkldnn_debug.h"

#define API(name) mkldnn_##name
#define POOL_GENERATION mkldnn1

namespace pool::onednn::mkldnn1::c {

using MemoryDesc = mkldnn_memory_desc_t;
inline constexpr std::array<int, 1> pooling_kinds = {mkldnn_pooling};
// In the order of PostOpEntry::Kind.
inline constexpr std::array post_op_kinds = {mkldnn_eltwise, mkldnn_undefined_primitive,
                                             mkldnn_sum};

}  // namespace pool::onednn::mkldnn1::c
