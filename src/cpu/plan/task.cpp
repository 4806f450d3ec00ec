#include "cpu/plan/task.hpp"

#include "cpu/plan/coverage.hpp"
#include "cpu/plan/view.hpp"

namespace pool {
namespace {

Access access_to(const Geometry& geometry, const Tensor& tensor, bool is_source) {
  const std::optional<Strides> strides = strides_of(geometry, tensor.layout, is_source);
  if (!strides) return {};
  const Sizes& sizes = is_source ? geometry.inputs : geometry.outputs;
  int first = dimension::lane;
  for (int64_t extent = sizes[first]; first > 0; --first) {
    const int64_t stride = (*strides)[first - 1];
    if (sizes[first - 1] > 1 && is_long_gap(stride - extent, tensor.type)) break;
    extent += (sizes[first - 1] - 1) * stride;
  }
  return {.is_direct = true, .strides = *strides, .first_gapless = first};
}

int operands_of(const PostOp& post_op) {
  return post_op.operation == Operation::select ? 2 : takes_operand(post_op.operation) ? 1 : 0;
}

bool is_f8(DataType type) { return type == DataType::f8_e5m2 || type == DataType::f8_e4m3; }

void stage_as_floats(Task& task) {
  task.input_type = DataType::f32;
  task.input = {.is_copied = task.input.is_direct};
  task.ahead = 0;
}

// Widening takes a dozen operations, so it is done once, as each tile is staged.
const char* make_recipe_for_f8(Problem problem, Task& task) {
  (problem.is_forward() ? problem.source : problem.destination).type = DataType::f32;
  stage_as_floats(task);
  return make_recipe(problem, task.routines->isa, task.geometry, task.recipe);
}

// Winners of short integers have no reducer of their own. Where windows are sure to fit in scratch,
// staging them for that of f32 is several times as fast as reading any type.
void stage_short_winners(Task& task) {
  using namespace catalogue;
  double span = 1;
  for (const int number : dimension::spatial)
    span *= static_cast<double>(task.geometry.most_read_by(number, 1));
  if (task.reducer() != flipping(f32, Reading::any, f32, Fold::winner) ||
      traits(task.input_type).is_float || task.recipe.constants.term == Term::truth || span > 8192)
    return;
  const Reading reading = task.recipe.constants.flips ? Reading::flipped : Reading::plain;
  const int reducer = number_of(flipping(f32, reading, f32, Fold::winner));
  if (task.routines->isa == Isa::sse42 && has_stand_in(reducers[reducer])) return;
  task.recipe.reducer = reducer;
  task.recipe.constants.element = f32;
  stage_as_floats(task);
}

}  // namespace

const char* make_task(const Problem& problem, const Routines& routines, int64_t lanes, Task& task) {
  if (!has_view(problem.source.layout) || !has_view(problem.destination.layout) ||
      (problem.has_indices() && !has_view(problem.indices.layout))) {
    return "a tensor has an unusual block or padding";
  }
  if (problem.input().layout.element_count() == 0) return "the input is empty";
  task = {};
  task.routines = &routines;
  Geometry& geometry = task.geometry;
  geometry = geometry_of(problem, lanes);
  task.input = access_to(geometry, problem.input(), problem.is_forward());
  task.output = access_to(geometry, problem.output(), !problem.is_forward());
  if (problem.has_indices()) task.indices = access_to(geometry, problem.indices, false);
  // Channels-last gradients of a planar tensor are transposed, and not read one by one.
  for (Access* access : {&task.input, &task.indices}) {
    if (!geometry.is_forward && lanes == 1 && geometry.channels > 1 &&
        access->strides[dimension::image] == 1 && access->strides[dimension::width] > 1)
      *access = {};
  }
  task.index_kind = problem.index_kind;
  task.index_type = problem.indices.type;
  task.input_type = problem.input().type;
  task.output_type = problem.output().type;
  // Prefetching costs a tenth of the speed in a cache, and gains up to a half beyond it.
  const int64_t bytes = traits(task.input_type).bytes;
  if (problem.input().layout.element_count() > (15 << 20) / bytes) task.ahead = 4096 / bytes;
  task.has_post_ops = !problem.post_ops.empty();
  for (const PostOp& post_op : problem.post_ops) {
    task.operand_count = std::max(task.operand_count, operands_of(post_op));
  }
  const char* const refusal = is_f8(task.input_type)
                                  ? make_recipe_for_f8(problem, task)
                                  : make_recipe(problem, routines.isa, geometry, task.recipe);
  if (refusal != nullptr) return refusal;
  stage_short_winners(task);
  const bool is_compiled =
      routines.find(Pass::windows, task.recipe.reducer, Role::whole) != nullptr;
  return is_compiled ? nullptr : "narrower vectors have these types";
}

}  // namespace pool
