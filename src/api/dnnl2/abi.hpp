// Makes the shared exports those of oneDNN 2.x.
#pragma once

#include <array>

#include "pool/dnnl2/dnnl_debug.h"

#define API(name) dnnl_##name
#define POOL_GENERATION dnnl2

namespace pool::onednn::dnnl2::c {

using MemoryDesc = dnnl_memory_desc_t;
inline constexpr std::array<int, 2> pooling_kinds = {dnnl_pooling, dnnl_pooling_v2};
// In the order of PostOpEntry::Kind.
inline constexpr std::array post_op_kinds = {dnnl_eltwise, dnnl_binary, dnnl_sum, dnnl_prelu};

}  // namespace pool::onednn::dnnl2::c
