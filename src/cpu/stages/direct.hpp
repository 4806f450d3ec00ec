// Every result straight from its taps. It takes any axes, and with none it copies.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

extern const Algorithm& direct;

PipelineMaker direct_pipeline;

// Begins a pipeline with a copy if reading the input is dear, and windows read it often. Each
// element is then converted once, and lies beside its neighbours.
void copy_first_if_dear(const Lowered& lowered, Pipeline& pipeline);

}  // namespace pool
