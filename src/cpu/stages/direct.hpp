// Every result straight from its taps. It takes any axes, and with none it copies.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

extern const Algorithm& direct;

PipelineMaker direct_pipeline;

}  // namespace pool
