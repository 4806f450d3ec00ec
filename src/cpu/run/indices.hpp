// Between the codes that passes work with, and the indices that are stored.
#pragma once

#include "cpu/run/context.hpp"

namespace pool {

// How an index of 64 bits changes along each dimension of the inputs, in row-major order.
Strides index_steps(const Context& context);

// Stores the dense codes of a box of outputs.
void store_codes(Context& context, const Box& outputs, void* codes);

// The indices of a box of outputs as they are stored, but in row-major order. They are in the
// place's `values`, and in `buffer` if they are tap numbers that must be staged.
Place load_indices(const Context& context, const Box& outputs, void* buffer);

// Into a dense buffer.
void load_codes(Context& context, const Box& outputs, void* codes);

}  // namespace pool
