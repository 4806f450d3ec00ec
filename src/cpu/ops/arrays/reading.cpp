#include "cpu/ops/arrays/reading.hpp"

#include <cstring>
#include <span>
#include <tuple>

#include "cpu/ops/arrays/copies.hpp"

namespace pool::arrays {
namespace {

void gather_as(const Workspace& workspace, int bytes, const std::byte* data, Operand operand,
               const void* outside, void* to) {
  gather({workspace.grid, workspace.inputs, workspace.recipe.border,
          workspace.passes.of_width(bytes), bytes, data, operand, outside},
         static_cast<std::byte*>(to));
}

void find_present(Workspace& workspace, std::byte* elements, int64_t count) {
  const auto& [request, passes, recipe] =
      std::tie(workspace.request, workspace.passes, workspace.recipe);
  const uint8_t outside = recipe.border == Border::absent ? 0 : 1, never = 0;
  const Array& kept = request.arrays[where];
  if (!kept.is_given) std::memset(workspace.present, 1, count);
  if (kept.is_given || outside == 0)
    gather_as(workspace, 1, kept.data, where, &outside, workspace.present);
  if (request.arrays[mask].is_given) {
    gather_as(workspace, 1, request.arrays[mask].data, mask, &never, workspace.masked);
    passes.exclude(workspace.present, workspace.masked, count);
  }
  passes.of_width(traits(request.arrays[input].type).bytes)
      .find_present(elements, workspace.present, count, recipe.test);
  // What stands in for such a border may equal `nodata`.
  if (recipe.widens_border) gather_as(workspace, 1, nullptr, where, &outside, workspace.present);
}

// Sums keep the bits of signed integers that are wide enough.
DataType as_summed(DataType type, const Summing& summing) {
  const bool is_same_width = traits(type).bytes == traits(summing.work).bytes;
  return is_same_width && summing.work != DataType::f64 ? summing.work : type;
}

}  // namespace

void read_elements(Workspace& workspace, std::byte* to) {
  const Array& array = workspace.request.arrays[input];
  const int bytes = traits(array.type).bytes;
  const WidthPasses& passes = workspace.passes.of_width(bytes);
  const int64_t count = workspace.inputs.volume(0, workspace.grid.rank);
  uint64_t outside = workspace.recipe.border_bits;
  if (array.is_swapped) passes.swap_bytes(&outside, 1);
  gather_as(workspace, bytes, array.data, input, &outside, to);
  if (array.is_swapped) passes.swap_bytes(to, count);
  if (array.is_boolean) workspace.passes.to_truth(reinterpret_cast<uint8_t*>(to), count);
  if (workspace.may_lack_elements) find_present(workspace, to, count);
}

void start_sums(const Workspace& workspace, const std::byte* elements, int64_t count, States to) {
  const Summing& summing = workspace.recipe.summing;
  const DataType type = workspace.request.arrays[input].type;
  if (elements != to.first)
    convert(workspace.passes, as_summed(type, summing), elements, summing.work, to.first, count);
  if (workspace.scale != 1) {
    for (double& value : std::span(reinterpret_cast<double*>(to.first), count))
      value *= workspace.scale;
  }
  if (summing.method == Method::words) {
    workspace.passes.split_words(reinterpret_cast<int64_t*>(to.first),
                                 reinterpret_cast<int64_t*>(to.first + to.distance), count,
                                 type != DataType::u64);
  }
}

void read_states(Workspace& workspace, const Planes& to) {
  const auto& [request, passes, recipe] =
      std::tie(workspace.request, workspace.passes, workspace.recipe);
  const DataType type = request.arrays[input].type;
  const int64_t count = workspace.inputs.volume(0, workspace.grid.rank);
  const uint8_t* const present = workspace.may_lack_elements ? workspace.present : nullptr;
  if (recipe.method == Method::none) {
    if (present != nullptr) read_elements(workspace, workspace.elements);
  } else if (const States values = to.at(0, recipe.folds[0]->bytes);
             recipe.method == Method::keys) {
    read_elements(workspace, values.first);
    passes.of_width(traits(type).bytes).to_keys(values.first, count, recipe.coding);
  } else {
    const bool keeps_type = as_summed(type, recipe.summing) == recipe.summing.work;
    std::byte* const elements = keeps_type ? values.first : workspace.elements;
    read_elements(workspace, elements);
    start_sums(workspace, elements, count, values);
    const double border = request.border_value * workspace.scale;
    if (recipe.widens_border) gather_as(workspace, 8, nullptr, input, &border, values.first);
    if (request.statistic == Statistic::rms)
      passes.square(reinterpret_cast<double*>(values.first), count);
    if (recipe.method == Method::moments) passes.start_moments(values, present, count);
  }
  if (recipe.has_count_plane && present != nullptr) {
    convert(passes, DataType::u8, present, recipe.count_type,
            to.at(recipe.planes - 1, traits(recipe.count_type).bytes).first, count);
  }
}

}  // namespace pool::arrays
