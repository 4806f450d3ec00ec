// Lets an algorithm for stride 1 take any stride. Going forward it computes a window at every
// position, and most are then dropped. Going backward it reads gradients with zeros between them.
#pragma once

#include "cpu/stages/context.hpp"

namespace pool {

// The scratch for a line at stride 1 along an axis. None if that is the axis's own stride.
int64_t dense_line_bytes(const Lowered& lowered, int number, const Sizes& before,
                         const Sizes& after);

// In the stage's work buffer: the windows of a view, a stride apart along an axis.
View dense_line(const StageJob& job, int number, const View& windows);

void insert_zeros(const StageJob& job, int number, const View& windows, const View& dense);
void keep_windows(const StageJob& job, int number, const View& dense, const View& windows);

}  // namespace pool
