// Makes the shared exports those of oneDNN 3.x.
#pragma once

#include <array>

#include "pool/dnnl3/dnnl_debug.h"

#define API(name) dnnl_##name
#define POOL_GENERATION dnnl3

namespace pool::onednn::dnnl3::c {

using MemoryDesc = dnnl_memory_desc;
// In the order of PostOpEntry::Kind.
inline constexpr std::array post_op_kinds = {dnnl_eltwise, dnnl_binary, dnnl_sum, dnnl_prelu};

}  // namespace pool::onednn::dnnl3::c
