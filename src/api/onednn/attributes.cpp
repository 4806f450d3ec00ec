#include "api/onednn/attributes.hpp"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <utility>

#include "common/error.hpp"

namespace pool::onednn {
namespace {

using Kind = PostOpEntry::Kind;

constexpr int64_t max_scale_count = int64_t{1} << 28;

// The generations number their algorithms differently but name them alike.
constexpr std::pair<std::string_view, Operation> operations[] = {
    {"eltwise_relu", Operation::relu},
    {"eltwise_tanh", Operation::tanh},
    {"eltwise_elu", Operation::elu},
    {"eltwise_square", Operation::square},
    {"eltwise_abs", Operation::abs},
    {"eltwise_sqrt", Operation::sqrt},
    {"eltwise_linear", Operation::linear},
    {"eltwise_bounded_relu", Operation::clip},
    {"eltwise_soft_relu", Operation::soft_relu},
    {"eltwise_soft_relu_v2", Operation::soft_relu},
    {"eltwise_logsigmoid", Operation::soft_relu},
    {"eltwise_logistic", Operation::logistic},
    {"eltwise_exp", Operation::exp},
    {"eltwise_gelu", Operation::gelu_tanh},
    {"eltwise_gelu_tanh", Operation::gelu_tanh},
    {"eltwise_gelu_erf", Operation::gelu_erf},
    {"eltwise_swish", Operation::swish},
    {"eltwise_log", Operation::log},
    {"eltwise_clip", Operation::clip},
    {"eltwise_clip_v2", Operation::clip},
    {"eltwise_pow", Operation::pow},
    {"eltwise_round", Operation::round},
    {"eltwise_mish", Operation::mish},
    {"eltwise_hardsigmoid", Operation::hard_sigmoid},
    {"eltwise_hardswish", Operation::hard_swish},
    {"binary_add", Operation::add},
    {"binary_sub", Operation::subtract},
    {"binary_mul", Operation::multiply},
    {"binary_div", Operation::divide},
    {"binary_max", Operation::max},
    {"binary_min", Operation::min},
    {"binary_ge", Operation::greater_equal},
    {"binary_gt", Operation::greater},
    {"binary_le", Operation::less_equal},
    {"binary_lt", Operation::less},
    {"binary_eq", Operation::equal},
    {"binary_ne", Operation::not_equal},
    {"binary_select", Operation::select},
};

// Going forward, an algorithm with this ending equals the one without.
constexpr std::string_view invertible_ending = "_use_dst_for_bwd";

Operation operation_of(const Generation& generation, const PostOpEntry& entry) {
  std::string_view name = generation.algorithms[entry.algorithm];
  if (name.ends_with(invertible_ending)) name.remove_suffix(invertible_ending.size());
  const auto* found =
      std::ranges::find(operations, name, [](const auto& row) { return row.first; });
  const bool is_binary = entry.kind == Kind::binary;
  POOL_REQUIRE(found != std::end(operations) && takes_operand(found->second) == is_binary,
               "%d is not %s algorithm", entry.algorithm, is_binary ? "a binary" : "an eltwise");
  return found->second;
}

void validate_eltwise(const Generation& generation, const PostOpEntry& entry) {
  const PostOp post_op = to_post_op(generation, entry);
  const char* const name = generation.algorithms[entry.algorithm];
  const bool has_slope =
      post_op.operation == Operation::relu || post_op.operation == Operation::elu;
  POOL_REQUIRE(post_op.operation != Operation::clip || post_op.beta >= post_op.alpha ||
                   !generation.checks_clip_bounds,
               "the bounds of %s are out of order", name);
  POOL_REQUIRE(
      !has_slope || !std::string_view(name).ends_with(invertible_ending) || entry.alpha >= 0,
      "alpha of %s must not be negative", name);
}

void validate_operand(const Generation& generation, const MemoryDesc& operand, const char* name) {
  validate(generation, operand, name);
  POOL_REQUIRE(!has_runtime_sizes(operand), "%s has run-time sizes or strides", name);
}

template <class Value>
void replace(std::vector<Quantization<Value>>& entries, Quantization<Value> entry, Value neutral) {
  entries.reserve(entries.size() + 1);  // so that a failure leaves the old entry
  std::erase_if(entries, [&](const auto& old) { return old.argument == entry.argument; });
  const bool is_neutral = entry.mask == 0 && entry.values.size() == 1 && entry.values[0] == neutral;
  if (is_neutral) return;
  const auto place =
      std::ranges::upper_bound(entries, entry.argument, {}, &Quantization<Value>::argument);
  entries.insert(place, std::move(entry));
}

}  // namespace

void PostOps::append(const Generation& generation, const PostOpEntry& entry) {
  if (entry.kind == Kind::eltwise) validate_eltwise(generation, entry);
  if (entry.kind == Kind::binary) {
    validate_operand(generation, entry.operand, "src1_desc");
    if (operation_of(generation, entry) == Operation::select) {
      validate_operand(generation, entry.condition, "src2_desc");
      POOL_REQUIRE(entry.condition.rank != 0, "binary_select needs src2_desc");
    }
  }
  if (entries.size() == max_post_ops)
    fail(Status::out_of_memory, "a chain holds at most %d post-ops", max_post_ops);
  entries.push_back(entry);
}

const PostOpEntry& PostOps::at(int index, Kind kind) const {
  POOL_REQUIRE(index >= 0 && index < std::ssize(entries) && entries[index].kind == kind,
               "index %d holds no post-op of that kind", index);
  return entries[index];
}

PostOp to_post_op(const Generation& generation, const PostOpEntry& entry) {
  PostOp post_op;
  post_op.operation = operation_of(generation, entry);
  post_op.alpha = entry.alpha;
  post_op.beta = entry.beta;
  post_op.scale = entry.scale;
  if (!generation.has_fixed_eltwise_constants) return post_op;

  const std::string_view name = generation.algorithms[entry.algorithm];
  if (name == "eltwise_soft_relu") post_op.alpha = 1;
  if (name == "eltwise_logsigmoid") post_op.alpha = -1;
  if (name == "eltwise_bounded_relu") post_op.beta = std::exchange(post_op.alpha, 0);
  if (name == "eltwise_hardswish") {
    post_op.alpha = 1.0F / 6;
    post_op.beta = 0.5F;
  }
  return post_op;
}

void require_ordinary(const Attributes& attributes) {
  POOL_SUPPORT(!attributes.modes.fpmath_applies_to_integers,
               "the fpmath mode cannot apply to integers");
  POOL_SUPPORT(attributes.modes.accumulation <= Modes::last_lenient_accumulation,
               "the accumulation mode must be strict, relaxed or any");
  POOL_SUPPORT(attributes.stochastically_rounded.empty(), "stochastic rounding is not offered");
  POOL_SUPPORT(attributes.dropout.empty(), "dropout is not offered");
}

void set_scales(Attributes& attributes, Scales scales) {
  replace(attributes.scales, std::move(scales), 1.0F);
}

void set_zero_points(Attributes& attributes, ZeroPoints zero_points) {
  replace(attributes.zero_points, std::move(zero_points), 0);
}

Scales constant_scales(int argument, int64_t count, int mask, const float* values) {
  POOL_REQUIRE(values != nullptr, "scales is null");
  POOL_REQUIRE(mask >= 0, "mask is negative");
  POOL_REQUIRE(count > 0 && count <= max_scale_count, "count is %" PRId64 ", outside 1 to 2^28",
               count);
  const bool is_deferred = std::bit_cast<uint32_t>(values[0]) == runtime_scale_bits;
  POOL_REQUIRE(!is_deferred || count == 1, "count must be 1 for run-time scales");
  return {.argument = argument,
          .mask = mask,
          .type = data_type::f32,
          .is_deferred = is_deferred,
          .values = {values, values + count}};
}

}  // namespace pool::onednn
