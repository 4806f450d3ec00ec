#include "cpu/ops/arrays/reduce.hpp"

#include <algorithm>

#include "cpu/base/float_environment.hpp"
#include "cpu/ops/arrays/folding.hpp"
#include "cpu/ops/arrays/layer.hpp"
#include "cpu/ops/arrays/selecting.hpp"
#include "cpu/ops/arrays/tiles.hpp"
#include "cpu/ops/arrays/writing.hpp"

namespace pool::arrays {

void reduce(const Request& request, const Threads& threads) {
  const DefaultFloatEnvironment environment;
  const ArrayPlan plan(request);
  if (request.arrays[output].is_empty() || try_as_layer(plan, threads)) return;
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
                  request.selects() ? select_in_tile(workspace) : fold_tile(workspace);
                  write_tile(workspace);
                }
              });
}

}  // namespace pool::arrays
