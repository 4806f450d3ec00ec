// Runs the direct kernels on a list of taps, which several algorithms come down to.
#pragma once

#include "cpu/kernels/interface/direct.hpp"
#include "cpu/stages/context.hpp"

namespace pool {

// `length` is in lanes of the working type.
const Kernel<DirectArguments>& kernel_for_taps(const Lowered& lowered, int reducer, Role role,
                                               int64_t taps, int64_t length, bool prefetches);

// The nest holds every loop, that over contiguous results included.
void run_tap_list(const Context& context, Role role, LoopNest& nest, DirectArguments& arguments);

// Writes zero to a box of elements.
void clear(const Context& context, DataType type, void* first, const Sizes& sizes,
           const Strides& strides);
void clear(const Context& context, DataType type, const View& view);
// The loops over the bytes of such a box.
LoopNest loops_over_bytes(DataType type, const Sizes& sizes, const Strides& strides);

extern Switch whole_vectors_switch;

}  // namespace pool
