#include "cpu/ops/arrays/reduce.hpp"

#include <algorithm>

#include "cpu/base/float_environment.hpp"
#include "cpu/ops/arrays/folding.hpp"
#include "cpu/ops/arrays/layer.hpp"
#include "cpu/ops/arrays/rescaling.hpp"
#include "cpu/ops/arrays/selecting.hpp"
#include "cpu/ops/arrays/tiles.hpp"
#include "cpu/ops/arrays/writing.hpp"

namespace pool::arrays {
namespace {

void run_tile(Workspace& workspace) {
  const ReduceTile reduce_tile = workspace.request.selects() ? select_in_tile : fold_tile;
  const uint32_t watched = workspace.recipe.range_flags;
  if (watched != 0) take_flags(watched);
  workspace.is_rescaled = false;
  reduce_tile(workspace);
  write_tile(workspace);
  if (watched == 0) return;
  if (const uint32_t raised = range_flags_work() ? take_flags(watched) : watched) {
    reduce_rescaled(workspace, reduce_tile, raised);
    write_tile(workspace);
  }
}

// Out of line, so that its plan is not on the stack beneath a layer.
[[gnu::noinline]] void run_tiles(const Request& request, const Threads& threads) {
  const ArrayPlan plan(request);
  if (request.arrays[output].is_empty()) return;
  const Recipe& recipe = plan.recipe;
  const int64_t cost = 4 * std::max(recipe.state_bytes, 1);  // each is passed over several times
  share_tiles(plan.grid, cost, Workspace(plan, nullptr).bytes, threads,
              [&](std::byte* scratch, int64_t begin, int64_t end) {
                Workspace workspace(plan, scratch);
                for (int64_t tile = begin; tile < end; ++tile) {
                  const bool leaves_array =
                      place_tile(plan.grid, tile, workspace.outputs, workspace.inputs);
                  workspace.may_lack_elements = recipe.has_absent_elements ||
                                                (leaves_array && recipe.border == Border::absent);
                  run_tile(workspace);
                }
              });
}

}  // namespace

void reduce(const Request& request, const Threads& threads) {
  const DefaultFloatEnvironment environment;
  if (!try_as_layer(request, threads)) run_tiles(request, threads);
}

}  // namespace pool::arrays
