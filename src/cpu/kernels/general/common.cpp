#include "cpu/kernels/general/common.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

bool suits_lanes(const Tensor& tensor) {
  return tensor.type != DataType::f64 && tensor.layout.element_count() != 0 &&
         dense_lanes(tensor.layout) != 0 && tensor.layout.block_size(1) <= INT32_MAX;
}

int64_t plane_size(const Problem& problem) {
  return problem.axes[0].input * problem.axes[1].input * problem.axes[2].input;
}

bool has_float_divisors(const Problem& problem) {
  double divisor = 1;
  for (int axis = 0; axis < 3; ++axis) {
    divisor *=
        static_cast<double>(problem.divisor_factor(axis, {0, 1, 0, problem.axes[axis].kernel}));
  }
  return divisor < 0x1p100;
}

}  // namespace

bool suits_pipeline(const Problem& problem) {
  if (!suits_lanes(problem.source) || !suits_lanes(problem.destination)) return false;
  if (!has_float_divisors(problem)) return false;
  if (!problem.has_indices()) return true;
  return suits_lanes(problem.indices) &&
         (problem.index_kind == IndexKind::tap || plane_size(problem) <= INT32_MAX);
}

int64_t max_real_taps(const Problem& problem) {
  int64_t taps = 1;
  for (const Axis& axis : problem.axes) {
    const int64_t count = axis.adaptive
                              ? axis.input / std::max<int64_t>(axis.output, 1) + 2
                              : std::min(axis.kernel, divide_up(axis.input, axis.dilation));
    taps = saturating_multiply(taps, std::min(count, axis.input));
  }
  return taps;
}

int64_t estimate_cost(const Problem& problem) {
  // A tap counts as two bytes moved, and the passes over a tile as eight taps.
  const int64_t taps =
      saturating_multiply(problem.destination.layout.element_count(), max_real_taps(problem) + 8);
  return saturating_multiply(std::max(taps, 2 * problem.source.layout.element_count()), 2);
}

int64_t index_weight(const Problem& problem, int axis) {
  if (!problem.has_indices()) return 0;
  int64_t weight = 1;
  for (int other = 0; other < 3; ++other) {
    const Axis& geometry = problem.axes[other];
    if (problem.index_kind == IndexKind::tensor_column_major ? other < axis : other > axis) {
      weight *= problem.index_kind == IndexKind::tap ? geometry.kernel : geometry.input;
    }
  }
  return weight;
}

int64_t index_per_channel(const Problem& problem) {
  return problem.index_kind >= IndexKind::tensor ? plane_size(problem) : 0;
}

Cut cut(int64_t total, int64_t limit, int64_t unit) {
  limit = std::max<int64_t>(limit, 1);
  const int64_t even = divide_up(total, divide_up(total, limit));
  const int64_t size = std::min({round_up(even, unit), limit, total});
  return {total, size, divide_up(total, size)};
}

POOL_END_GENERAL_CODE
