#include "api/torch/translate.hpp"

#include <algorithm>

namespace pool::torch {
namespace {

// One number stands for all the axes. PyTorch narrows them to 32 bits.
bool spread(const List& list, size_t rank, int64_t lowest, int64_t* values) {
  if (list.size() != 1 && list.size() != rank) return false;
  for (size_t axis = 0; axis < rank; ++axis) values[axis] = list[list.size() == 1 ? 0 : axis];
  return std::ranges::all_of(list,
                             [&](int64_t value) { return value >= lowest && value <= INT32_MAX; });
}

bool set_fixed_window(const Call& call, Sizes space, pool_desc_t& desc) {
  const size_t rank = space.size();
  if (!spread(call.kernel, rank, 1, desc.kernel_size) ||
      !spread(call.stride.empty() ? call.kernel : call.stride, rank, 1, desc.stride) ||
      !spread(call.padding, rank, 0, desc.padding_before) ||
      (call.dilation && !spread(*call.dilation, rank, 1, desc.dilation)) || call.divisor == 0) {
    return false;
  }
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t kernel = desc.kernel_size[axis];
    const bool must_fit = rank == 3 && desc.reduction == POOL_MEAN;  // even without its padding
    if (2 * desc.padding_before[axis] > kernel || desc.dilation[axis] > space[axis] ||
        (must_fit && kernel > space[axis])) {
      return false;
    }
    desc.padding_after[axis] = desc.padding_before[axis];
  }
  desc.rounding = call.ceil_mode ? POOL_ROUNDING_CEIL : POOL_ROUNDING_FLOOR;
  desc.divisor = call.counts_padding ? POOL_DIVISOR_PADDED_WINDOW : POOL_DIVISOR_REAL_ELEMENTS;
  desc.divisor_override = call.divisor.value_or(0);
  return true;
}

bool set_output_size(Sizes sizes, size_t rank, pool_desc_t& desc) {
  if (sizes.size() != rank || *std::ranges::min_element(sizes) < 1) return false;
  std::ranges::copy(sizes, desc.output_size);
  return true;
}

// PyTorch checks the stride and the padding of max_unpool3d, and then ignores them.
bool can_unpool(const Call& call, size_t rank) {
  // It calls its own unpooling nondeterministic, and refuses it on request.
  if (runtime.wants_determinism(runtime.global_context())) return false;
  return rank != 3 || (call.stride.size() == 3 && call.padding.size() == 3 &&
                       *std::ranges::min_element(call.stride) > 0);
}

}  // namespace

std::optional<pool_desc_t> describe(const Kind& kind, const Call& call, Sizes space) {
  pool_desc_t desc = {};
  desc.struct_size = sizeof desc;
  desc.operation = kind.operation;
  desc.reduction = kind.reduction;
  desc.window = kind.window;
  desc.indices = kind.has_indices ? POOL_INDICES_PLANE : POOL_INDICES_NONE;
  if (kind.operation == POOL_UNPOOL && !can_unpool(call, space.size())) return std::nullopt;
  const bool is_good =
      kind.window == POOL_WINDOW_FIXED
          ? set_fixed_window(call, space, desc)
          : set_output_size(
                call.gradient ? call.gradient.sizes().last(space.size()) : call.output_size,
                space.size(), desc);
  return is_good ? std::optional(desc) : std::nullopt;
}

}  // namespace pool::torch
