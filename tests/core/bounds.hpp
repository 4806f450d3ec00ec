// The results that the library's promises allow, worked out without its kernels or its windows.
//
// Extrema, indices and integer means are exact. A float sum of n terms may be off by n - 1
// roundings of the sum of their magnitudes, and by two more for each axis that it is divided along.
// That interval is carried through the post-ops and rounded once to the stored type.
#pragma once

#include "core/trial.hpp"

namespace pool::test {

struct Bounds {
  double low = INFINITY;  // above `high` if no number is allowed
  double high = -INFINITY;
  bool allows_nan = false;
  bool has_exact_sign = false;  // of a zero

  void include(double value);
  bool contains(double value) const;
};

struct Expectation {
  Bounds value;
  int64_t index = 0;  // going forward
};

Expectation expectation_at(const Trial& trial, const Dims& position);

// Allows for an error of `relative` times the magnitude, plus `absolute`.
Bounds widened(Bounds bounds, double relative, double absolute = 0);
Bounds stored_as(DataType type, const Bounds& bounds);

}  // namespace pool::test
