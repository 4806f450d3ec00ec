// The kernels of one instruction set, in the order in which a plan tries them.
#include "cpu/kernel.hpp"

#define POOL_QUOTE_EXPANDED(text) #text
#define POOL_QUOTE(text) POOL_QUOTE_EXPANDED(text)
#define POOL_KERNEL(name) \
  Kernel { "libpool:" POOL_QUOTE(POOL_ISA) ":" #name, prepare_##name }

namespace pool::POOL_ISA {

extern constinit const std::span<const Kernel> kernel_table = {};

}  // namespace pool::POOL_ISA
