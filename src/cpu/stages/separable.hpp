// Pipelines that pool one axis after another.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

// Why the problem cannot go axis by axis, or null.
const char* check_separable(const Lowered& lowered);

// These add the stages for one axis other than the width, and for all three. Stages that shrink a
// tile come early, and those that grow it late.
void add_outer_axis(const Lowered& lowered, Pipeline& pipeline, int number);
void add_each_axis(const Lowered& lowered, Pipeline& pipeline,
                   void (*add_width)(const Lowered&, Pipeline&));

// Adds a stage if the last one cannot write results.
void end_with_results(const Lowered& lowered, Pipeline& pipeline);

// Starts a forward pipeline whose next stage does the planes, or returns why not. That stage finds
// its regions by `for_each_divided_region`.
const char* add_depth_alone(const Lowered& lowered, Pipeline& pipeline);

}  // namespace pool
