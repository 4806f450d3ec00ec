// The definition of every result, one element at a time. An item is one element of the output,
// padding included.
#include "cpu/ops/reference.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/arithmetic.hpp"
#include "common/norm.hpp"
#include "common/taps.hpp"

namespace pool {
namespace {

// Post-ops and gradients are rounded to f32 after each step unless a tensor has f64.
double to_working_precision(const Problem& problem, double value) {
  const bool is_wide =
      problem.source.type == DataType::f64 || problem.destination.type == DataType::f64;
  return is_wide ? value : static_cast<float>(value);
}

// The index that names the source element at `input` in the window of `output`.
int64_t index_of(const Problem& problem, const Dims& input, const Dims& output) {
  const bool spans_tensor = problem.index_kind >= IndexKind::tensor;
  int64_t index = spans_tensor ? input[0] * problem.source.layout.sizes[1] + input[1] : 0;
  for (int step = 0; step < 3; ++step) {
    const int number = problem.index_kind == IndexKind::tensor_column_major ? 2 - step : step;
    const Axis& axis = problem.axes[number];
    const int64_t position = input[2 + number];
    if (problem.index_kind == IndexKind::tap) {
      const int64_t start = output[2 + number] * axis.stride - axis.pad_before;
      index = index * axis.kernel + (position - start) / axis.dilation;
    } else {
      index = index * axis.input + position;
    }
  }
  return index;
}

// A result is `value` in steps of `unit`. Keeping the source's scale apart lets it cancel exactly
// against the destination's.
struct Result {
  double value = 0;
  double unit = 1;
  int64_t index = 0;
  std::optional<Integer> exact = {};  // the same, if it is a whole number
};

bool keeps_integers(const Problem& problem) {
  return !traits(problem.destination.type).is_float && problem.post_ops.empty() &&
         problem.source.scale == problem.destination.scale;
}

template <class Value>
Result extremum(const Problem& problem, const Buffers& buffers, const Dims& output,
                const Windows& windows) {
  Dims argmax = {output[0], output[1], windows[0].first, windows[1].first, windows[2].first};
  const auto beats = [&](auto value, auto other) {
    return problem.reduction == Reduction::max ? value > other : value < other;
  };
  Value best = 0;
  bool found = false;
  for_each_tap<Value>(problem, buffers.input, output, windows, [&](const Dims& input, Value value) {
    const auto number = static_cast<double>(value);
    if ((found ? beats(value, best) : beats(number, problem.extremum_start)) ||
        (std::isnan(number) && problem.nan_rule == NanRule::propagate)) {
      best = value;
      argmax = input;
      found = true;
    }
  });
  const bool is_named = problem.has_indices() && (found || problem.index_kind != IndexKind::tap);
  const int64_t index = is_named ? index_of(problem, argmax, output) : 0;
  if (!found) return {problem.extremum_start, 1, index};
  best -= problem.source.zero_point;
  Result result = {static_cast<double>(best), problem.source.scale, index};
  if constexpr (std::is_same_v<Value, Integer>) result.exact = best;
  return result;
}

Result integer_sum(const Problem& problem, const Buffers& buffers, const Dims& output,
                   const Windows& windows) {
  Integer sum = 0;
  for_each_tap<Integer>(problem, buffers.input, output, windows, [&](const Dims&, Integer value) {
    sum += value - problem.source.zero_point;
  });
  const double divisor = divisor_of(problem, windows);
  return {static_cast<double>(sum) / divisor, problem.source.scale, 0,
          exact_quotient(sum, divisor, problem.ties)};
}

double weighted_sum(const Problem& problem, const Buffers& buffers, const Dims& output,
                    const Windows& windows, double weight) {
  CompensatedSum sum;
  double skipped = 0;
  for_each_tap(problem, buffers.input, output, windows, [&](const Dims&, double value) {
    if (problem.sum_skips_nan && std::isnan(value)) {
      ++skipped;
    } else {
      sum.add(value * weight);
    }
  });
  const bool counts = problem.reduction == Reduction::mean && problem.divisor != Divisor::fixed;
  return sum.total() / (divisor_of(problem, windows) - (counts ? skipped : 0));
}

// The result is rounded only when it is stored.
Result float_sum(const Problem& problem, const Buffers& buffers, const Dims& output,
                 const Windows& windows) {
  const double result = weighted_sum(problem, buffers, output, windows, 1);
  if (std::isfinite(result) || !problem.mends_overflow || problem.reduction != Reduction::mean)
    return {result};
  // No window has so many taps that these overflow.
  return {weighted_sum(problem, buffers, output, windows, 0x1p-64) * 0x1p64};
}

Result reduce(const Problem& problem, const Buffers& buffers, const Dims& output) {
  const Windows windows = windows_of(problem, output);
  if (is_empty(windows))
    return {problem.empty_value, 1, problem.index_kind == IndexKind::tap ? 0 : -1};
  if (problem.is_norm())
    return {norm_by_definition(problem, buffers.input, output), problem.source.scale};
  const bool is_float = traits(problem.source.type).is_float;
  if (problem.is_extremum())
    return (is_float ? extremum<double> : extremum<Integer>)(problem, buffers, output, windows);
  return (is_float ? float_sum : integer_sum)(problem, buffers, output, windows);
}

double load_broadcast(const Operand& operand, const void* data, Dims position) {
  for (int axis = 0; axis < 5; ++axis) {
    if (operand.layout.sizes[axis] == 1) position[axis] = 0;
  }
  return load_element(operand.type, data, operand.layout.offset_of(position));
}

double apply_post_ops(const Problem& problem, const Buffers& buffers, const Dims& output,
                      double value) {
  for (size_t step = 0; step < problem.post_ops.size(); ++step) {
    const PostOp& post_op = problem.post_ops[step];
    double operand = 0;
    double condition = 0;
    if (takes_operand(post_op.operation)) {
      operand = load_broadcast(post_op.operand, buffers.operands[step].operand, output);
    }
    if (post_op.operation == Operation::select) {
      condition = load_broadcast(post_op.condition, buffers.operands[step].condition, output);
    }
    value = evaluate(post_op, to_working_precision(problem, value),
                     to_working_precision(problem, operand), condition);
  }
  return to_working_precision(problem, value);
}

void forward(const Problem& problem, const Buffers& buffers, const Dims& output, int64_t offset) {
  Result result = reduce(problem, buffers, output);
  if (problem.has_indices()) {
    const Tensor& indices = problem.indices;
    store_index(indices.type, buffers.indices, indices.layout.offset_of(output), result.index);
  }
  if (!problem.post_ops.empty()) {
    result = {apply_post_ops(problem, buffers, output, result.value * result.unit)};
  }
  const Tensor& destination = problem.destination;
  if (result.exact && keeps_integers(problem))
    return store_integer(destination.type, buffers.output, offset,
                         *result.exact + destination.zero_point);
  double value = result.value * (result.unit / destination.scale);
  if (!traits(destination.type).is_float)
    value = round_to_integer(value, problem.ties) + destination.zero_point;
  store_element(destination.type, buffers.output, offset, value);
}

// Calls visit(output position) in ascending order for each window that has a tap on `position`.
template <class Visit>
void for_each_reader(const Axis& axis, int64_t position, const Visit& visit) {
  const Range outputs = axis.outputs_covering(position);
  for (int64_t output = outputs.begin; output < outputs.end;) {
    const int64_t miss = (position + axis.pad_before - output * axis.stride) % axis.dilation;
    if (miss == 0) visit(output);
    output += std::max<int64_t>(1, miss / axis.stride);
  }
}

double backward(const Problem& problem, const Buffers& buffers, const Dims& input) {
  const Tensor& gradients = problem.destination;
  const Tensor& indices = problem.indices;
  double sum = 0;
  const auto add_share = [&](const Dims& output) {
    double share = load_element(gradients.type, buffers.input, gradients.layout.offset_of(output));
    if (!problem.is_extremum()) {
      share =
          to_working_precision(problem, share / divisor_of(problem, windows_of(problem, output)));
    } else if (load_index(indices.type, buffers.indices, indices.layout.offset_of(output)) !=
               index_of(problem, input, output)) {
      return;
    }
    sum = to_working_precision(problem, sum + share);
  };
  if (gradients.layout.element_count() == 0) return 0;
  for_each_reader(problem.axes[0], input[2], [&](int64_t d) {
    for_each_reader(problem.axes[1], input[3], [&](int64_t h) {
      for_each_reader(problem.axes[2], input[4], [&](int64_t w) {
        add_share({input[0], input[1], d, h, w});
      });
    });
  });
  return sum;
}

void zero_if_padding(const Tensor& tensor, void* data, int64_t number) {
  Dims position = tensor.layout.padded_position(number);
  const int64_t offset = tensor.layout.offset_of_padded(position);
  if (!tensor.layout.strip_padding(position)) store_element(tensor.type, data, offset, 0);
}

// The indices may be padded unlike the output, so their elements are numbered apart.
int64_t index_items(const Problem& problem) {
  const bool is_written = problem.is_forward() && problem.has_indices();
  return is_written ? problem.indices.layout.padded_element_count() : 0;
}

void run(const Problem& problem, const Schedule& /*schedule*/, const Buffers& buffers,
         int64_t begin, int64_t end) {
  const Tensor& output = problem.output();
  for (int64_t item = begin; item < std::min(end, output.layout.padded_element_count()); ++item) {
    Dims position = output.layout.padded_position(item);
    const int64_t offset = output.layout.offset_of_padded(position);
    if (!output.layout.strip_padding(position)) {
      store_element(output.type, buffers.output, offset, 0);
    } else if (problem.is_forward()) {
      forward(problem, buffers, position, offset);
    } else {
      store_element(output.type, buffers.output, offset, backward(problem, buffers, position));
    }
  }
  for (int64_t item = begin; item < std::min(end, index_items(problem)); ++item) {
    zero_if_padding(problem.indices, buffers.indices, item);
  }
}

}  // namespace

void schedule_reference(const Problem& problem, Schedule& schedule) {
  constexpr int64_t cost_per_element = 256;
  schedule.run = run;
  schedule.items = std::max(problem.output().layout.padded_element_count(), index_items(problem));
  schedule.cost = saturating_multiply(schedule.items + problem.input().layout.element_count(),
                                      cost_per_element);
}

constinit const Implementation reference_implementation = {"libpool:scalar:reference", Isa::scalar,
                                                           nullptr};

}  // namespace pool
