// The kernel that reads any type in bulk, so that later stages have plain sums to do.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// state[to + i] = the term of element[from + i], for i < length. Only for sums with Reading::any.
// The states are dense, and junk may follow them.
struct TermsArguments : VectorSweep {};
POOL_DECLARE_KERNEL(terms, TermsArguments);

}  // namespace pool
