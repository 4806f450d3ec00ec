// One area of a maximum's gradient, ready to be added to its argmaxes. It holds no address.
#pragma once

#include <cstdint>

#include "cpu/base/box.hpp"

namespace pool {

struct Scattering {
  struct Tensors {
    const void* gradients;
    const void* indices;
    void* targets;
  };

  // A position in the gradients, in their indices, in the tile, and in the indices' numbering.
  struct Offsets {
    int64_t gradient = 0;
    int64_t index = 0;
    int64_t target = 0;
    int64_t number = 0;

    void operator+=(const Offsets& step) {
      gradient += step.gradient, index += step.index, target += step.target, number += step.number;
    }
  };

  // An index's distance from its window's first is split into one digit for each axis.
  struct Numbering {
    struct Digit {
      uint64_t step, reciprocal, end, stride, dilation;
    };

    Digit digits[3] = {};
    int64_t first_index = 0;
    bool is_dilated = false;
  };

  void run(const Tensors& tensors) const { loops(*this, tensors, size - 1, first); }

  void (*loops)(const Scattering&, const Tensors&, int level, Offsets at) = nullptr;
  Numbering numbering;
  Offsets first;
  // The loops that have more than one turn, innermost first.
  Offsets steps[dimension::count] = {};
  int64_t turns[dimension::count] = {1, 1};
  int size = 0;
};

// Whether a job's scatter is so small that it goes by such areas alone, which can be recorded.
struct Schedule;
bool is_small_scatter(const Schedule& schedule);

}  // namespace pool
