// Reduces dense states along one axis, in a time that does not grow with the window.
#pragma once

#include "cpu/kernels/interface/array_passes.hpp"

namespace pool::arrays {

// From rows x positions x inner to rows x outputs x inner. The step is 1, or the size.
struct AxisJob {
  int64_t rows;
  int64_t outputs;
  int64_t size;
  int64_t step;
  int64_t inner;
};

// Each plane may be read and written this far past its states.
inline constexpr int64_t plane_margin = 2560;

// `from` is spoilt. `spare` has room for twice as many states.
void reduce_axis(const FoldPasses& fold, const AxisJob& job, States from, States to, States spare);

}  // namespace pool::arrays
