// The routines of one instruction set.
#include "cpu/kernels/loops/compile.hpp"

POOL_BEGIN_VECTOR_CODE

extern const EpilogueKernels epilogue_kernels;

// In the order of Pass.
extern constinit const Routines routines = {
    isa,
    vector_bytes,
    {&windows_pass.functions, &stream_pass.functions, &spans_pass.functions, &roll_pass.functions,
     &slide_pass.functions, &scan_pass.functions, &pick_pass.functions, &halving_pass.functions,
     &stencil_pass.functions, &fill_pass.functions, &spread_pass.functions,
     &spread_short_pass.functions},
    &epilogue_kernels};

POOL_END_VECTOR_CODE
