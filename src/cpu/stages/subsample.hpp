// Writes each state as a result. It divides each window by a divisor of its own, and with the width
// as its axis it keeps every stride-th pixel of a padded row.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

extern const Algorithm& subsample;

// Begins the pipeline of a mean's gradient with such a division, unless a later stage can do as
// well. Dividing first keeps a sum of large gradients from overflowing.
void divide_gradients_first(const Lowered& lowered, Pipeline& pipeline);

}  // namespace pool
