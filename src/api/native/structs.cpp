#include "api/native/structs.hpp"

#include <algorithm>
#include <cinttypes>

#include "api/native/call.hpp"
#include "api/native/versioned.hpp"

namespace pool::native {
namespace {

Layout blocked_layout(std::span<const int64_t> sizes, std::span<const Block> blocks) {
  static constexpr std::array order = {0, 1, 2, 3, 4};
  return dense_layout(sizes, std::span(order).first(sizes.size()), blocks);
}

Layout custom_layout(const pool_tensor_t& tensor, const char* name) {
  POOL_REQUIRE(tensor.block_count >= 0 && tensor.block_count <= max_rank,
               "%s has a block_count of %" PRId64 ", outside 0 to %d", name, tensor.block_count,
               max_rank);
  std::array<Block, max_rank> blocks{};
  for (int block = 0; block < tensor.block_count; ++block) {
    const int64_t axis = tensor.block_axes[block];
    POOL_REQUIRE(axis >= 0 && axis < tensor.rank, "block_axes[%d] of %s is not an axis", block,
                 name);
    blocks[block] = {static_cast<int>(axis), tensor.block_sizes[block]};
  }
  Layout layout =
      blocked_layout({tensor.shape, tensor.rank}, std::span(blocks).first(tensor.block_count));
  std::copy_n(tensor.strides, tensor.rank, layout.strides.begin());
  return layout;
}

Layout layout_of(const pool_tensor_t& tensor, const char* name) {
  const std::span sizes(tensor.shape, tensor.rank);
  switch (tensor.layout) {
    case POOL_LAYOUT_PLAIN: return row_major_layout(sizes);
    case POOL_LAYOUT_CHANNELS_LAST: return channels_last_layout(sizes);
    case POOL_LAYOUT_BLOCKED_8: return blocked_layout(sizes, std::array{Block{1, 8}});
    case POOL_LAYOUT_BLOCKED_16: return blocked_layout(sizes, std::array{Block{1, 16}});
    case POOL_LAYOUT_CUSTOM: return custom_layout(tensor, name);
    default: fail(Status::invalid, "%s has an unknown layout, %u", name, tensor.layout);
  }
}

}  // namespace

pool_desc_t read_desc(const pool_desc_t* given) {
  const pool_desc_t desc = read_struct(given, "desc");
  const auto check = [](uint32_t value, uint32_t last, const char* field) {
    POOL_REQUIRE(value <= last, "desc has an unknown %s, %u", field, value);
  };
  check(desc.operation, POOL_UNPOOL, "operation");
  check(desc.reduction, POOL_LP, "reduction");
  check(desc.convention, POOL_CONVENTION_TENSORFLOW, "convention");
  check(desc.window, POOL_WINDOW_ADAPTIVE, "window");
  check(desc.padding, POOL_PADDING_SAME_LOWER, "padding");
  check(desc.rounding, POOL_ROUNDING_CEIL, "rounding");
  check(desc.divisor, POOL_DIVISOR_REAL_ELEMENTS, "divisor");
  check(desc.nan_rule, POOL_NAN_SKIP_IN_SUMS_TOO, "nan_rule");
  check(desc.ties, POOL_TIES_AWAY_FROM_ZERO, "ties");
  check(desc.indices, POOL_INDICES_TENSOR_COLUMN_MAJOR, "indices");
  POOL_REQUIRE(desc.scales_to_whole_kernel == 0 || desc.scales_to_whole_kernel == 1,
               "scales_to_whole_kernel must be 0 or 1, not %" PRId64, desc.scales_to_whole_kernel);
  check_thread_count(desc.thread_count);
  return desc;
}

pool_execution_t read_execution(const pool_execution_t* given) {
  const pool_execution_t execution = read_struct(given, "execution");
  check_thread_count(execution.thread_count);
  return execution;
}

Tensor read_tensor(const pool_tensor_t* given, const char* name) {
  const pool_tensor_t tensor = read_struct(given, name);
  POOL_REQUIRE(tensor.rank >= 3 && tensor.rank <= 5, "%s must have rank 3, 4 or 5, not %u", name,
               tensor.rank);
  const Tensor result = {data_type_of(tensor.data_type, name), layout_of(tensor, name),
                         tensor.scale == 0 ? 1 : tensor.scale, tensor.zero_point,
                         tensor.data_type == POOL_BOOL};
  validate(result.layout, result.type, name);
  POOL_REQUIRE(!result.is_boolean || (result.scale == 1 && result.zero_point == 0),
               "%s holds booleans, so it takes no scale or zero point", name);
  return result;
}

void write_tensor_like(const pool_tensor_t* given, std::span<const int64_t> sizes,
                       pool_tensor_t* result) {
  const pool_tensor_t model = read_struct(given, "input");
  pool_tensor_t tensor = model;
  tensor.struct_size = sizeof tensor;
  std::ranges::copy(sizes, tensor.shape);
  if (model.layout == POOL_LAYOUT_CUSTOM) {
    const Layout dense = dense_layout_like(custom_layout(model, "input"), sizes);
    std::copy_n(dense.strides.begin(), tensor.rank, tensor.strides);
  }
  read_tensor(&tensor, "output");  // refuses sizes that overflow
  write_struct(tensor, result, "output");
}

}  // namespace pool::native
