// The kernels of one instruction set, in the order in which a plan tries them.
#include "cpu/kernel.hpp"
#include "cpu/kernels/general/general.hpp"
#include "cpu/kernels/tuned/kernels.hpp"

#define POOL_KERNEL(name) \
  Kernel { POOL_KERNEL_NAME(name), prepare_##name }

namespace pool::POOL_ISA {

constexpr Kernel kernels[] = {
    POOL_KERNEL(global_planes),   POOL_KERNEL(global_channels),  POOL_KERNEL(halving),
    POOL_KERNEL(separable),       POOL_KERNEL(direct),           POOL_KERNEL(general_forward),
    POOL_KERNEL(global_backward), POOL_KERNEL(scatter_backward), POOL_KERNEL(direct_backward),
    POOL_KERNEL(staged_backward), POOL_KERNEL(general_backward),
};

extern constinit const std::span<const Kernel> kernel_table = kernels;

}  // namespace pool::POOL_ISA
