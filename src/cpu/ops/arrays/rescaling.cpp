#include "cpu/ops/arrays/rescaling.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/base/float_environment.hpp"

namespace pool::arrays {
namespace {

// Each brings the squares of a window that needs it into the range, with room for two factors of
// its count.
enum Scaling : uint8_t { unscaled, shrunk, grown };
constexpr double scales[] = {1, 0x1p-560, 0x1p600};

// Large elements that are all alike have no spread, and must not grow.
bool is_better(Scaling scaling, double sum, double scaled_sum) {
  if (scaling == grown) return sum < 0x1p-900 && std::isfinite(scaled_sum);
  return std::isnan(sum) || std::abs(sum) > 0x1p960;
}

}  // namespace

void reduce_rescaled(Workspace& workspace, ReduceTile reduce, uint32_t flags) {
  const int64_t count = workspace.outputs.volume(0, workspace.grid.rank);
  const int planes = workspace.recipe.rescaled_planes, last = planes - 1;
  const auto sums = [&](int plane) {
    return reinterpret_cast<double*>(workspace.results.at(plane, 0).first);
  };
  const auto kept = [&](int plane) { return workspace.kept_sums + plane * count; };
  reduce(workspace);
  for (int plane = 0; plane < planes; ++plane) std::copy_n(sums(plane), count, kept(plane));
  std::fill_n(workspace.scalings, count, unscaled);
  for (const Scaling scaling : {shrunk, grown}) {
    if ((flags & (scaling == shrunk ? overflow_flag : underflow_flag)) == 0) continue;
    workspace.scale = scales[scaling];
    reduce(workspace);
    for (int64_t at = 0; at < count; ++at) {
      if (!is_better(scaling, kept(last)[at], sums(last)[at])) continue;
      workspace.scalings[at] = scaling;
      for (int plane = 0; plane < planes; ++plane) kept(plane)[at] = sums(plane)[at];
    }
  }
  for (int plane = 0; plane < planes; ++plane) std::copy_n(kept(plane), count, sums(plane));
  workspace.scale = 1;
  workspace.is_rescaled = true;
}

void restore_scale(const Workspace& workspace, int64_t first, int64_t count, double* results) {
  if (!workspace.is_rescaled) return;
  for (int64_t at = 0; at < count; ++at) results[at] /= scales[workspace.scalings[first + at]];
}

}  // namespace pool::arrays
