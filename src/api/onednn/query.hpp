// The answers to oneDNN's queries.
#pragma once

#include "api/onednn/primitive.hpp"
#include "common/error.hpp"

namespace pool::onednn {

// Stores the answer at `result`, or returns false if the generation has none. That is no
// refusal: oneDNN's C++ header probes with queries that do not apply.
bool query(const Task& task, int what, int index, void* result);
// For 3.x's opaque descriptors. One that lacks the property is invalid, and no refusal either.
Status query(const MemoryDesc& desc, int what, void* result);

// Null, or 0, if `what` asks for something else.
const MemoryDesc* query_tensor(const Task& task, int what, int index);
int query_count(const Task& task, int what);

}  // namespace pool::onednn
