#include "cpu/ops/arrays/layer.hpp"

#include <cmath>
#include <optional>
#include <vector>

#include "cpu/ops/arrays/copies.hpp"
#include "cpu/ops/arrays/tiles.hpp"
#include "cpu/ops/pooling.hpp"

namespace pool::arrays {
namespace {

constexpr int64_t fewest_elements = 1 << 16;
constexpr int64_t most_tile_bytes = 8 << 20;

// The grid's axis for the batch, the channels and each spatial one; -1 for none.
using Roles = std::array<int, 5>;

std::optional<Roles> roles_of(const Grid& grid) {
  Roles roles = {-1, -1, -1, -1, -1};
  int end = grid.rank, first = 0;
  if (grid.storage[end - 1].size == 1) roles[1] = --end;
  for (const int role : {1, 0}) {
    if (roles[role] < 0 && first < end && grid.storage[first].size == 1) roles[role] = first++;
  }
  if (end - first > 3) return std::nullopt;
  for (int axis = first; axis < end; ++axis) roles[5 - (end - axis)] = axis;
  return roles;
}

bool is_extremum(Statistic statistic) {
  return statistic == Statistic::min || statistic == Statistic::max;
}

bool has_plain_arithmetic(const ArrayPlan& plan) {
  const Array& from = plan.request.arrays[input];
  const Array& to = plan.request.arrays[output];
  const DataTypeTraits type = traits(from.type);
  // Wider integers, wider sums of integers, and f8 have no fast kernels there.
  const bool has_short_sums =
      plan.recipe.method == Method::keys || traits(plan.recipe.summing.work).bytes <= 4;
  const bool has_kernels = type.is_float ? type.bytes > 1 && traits(to.type).is_float
                                         : type.bytes <= 2 && has_short_sums;
  const int64_t fewest =
      plan.recipe.border == Border::absent ? plan.grid.fewest_inside : plan.grid.window_elements;
  return has_kernels && plan.request.statistic <= Statistic::max &&
         !plan.recipe.has_absent_elements && !plan.recipe.widens_border &&
         fewest >= plan.recipe.least_count && !to.is_boolean && !from.is_swapped &&
         !to.is_swapped && !plan.request.arrays[output_mask].is_given;
}

// Whether it lies as the kernels want, in the grid's order.
bool is_in_order(const ArrayPlan& plan, Operand operand) {
  const int64_t bytes = traits(plan.request.arrays[operand].type).bytes;
  int64_t reach = bytes;
  for (int number = plan.grid.rank - 1; number >= 0; --number) {
    const GridAxis& axis = plan.grid.storage[number];
    const int64_t stride = axis.strides[operand],
                  size = operand == input ? axis.inputs : axis.outputs;
    if (size == 1) continue;
    if (stride < reach || stride % bytes != 0 || (reach == bytes && stride != bytes)) return false;
    reach = stride * size;
  }
  return true;
}

// These borders repeat only elements that the window holds anyway.
bool may_clip(const ArrayPlan& plan) {
  const Border border = plan.recipe.border;
  return border == Border::absent ||
         (is_extremum(plan.request.statistic) && plan.request.placement == Placement::centred &&
          (border == Border::reflect || border == Border::nearest));
}

// Of the grid's axes. Nothing if only the scalar reference would take it.
std::optional<Plan> plan_layer(const Request& request, const Grid& grid, const Roles& roles) {
  const auto tensor_of = [&](Operand operand) {
    const Array& array = request.arrays[operand];
    std::array<int64_t, 5> sizes = {1, 1, 1, 1, 1}, strides = {1, 1, 1, 1, 1};
    for (int role = 0; role < 5; ++role) {
      if (roles[role] < 0) continue;
      const GridAxis& axis = grid.storage[roles[role]];
      sizes[role] = operand == input ? axis.inputs : axis.outputs;
      if (sizes[role] > 1) strides[role] = axis.strides[operand] / traits(array.type).bytes;
    }
    return Tensor{.type = array.type,
                  .layout = strided_layout(sizes, strides),
                  .is_boolean = array.is_boolean};
  };
  Problem problem;
  problem.reduction = std::array{Reduction::mean, Reduction::sum, Reduction::min,
                                 Reduction::max}[static_cast<int>(request.statistic)];
  problem.source = tensor_of(input), problem.destination = tensor_of(output);
  for (int role = 2; role < 5; ++role) {
    if (roles[role] < 0) continue;
    const GridAxis& axis = grid.storage[roles[role]];
    problem.axes[role - 2] = {axis.inputs,
                              axis.outputs,
                              axis.size,
                              axis.step,
                              1,
                              axis.before,
                              axis.span_of(axis.outputs) - axis.before - axis.inputs};
  }
  problem.nan_rule = NanRule::propagate;
  problem.mends_overflow = true;
  if (problem.is_extremum())
    problem.empty_value = problem.extremum_start =
        problem.reduction == Reduction::min ? HUGE_VAL : -HUGE_VAL;
  Plan plan(std::move(problem));
  return plan.implementation().isa == Isa::scalar ? std::nullopt : std::optional(plan);
}

// Each tile is copied with its border, and pooled from there without padding.
class BorderedLayer {
 public:
  explicit BorderedLayer(const ArrayPlan& plan) : plan_(plan), grid_(plan.grid) {
    cut_into_tiles(grid_, (128 << 10) / bytes_, (512 << 10) / bytes_);
  }

  // Along each axis the last tile may be shorter, and each such shape has a plan.
  [[gnu::noinline]] bool make_plans(const Roles& roles) {
    if (grid_.tile_elements() > most_tile_bytes / bytes_) return false;
    // Borders far wider than their axes are cheaper in passes, which keep to the cache.
    int64_t results = 1;
    for (const GridAxis& axis : grid_.axes()) results *= axis.tile;
    if (grid_.tile_elements() > 32 * results) return false;
    Grid tile = grid_;
    plans_.resize(size_t{1} << grid_.rank);
    for (size_t shape = 0; shape < plans_.size(); ++shape) {
      int64_t stride = bytes_;
      for (int number = grid_.rank - 1; number >= 0; stride *= tile.storage[number--].inputs) {
        const GridAxis& whole = grid_.storage[number];
        GridAxis& axis = tile.storage[number];
        axis.outputs = (shape >> number & 1) != 0 ? whole.outputs % whole.tile : whole.tile;
        axis.inputs = axis.outputs == 0 ? 0 : axis.span_of(axis.outputs);
        axis.before = 0, axis.strides[input] = stride;
      }
      if (stride == 0) continue;
      const std::optional<Plan> made = plan_layer(plan_.request, tile, roles);
      if (!made) return false;
      plans_[shape] = std::make_unique<Plan>(*made);
    }
    return true;
  }

  void run(const Threads& threads) const {
    share_tiles(grid_, 4 * bytes_, grid_.tile_elements() * bytes_, threads,
                [&](std::byte* scratch, int64_t begin, int64_t end) {
                  for (int64_t tile = begin; tile < end; ++tile) run_tile(tile, scratch);
                });
  }

 private:
  void run_tile(int64_t tile, std::byte* scratch) const {
    const auto& arrays = plan_.request.arrays;
    GridBox outputs, inputs;
    place_tile(grid_, tile, outputs, inputs);
    gather({grid_, inputs, plan_.recipe.border, plan_.passes.of_width(bytes_), bytes_,
            arrays[input].data, input, &plan_.recipe.border_bits},
           scratch);
    size_t shape = 0;
    std::byte* results = arrays[output].data;
    for (int number = 0; number < grid_.rank; ++number) {
      shape |= (outputs.size(number) < grid_.storage[number].tile ? size_t{1} : 0) << number;
      results += outputs[number].begin * grid_.storage[number].strides[output];
    }
    plans_[shape]->execute({scratch, results}, {1, nullptr});
  }

  const ArrayPlan& plan_;
  const int bytes_ = traits(plan_.request.arrays[input].type).bytes;
  Grid grid_;
  std::vector<std::unique_ptr<Plan>> plans_;
};

// On the heap, since executing needs most of a small stack.
[[gnu::noinline]] std::unique_ptr<Plan> plan_in_place(const ArrayPlan& plan, const Roles& roles) {
  const std::optional<Plan> made = plan_layer(plan.request, plan.grid, roles);
  return made ? std::make_unique<Plan>(*made) : nullptr;
}

}  // namespace

bool try_as_layer(const Request& request, const Threads& threads) {
  int64_t elements = 1;
  for (int axis = 0; axis < request.arrays[input].rank; ++axis)
    elements *= request.arrays[input].shape[axis];
  if (elements < fewest_elements || request.arrays[output].is_empty()) return false;
  // Executing a layer needs most of a small stack.
  const auto on_heap = std::make_unique<const ArrayPlan>(request);
  const ArrayPlan& plan = *on_heap;
  if (!has_plain_arithmetic(plan) || !is_in_order(plan, output)) return false;
  const std::optional<Roles> roles = roles_of(plan.grid);
  if (!roles) return false;
  if (may_clip(plan)) {
    const std::unique_ptr<Plan> layer =
        is_in_order(plan, input) ? plan_in_place(plan, *roles) : nullptr;
    if (layer)
      layer->execute({plan.request.arrays[input].data, plan.request.arrays[output].data}, threads);
    return layer != nullptr;
  }
  const auto layer = std::make_unique<BorderedLayer>(plan);
  if (!layer->make_plans(*roles)) return false;
  layer->run(threads);
  return true;
}

}  // namespace pool::arrays
