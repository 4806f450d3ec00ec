// Valid problems, small enough for the scalar reference.
#pragma once

#include "common/problem.hpp"
#include "core/random_layout.hpp"
#include "support/random.hpp"

namespace pool::test {

struct Shape {
  int64_t batch = 1;
  int64_t channels = 1;
  std::array<Axis, 3> axes;

  // About how many elements the reference visits.
  int64_t work() const;
};

// What networks ask for: max or mean, one type and one dense layout, usual windows.
Problem common_problem(Random& random);
Problem common_problem(Random& random, const Shape& shape);

// Anything that a Problem can express.
Problem broad_problem(Random& random);
Problem broad_problem(Random& random, const Shape& shape);

// A fixed window with the output size that rounding down gives.
Axis axis_of(int64_t input, int64_t kernel, int64_t stride, int64_t padding = 0);

// Forward, in oneDNN's conventions, with no indices.
Problem dense_problem(Reduction reduction, DataType type, Format format, int64_t batch,
                      int64_t channels, const std::array<Axis, 3>& axes);

// Adds indices that are laid out like the destination.
void add_indices(Problem& problem, IndexKind kind);

}  // namespace pool::test
