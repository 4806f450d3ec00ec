// The streaming limit: loops that only read each input byte once and write each output byte once.
#pragma once

#include <functional>
#include <vector>

#include "tensor.hpp"

namespace bench {

// The widest vectors that the CPU has and ONEDNN_MAX_CPU_ISA allows.
int streaming_vector_bits();

// Every way to stream a problem's buffers; the fastest is the limit. They differ in the kind of
// store, in using one thread or all, and in taking the buffers in turn or side by side.
std::vector<std::function<void()>> streaming_loops(const Problem& problem, const Tensors& tensors,
                                                   int threads);

}  // namespace bench
