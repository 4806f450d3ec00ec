// Lists the gradients' rows that share in each written row. Away from the borders rows repeat, so
// one period of them is listed.
#pragma once

#include "cpu/kernels/interface/gather.hpp"
#include "cpu/stages/context.hpp"

namespace pool {

// Calls the kernel on all the rows of a tile, a list at a time.
void gather_rows(const StageJob& job, KernelFunction<GatherArguments> kernel,
                 GatherArguments& arguments);

}  // namespace pool
