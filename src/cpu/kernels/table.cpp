// The kernels of one instruction set, in the order in which a plan tries them.
#include "cpu/kernel.hpp"
#include "cpu/kernels/general/general.hpp"

#define POOL_KERNEL(name) \
  Kernel { POOL_KERNEL_NAME(name), prepare_##name }

namespace pool::POOL_ISA {

constexpr Kernel kernels[] = {
    POOL_KERNEL(general_forward),
    POOL_KERNEL(general_backward),
};

extern constinit const std::span<const Kernel> kernel_table = kernels;

}  // namespace pool::POOL_ISA
