// What a pipeline would cost.
#pragma once

#include "cpu/plan/tiler.hpp"
#include "cpu/stages/estimate.hpp"

namespace pool {

// Calls visit(estimate) for each stage on a tile of the given sizes.
template <class Visit>
void for_each_estimate(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile,
                       const Visit& visit) {
  Sizes before = read_sizes(lowered.geometry, tile);
  for (int number = 0; number < pipeline.count; ++number) {
    const Stage& stage = pipeline.stages()[number];
    const Sizes after = sizes_after(lowered.geometry, stage, before, tile);
    visit(Estimate(lowered, stage, pipeline.role(number), before, after));
    before = after;
  }
}

// In cycles, roughly, for the whole problem in tiles of the given sizes. Time spent waiting for
// memory is left out, since it is the same on every pipeline.
double estimate_cycles(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile);
// With the scratch and the pieces that those tiles need.
double estimate_cycles(const Lowered& lowered, const Pipeline& pipeline, const Tiling& tiling);

}  // namespace pool
