// The streaming limit: loops that only read each input byte once and write each output byte once.
#pragma once

#include <functional>
#include <vector>

#include "tensor.hpp"

namespace bench {

// The widest vectors that the CPU has and ONEDNN_MAX_CPU_ISA allows.
int streaming_vector_bits();

// Every way to stream a problem's buffers with one kind of store; the fastest is the limit. They
// use one thread or all, and take the buffers in turn, side by side, or as a prefetching copy.
std::vector<std::function<void()>> streaming_loops(const Problem& problem, const Tensors& tensors,
                                                   int threads, bool non_temporal);

}  // namespace bench
