// The kernels for small square windows at stride 1.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// result[y][x][c] = reduce(element[p][q][c] for each position p of output y along `rows`, and q of
// x along `columns`) / (divisor * the real taps along each axis that counts them).
//
// Pixels are dense, and no window is empty.
struct StencilArguments : Sweep {
  int64_t channels = 1;
  Line rows;
  Line columns;
  double divisor = 1;
  bool counts_rows = false;
  bool counts_columns = false;
  bool outgrows_caches = false;
};

// For 3x3 and 5x5.
POOL_DECLARE_KERNEL(stencil, StencilArguments);
// For 3x3 without indices, where a pixel fills two vectors. Along each axis there are two outputs
// or more, and a window loses one tap at most.
POOL_DECLARE_KERNEL(wide_stencil, StencilArguments);

}  // namespace pool
