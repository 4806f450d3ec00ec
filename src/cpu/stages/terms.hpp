// A first stage that pools no axis, where reading an element is dear.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

// Starts an empty pipeline with a dense copy of the tile's states, if that repays itself. Unless
// the next stage `is_separable`, that takes windows that overlap.
void copy_first_if_dear(const Lowered& lowered, Pipeline& pipeline, bool is_separable = true);

// Whether a stage writes junk after its rows, and so cannot pad them.
bool is_terms(const Stage& stage);

}  // namespace pool
