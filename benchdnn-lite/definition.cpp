#include "definition.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <sstream>

#include "element.hpp"
#include "windows.hpp"

namespace bench {
namespace {

using Position = Sizes;

// The right answer, and how far rounding may take a result from it. NaN bounds allow anything.
struct Expected {
  double value;
  double low = value;
  double high = value;
};

// Of several elements, the first of the largest.
struct Maximum {
  double value = -std::numeric_limits<double>::infinity();
  int64_t element = 0;  // in its plane

  static Maximum of(double value, int64_t element) { return {value, element}; }
  Maximum operator+(const Maximum& other) const {
    return other.value > value || (other.value == value && other.element < element) ? other : *this;
  }
};

struct Sum {
  double total = 0;
  double magnitude = 0;  // the sum of the terms' magnitudes

  static Sum of(double term, int64_t /*element*/ = 0) { return {term, std::abs(term)}; }
  Sum operator+(const Sum& other) const {
    return {total + other.total, magnitude + other.magnitude};
  }
};

int64_t plane_size(const Shape& shape, int64_t Axis::*size) {
  return shape.axes[0].*size * shape.axes[1].*size * shape.axes[2].*size;
}

// Calls visit(position, index in the plane) for each output of one plane, in plain order.
template <class Visit>
void for_each_output(const Shape& shape, int64_t plane, Visit visit) {
  int64_t index = 0;
  for (int64_t z = 0; z < shape.axes[0].output; ++z) {
    for (int64_t y = 0; y < shape.axes[1].output; ++y) {
      for (int64_t x = 0; x < shape.axes[2].output; ++x) {
        visit(Position{plane / shape.channels, plane % shape.channels, z, y, x}, index++);
      }
    }
  }
}

// The sum of the cells in each window of one plane.
template <class Cell>
std::vector<Cell> fold_plane(const Shape& shape, Windows<Cell>& windows,
                             const std::vector<double>& source, int64_t plane) {
  const int64_t size = plane_size(shape, &Axis::input);
  std::vector<Cell> cells(size);
  for (int64_t element = 0; element < size; ++element) {
    cells[element] = Cell::of(source[plane * size + element], element);
  }
  windows.gather(cells);
  return cells;
}

// Which tap of the output's window the element is, counting those in the padding.
double index_in_window(const Shape& shape, const Position& output, int64_t element) {
  int64_t index = 0;
  int64_t weight = 1;
  for (int number = 2; number >= 0; --number) {
    const Axis& axis = shape.axes[number];
    const int64_t start = output[2 + number] * axis.stride - axis.padding;
    index += (element % axis.input - start) / (axis.dilation + 1) * weight;
    weight *= axis.kernel;
    element /= axis.input;
  }
  return static_cast<double>(index);
}

double window_volume(const Shape& shape) {
  return static_cast<double>(plane_size(shape, &Axis::kernel));
}

double divisor(const Problem& problem, const Position& output) {
  if (problem.algorithm == Algorithm::average_with_padding) return window_volume(problem.shape);
  int64_t count = 1;
  for (int axis = 0; axis < 3; ++axis)
    count *= Taps(problem.shape.axes[axis], output[2 + axis]).count;
  return static_cast<double>(count);
}

// A sum of terms whose magnitudes add up to `magnitude`. The test data makes most additions exact,
// so the bound need not grow with large windows, where it would hide a missing tap.
Expected rounded_sum(const Problem& problem, double sum, double magnitude) {
  const bool wide = problem.types.source == Type::f64 && problem.types.destination == Type::f64;
  const double roundings = std::min(window_volume(problem.shape), 32.0) + 2;
  const double error = roundings * (wide ? DBL_EPSILON : FLT_EPSILON) * magnitude;
  return {sum, sum - error, sum + error};
}

Expected average(const Problem& problem, const Position& output, const Sum& sum) {
  const double count = divisor(problem, output);
  return rounded_sum(problem, sum.total / count, sum.magnitude / count);
}

Expected apply(const PostOp& post_op, const Expected& input, double a) {
  const auto at = [&](double x) { return post_op.operation->apply(x, a, post_op.beta); };
  const double value = at(input.value);
  const double from_low = at(input.low);
  const double from_high = at(input.high);
  if (std::isnan(input.low + value + from_low + from_high)) return {value, NAN, NAN};
  const double tolerance = post_op.operation->is_binary() ? FLT_EPSILON * std::abs(value)
                                                          : 1e-5 * std::max(std::abs(value), 1.0);
  const double error = std::isfinite(value) ? tolerance : 0;
  return {value, std::min({value, from_low, from_high}) - error,
          std::max({value, from_low, from_high}) + error};
}

// Dimensions of size one are broadcast.
int64_t element_at(const TensorInfo& info, const Position& position) {
  int64_t element = 0;
  for (size_t index = 0; index < position.size(); ++index) {
    element = element * info.sizes[index] + (info.sizes[index] == 1 ? 0 : position[index]);
  }
  return element;
}

// Takes the expected elements of one tensor in plain order, and remembers the first difference.
class Comparison {
 public:
  Comparison(const char* name, const Tensor& tensor)
      : name_(name), type_(tensor.info().type), actual_(tensor.values()) {
    if (!tensor.padding_is_zero()) difference_ = name_ + " has padding that is not zero";
  }

  void next(const Expected& expected) {
    const double actual = actual_[element_++];
    if (actual == expected.value || std::isnan(expected.low) || !difference_.empty()) return;
    if (actual >= round_to(type_, expected.low) && actual <= round_to(type_, expected.high)) return;
    if (is_f8_overflow(expected, actual)) return;
    std::ostringstream text;
    text.precision(9);
    text << name_ << " element " << element_ - 1 << " (in plain order) is " << actual << ", not "
         << round_to(type_, expected.value);
    difference_ = text.str();
  }

  const std::string& difference() const { return difference_; }

 private:
  // Conversions to f8 differ: some saturate, and some give infinity or, lacking that, NaN.
  bool is_f8_overflow(const Expected& expected, double actual) const {
    if (type_ != Type::f8_e5m2 && type_ != Type::f8_e4m3) return false;
    const double bound = round_to(type_, expected.value < 0 ? expected.low : expected.high);
    return std::isinf(bound) && (actual == std::copysign(lowest(type_), bound) ||
                                 (type_ == Type::f8_e4m3 && std::isnan(actual)));
  }

  std::string name_;
  Type type_;
  std::vector<double> actual_;
  size_t element_ = 0;
  std::string difference_;
};

}  // namespace

std::string check_forward(const Problem& problem, const Tensors& tensors) {
  const std::vector<double> source = tensors.source.values();
  std::vector<std::vector<double>> operands;
  operands.reserve(tensors.operands.size());
  for (const auto& operand : tensors.operands) {
    operands.push_back(operand ? operand->values() : std::vector<double>());
  }
  Comparison destination("dst", tensors.destination);
  std::optional<Comparison> workspace;
  if (tensors.workspace) workspace.emplace("workspace", *tensors.workspace);
  const double floor = lowest(problem.types.destination);

  const auto finish = [&](const Position& position, Expected expected) {
    for (size_t index = 0; index < operands.size(); ++index) {
      const PostOp& post_op = problem.post_ops.chain[index];
      const auto& operand = tensors.operands[index];
      const double a =
          operand ? operands[index][element_at(operand->info(), position)] : post_op.alpha;
      expected = apply(post_op, expected, a);
    }
    destination.next(expected);
  };
  const Shape& shape = problem.shape;
  const int64_t planes = shape.batch * shape.channels;
  if (problem.algorithm == Algorithm::max) {
    Windows<Maximum> windows(shape);
    for (int64_t plane = 0; plane < planes; ++plane) {
      const std::vector<Maximum> maxima = fold_plane(shape, windows, source, plane);
      for_each_output(shape, plane, [&](const Position& position, int64_t output) {
        const auto [value, element] = maxima[output];
        if (workspace)
          workspace->next({value > floor ? index_in_window(shape, position, element) : 0});
        finish(position, {std::max(value, floor)});
      });
    }
  } else {
    Windows<Sum> windows(shape);
    for (int64_t plane = 0; plane < planes; ++plane) {
      const std::vector<Sum> sums = fold_plane(shape, windows, source, plane);
      for_each_output(shape, plane, [&](const Position& position, int64_t output) {
        finish(position, average(problem, position, sums[output]));
      });
    }
  }
  return (workspace && destination.difference().empty() ? *workspace : destination).difference();
}

std::string check_backward(const Problem& problem, const std::vector<double>& forward_source,
                           const Tensors& tensors) {
  const std::vector<double> gradients = tensors.destination.values();
  const Shape& shape = problem.shape;
  const int64_t outputs = plane_size(shape, &Axis::output);
  Comparison comparison("diff_src", tensors.source);
  const int64_t planes = shape.batch * shape.channels;
  const auto finish = [&](const std::vector<Sum>& sums) {
    for (const Sum& sum : sums) comparison.next(rounded_sum(problem, sum.total, sum.magnitude));
  };
  if (problem.algorithm == Algorithm::max) {
    Windows<Maximum> windows(shape);
    for (int64_t plane = 0; plane < planes; ++plane) {
      const std::vector<Maximum> maxima = fold_plane(shape, windows, forward_source, plane);
      std::vector<Sum> sums(plane_size(shape, &Axis::input));
      for (int64_t output = 0; output < outputs; ++output) {
        const auto [value, element] = maxima[output];
        if (value > -DBL_MAX)
          sums[element] = sums[element] + Sum::of(gradients[plane * outputs + output]);
      }
      finish(sums);
    }
  } else {
    Windows<Sum> windows(shape);
    for (int64_t plane = 0; plane < planes; ++plane) {
      std::vector<Sum> sums(outputs);
      for_each_output(shape, plane, [&](const Position& position, int64_t output) {
        sums[output] = Sum::of(gradients[plane * outputs + output] / divisor(problem, position));
      });
      windows.scatter(sums);
      finish(sums);
    }
  }
  return comparison.difference();
}

}  // namespace bench
