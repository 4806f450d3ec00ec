// Chooses how the forward pass computes a problem's values: the cheapest stages that still give the
// reference's results.
#pragma once

#include "cpu/kernels/general/reduce.hpp"

POOL_BEGIN_GENERAL_CODE

// The stages, in order: reduce; rescale; fill empty windows; post-ops; requantize; store.
struct Arithmetic {
  const Loops* loops;
  Reducing reducing;
  bool reduces_to_integers;
  bool rescales;  // by reducing.rescale
  Word empty_result;
  bool requantizes;
  Rescale requantization;
  bool stores_integers;
};

// Fills all but reducing.traversal. Returns false if 32-bit lanes and doubles cannot be exact.
bool plan_arithmetic(const Problem& problem, Arithmetic& arithmetic);

POOL_END_GENERAL_CODE
