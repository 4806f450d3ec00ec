// The direct algorithm's way with windows of more taps than a list should hold.
#pragma once

#include "cpu/kernels/interface/direct.hpp"
#include "cpu/stages/region.hpp"

namespace pool {

// The most taps that are worth listing, in a stage that pools these axes.
int64_t most_taps_to_list(const Lowered& lowered, AxisSet axes, int64_t taps_in_a_row);

// Whether the next can be true for any region of such a stage.
bool may_have_large_windows(const Lowered& lowered, AxisSet axes);
bool is_large_window(const StageJob& job, const Region& region);
void run_large_window(const StageJob& job, Region& region, double divisor);

// In long rows of narrow or ragged pixels, a group of neighbours is taken as one wide pixel, and
// the states of its members are merged afterwards. This is the fewest pixels that fill whole or
// half vectors, if the rows hold enough such groups to repay the merging. Otherwise it is 1.
int64_t pixels_in_a_group(const Lowered& lowered, const Stage& stage);
// The scratch that such groups need.
int64_t group_bytes(const Lowered& lowered, int64_t group);

extern Switch pixel_groups_switch;

}  // namespace pool
