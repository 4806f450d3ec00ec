#include "common/problem.hpp"

#include <algorithm>
#include <cinttypes>
#include <cmath>

#include "common/arithmetic.hpp"
#include "common/overlap.hpp"

namespace pool {
namespace {

constexpr std::array axis_names = {"depth", "height", "width"};

bool is_scaled(const Tensor& tensor) { return tensor.scale != 1 || tensor.zero_point != 0; }

void validate_values(DataType type, const Layout& layout, const char* name) {
  validate(layout, type, name);
  POOL_REQUIRE(layout.rank == 5, "%s does not have the rank of the problem", name);
}

void validate_tensor(const Tensor& tensor, const char* name) {
  validate_values(tensor.type, tensor.layout, name);
  POOL_REQUIRE(std::isfinite(tensor.scale) && tensor.scale > 0,
               "the scale of %s must be positive and finite", name);
  POOL_REQUIRE(!traits(tensor.type).is_float || !is_scaled(tensor),
               "%s holds floats, so it takes no scale or zero point", name);
}

void validate_geometry(const Problem& problem) {
  const Dims& source = problem.source.layout.sizes;
  const Dims& destination = problem.destination.layout.sizes;
  POOL_REQUIRE(source[0] == destination[0] && source[1] == destination[1],
               "the input and the output differ in batch or channels");
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& geometry = problem.axes[axis];
    validate(geometry, axis_names[axis]);
    POOL_REQUIRE(geometry.input == source[2 + axis] && geometry.output == destination[2 + axis],
                 "the tensors do not have the %s of the problem", axis_names[axis]);
  }
}

void validate_indices(const Problem& problem) {
  const Tensor& indices = problem.indices;
  POOL_REQUIRE(problem.is_extremum(), "only max and min have indices");
  validate(indices.layout, indices.type, "the indices");
  POOL_REQUIRE(indices.layout.rank == 5 && indices.layout.sizes == problem.destination.layout.sizes,
               "the indices must have the destination's shape");
  POOL_REQUIRE(!problem.is_forward() || !may_overlap_itself(indices.layout),
               "the strides of the indices make their elements overlap");
  if (problem.index_kind != IndexKind::tap) {
    POOL_REQUIRE(indices.type == DataType::s64, "the indices must have type s64");
    return;
  }
  POOL_REQUIRE(indices.type == DataType::u8 || indices.type == DataType::s32,
               "a workspace must have type u8 or s32");
  int64_t taps = 1;
  for (const Axis& axis : problem.axes) {
    POOL_REQUIRE(!axis.adaptive, "adaptive windows have no tap numbers");
    taps = saturating_multiply(taps, axis.kernel);
  }
  POOL_SUPPORT(static_cast<double>(taps - 1) <= traits(indices.type).highest,
               "the kernel has more taps than a workspace of type %s can number",
               traits(indices.type).name);
}

void validate_operand(const Operand& operand, const Layout& destination, const char* name) {
  validate_values(operand.type, operand.layout, name);
  for (int axis = 0; axis < 5; ++axis) {
    const int64_t size = operand.layout.sizes[axis];
    POOL_REQUIRE(size == 1 || size == destination.sizes[axis],
                 "%s has a size of %" PRId64 " where the destination has %" PRId64, name, size,
                 destination.sizes[axis]);
  }
}

void validate_post_ops(const Problem& problem) {
  POOL_SUPPORT(problem.post_ops.size() <= max_post_ops, "more than %d post-ops", max_post_ops);
  const Layout& destination = problem.destination.layout;
  for (const PostOp& post_op : problem.post_ops) {
    if (takes_operand(post_op.operation)) {
      validate_operand(post_op.operand, destination, "a post-op's operand");
    }
    if (post_op.operation == Operation::select) {
      validate_operand(post_op.condition, destination, "a post-op's condition");
    }
  }
}

void validate_backward(const Problem& problem) {
  POOL_SUPPORT(!problem.sum_skips_nan, "a sum or mean that skips NaN has no gradient");
  POOL_SUPPORT(traits(problem.source.type).is_float && traits(problem.destination.type).is_float,
               "gradients must have a floating-point type");
  POOL_SUPPORT(problem.post_ops.empty(), "the backward pass takes no post-ops");
  POOL_REQUIRE(!problem.is_extremum() || problem.has_indices(),
               "the gradient of max or min needs the forward pass's indices");
}

}  // namespace

bool Problem::is_quantized() const { return is_scaled(source) || is_scaled(destination); }

void validate(const Problem& problem) {
  validate_tensor(problem.input(), "the input");
  validate_tensor(problem.output(), "the output");
  validate_geometry(problem);
  POOL_REQUIRE(!may_overlap_itself(problem.output().layout),
               "the strides of the output make its elements overlap");
  POOL_REQUIRE(problem.divisor != Divisor::fixed ||
                   (problem.fixed_divisor != 0 && problem.fixed_divisor >= -max_extent),
               "the divisor must not be zero or below -(2^62 - 1)");
  POOL_REQUIRE(
      problem.reduction != Reduction::lp || problem.power > 0 || problem.power == -INFINITY,
      "the power of an Lp norm must be positive, or minus infinity");
  POOL_SUPPORT(!problem.sum_skips_nan || !problem.is_norm(),
               "Lp and root mean square cannot skip NaN");
  if (problem.has_indices()) validate_indices(problem);
  if (problem.is_forward()) {
    validate_post_ops(problem);
  } else {
    validate_backward(problem);
  }
}

}  // namespace pool
