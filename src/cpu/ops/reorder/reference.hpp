// The definition of a reorder, one element at a time.
#pragma once

#include "cpu/kernels/interface/transfer.hpp"
#include "cpu/ops/reorder/reorder.hpp"

namespace pool {

// The scales and zero points of one element.
Rescaling rescaling_at(const Reorder& reorder, const ReorderBuffers& buffers, const Dims& position);

// For a valid reorder that is not empty, and buffers that are apart or in place.
void reorder_by_definition(const Reorder& reorder, const ReorderBuffers& buffers,
                           const Threads& threads);

}  // namespace pool
