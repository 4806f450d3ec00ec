// The definition of every result, one element at a time. An item is one element of the output,
// padding included.
#include <algorithm>
#include <cmath>

#include "common/arithmetic.hpp"
#include "cpu/kernel.hpp"

namespace pool {
namespace {

using Windows = std::array<Window, 3>;

Windows windows_of(const Problem& problem, const Dims& output) {
  return {problem.axes[0].window(output[2]), problem.axes[1].window(output[3]),
          problem.axes[2].window(output[4])};
}

bool is_empty(const Windows& windows) {
  return std::ranges::any_of(windows, [](const Window& window) { return window.count == 0; });
}

double divisor_of(const Problem& problem, const Windows& windows) {
  double divisor = 1;
  for (int axis = 0; axis < 3; ++axis) {
    divisor *= static_cast<double>(problem.divisor_factor(axis, windows[axis]));
  }
  return divisor;
}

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

// Calls visit(position, stored value) for the real elements of a window, in row-major order.
template <class Visit>
void for_each_tap(const Problem& problem, const Buffers& buffers, const Dims& output,
                  const Windows& windows, const Visit& visit) {
  const Tensor& source = problem.source;
  Dims input = output;
  for (int64_t d = 0; d < windows[0].count; ++d) {
    input[2] = windows[0].first + d * problem.axes[0].dilation;
    for (int64_t h = 0; h < windows[1].count; ++h) {
      input[3] = windows[1].first + h * problem.axes[1].dilation;
      for (int64_t w = 0; w < windows[2].count; ++w) {
        input[4] = windows[2].first + w * problem.axes[2].dilation;
        visit(input, load_element(source.type, buffers.input, source.layout.offset_of(input)));
      }
    }
  }
}

// A result is `value` in steps of `unit`. Keeping the source's scale apart lets it cancel exactly
// against the destination's.
struct Result {
  double value = 0;
  double unit = 1;
  int64_t index = 0;
};

Result extremum(const Problem& problem, const Buffers& buffers, const Dims& output,
                const Windows& windows) {
  Dims winner = {output[0], output[1], windows[0].first, windows[1].first, windows[2].first};
  double best = problem.extremum_start;
  bool found = false;
  for_each_tap(problem, buffers, output, windows, [&](const Dims& input, double value) {
    const bool beats = problem.reduction == Reduction::max ? value > best : value < best;
    if (beats || (std::isnan(value) && problem.nan_rule == NanRule::propagate)) {
      best = value;
      winner = input;
      found = true;
    }
  });
  const bool is_named = problem.has_indices() && (found || problem.index_kind != IndexKind::tap);
  const int64_t index = is_named ? index_of(problem, winner, output) : 0;
  if (!found) return {best, 1, index};
  return {best - problem.source.zero_point, problem.source.scale, index};
}

// The quotient, rounded as the problem says.
double exact_quotient(__int128_t sum, double divisor, Ties ties) {
  const auto denominator = static_cast<__int128_t>(std::min(std::abs(divisor), 0x1p120));
  const __int128_t magnitude = sum < 0 ? -sum : sum;
  __int128_t quotient = magnitude / denominator;
  const __int128_t excess = 2 * (magnitude % denominator) - denominator;
  if (excess > 0 || (excess == 0 && (ties == Ties::away_from_zero || quotient % 2 != 0)))
    ++quotient;
  return static_cast<double>((sum < 0) != (divisor < 0) ? -quotient : quotient);
}

Result integer_sum(const Problem& problem, const Buffers& buffers, const Dims& output,
                   const Windows& windows) {
  __int128_t sum = 0;
  for_each_tap(problem, buffers, output, windows, [&](const Dims&, double value) {
    sum += static_cast<int64_t>(value) - problem.source.zero_point;
  });
  const double divisor = divisor_of(problem, windows);
  const bool is_stored_as_is = !traits(problem.destination.type).is_float &&
                               problem.post_ops.empty() &&
                               problem.source.scale == problem.destination.scale;
  return {is_stored_as_is ? exact_quotient(sum, divisor, problem.ties)
                          : static_cast<double>(sum) / divisor,
          problem.source.scale};
}

// Keeps what each addition rounds away, so that the error does not grow with the count of terms.
class CompensatedSum {
 public:
  void add(double term) {
    const double next = sum_ + term;
    lost_ += std::abs(sum_) >= std::abs(term) ? (sum_ - next) + term : (term - next) + sum_;
    sum_ = next;
  }
  double total() const { return std::isfinite(sum_) ? sum_ + lost_ : sum_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

// The result is rounded only when it is stored.
Result float_sum(const Problem& problem, const Buffers& buffers, const Dims& output,
                 const Windows& windows) {
  const Reduction reduction = problem.reduction;
  CompensatedSum sum;
  for_each_tap(problem, buffers, output, windows, [&](const Dims&, double stored) {
    double term = stored - problem.source.zero_point;
    if (reduction == Reduction::root_mean_square) term *= term;
    if (reduction == Reduction::lp) term = std::pow(std::abs(term), problem.power);
    sum.add(term);
  });
  double value = sum.total() / divisor_of(problem, windows);
  if (reduction == Reduction::root_mean_square) value = std::sqrt(value);
  for (int axis = 0; axis < 3; ++axis) value *= problem.shortfall_factor(axis, windows[axis]);
  if (reduction == Reduction::lp) value = std::pow(value, 1 / problem.power);
  return {value, problem.source.scale};
}

Result reduce(const Problem& problem, const Buffers& buffers, const Dims& output) {
  const Windows windows = windows_of(problem, output);
  if (is_empty(windows))
    return {problem.empty_value, 1, problem.index_kind == IndexKind::tap ? 0 : -1};
  if (problem.is_extremum()) return extremum(problem, buffers, output, windows);
  const bool is_linear =
      problem.reduction == Reduction::sum || problem.reduction == Reduction::mean;
  if (is_linear && !traits(problem.source.type).is_float) {
    return integer_sum(problem, buffers, output, windows);
  }
  return float_sum(problem, buffers, output, windows);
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

double forward(const Problem& problem, const Buffers& buffers, const Dims& output) {
  Result result = reduce(problem, buffers, output);
  if (problem.has_indices()) {
    const Tensor& indices = problem.indices;
    store_index(indices.type, buffers.indices, indices.layout.offset_of(output), result.index);
  }
  if (!problem.post_ops.empty()) {
    result = {apply_post_ops(problem, buffers, output, result.value * result.unit)};
  }
  const Tensor& destination = problem.destination;
  const double value = result.value * (result.unit / destination.scale);
  if (traits(destination.type).is_float) return value;
  return round_to_integer(value, problem.ties) + destination.zero_point;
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
    double value = 0;
    if (output.layout.strip_padding(position)) {
      value = (problem.is_forward() ? forward : backward)(problem, buffers, position);
    }
    store_element(output.type, buffers.output, offset, value);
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

constinit const Kernel reference_kernel = {"libpool:scalar:reference", Isa::scalar, nullptr};

}  // namespace pool
