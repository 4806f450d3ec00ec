// The answers to oneDNN's queries.
#pragma once

#include "api/onednn/primitive.hpp"

namespace pool::onednn {

// Each stores the answer at `result`, or returns false if the generation has none. That is no
// refusal: oneDNN's C++ header probes with queries that do not apply.
bool query(const Task& task, int what, int index, void* result);
// For 3.x's opaque descriptors.
bool query(const MemoryDesc& desc, int what, void* result);

// Null, or 0, if `what` asks for something else.
const MemoryDesc* query_tensor(const Task& task, int what, int index);
int query_count(const Task& task, int what);

}  // namespace pool::onednn
