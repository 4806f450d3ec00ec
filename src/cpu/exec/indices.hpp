// Between the indices that kernels work with, and the indices that are stored.
#pragma once

#include "cpu/stages/context.hpp"

namespace pool {

// How an index of 64 bits changes along each dimension of the inputs, in row-major order.
Strides flat_index_steps(const Context& context);

// Stores the dense indices of a box of outputs.
void store_window_indices(Context& context, const Box& outputs, void* indices);

// The indices of a box of outputs as they are stored, but in row-major order. They are in the
// place's `values`, and in `buffer` if they are tap numbers that must be packed.
View load_indices(const Context& context, const Box& outputs, void* buffer);

// Into a dense buffer.
void load_window_indices(Context& context, const Box& outputs, void* indices);

}  // namespace pool
