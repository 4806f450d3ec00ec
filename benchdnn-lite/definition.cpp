#include "definition.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <sstream>

#include "element.hpp"

namespace bench {
namespace {

using Position = std::array<int64_t, 5>;

// The right answer, and how far rounding may take a result from it. NaN bounds allow anything.
struct Expected {
  double value;
  double low = value;
  double high = value;
};

struct Tap {
  int64_t element;  // in the source
  int64_t index;    // in the window
};

// Calls visit(position, taps) for each output in plain order, with the taps that hit the input.
template <class Visit>
void for_each_window(const Shape& shape, Visit visit) {
  const auto hits = [](const Axis& axis, int64_t output) {
    std::vector<Tap> taps;
    for (int64_t index = 0; index < axis.kernel; ++index) {
      const int64_t at = output * axis.stride - axis.padding + index * (axis.dilation + 1);
      if (at >= 0 && at < axis.input) taps.push_back({at, index});
    }
    return taps;
  };
  std::array<std::vector<std::vector<Tap>>, 3> along;
  for (int axis = 0; axis < 3; ++axis) {
    for (int64_t output = 0; output < shape.axes[axis].output; ++output) {
      along[axis].push_back(hits(shape.axes[axis], output));
    }
  }
  const Axis& depth = shape.axes[0];
  const Axis& height = shape.axes[1];
  const Axis& width = shape.axes[2];
  std::vector<Tap> taps;
  const auto visit_window = [&](int64_t plane, int64_t z, int64_t y, int64_t x) {
    taps.clear();
    for (const Tap& d : along[0][z]) {
      for (const Tap& h : along[1][y]) {
        const int64_t row = (plane * depth.input + d.element) * height.input + h.element;
        for (const Tap& w : along[2][x]) {
          taps.push_back({row * width.input + w.element,
                          (d.index * height.kernel + h.index) * width.kernel + w.index});
        }
      }
    }
    visit(Position{plane / shape.channels, plane % shape.channels, z, y, x}, taps);
  };
  for (int64_t plane = 0; plane < shape.batch * shape.channels; ++plane) {
    for (int64_t z = 0; z < depth.output; ++z) {
      for (int64_t y = 0; y < height.output; ++y) {
        for (int64_t x = 0; x < width.output; ++x) visit_window(plane, z, y, x);
      }
    }
  }
}

// The first of the largest, or null if none exceeds the floor.
const Tap* find_maximum(const std::vector<Tap>& taps, const std::vector<double>& source,
                        double floor) {
  const Tap* winner = nullptr;
  for (const Tap& tap : taps) {
    if (source[tap.element] <= floor) continue;
    floor = source[tap.element];
    winner = &tap;
  }
  return winner;
}

double window_volume(const Shape& shape) {
  return static_cast<double>(shape.axes[0].kernel * shape.axes[1].kernel * shape.axes[2].kernel);
}

double divisor(const Problem& problem, const std::vector<Tap>& taps) {
  const bool counts_padding = problem.algorithm == Algorithm::average_with_padding;
  return counts_padding ? window_volume(problem.shape) : static_cast<double>(taps.size());
}

// A sum of terms whose magnitudes add up to `magnitude`. The test data makes most additions exact,
// so the bound need not grow with large windows, where it would hide a missing tap.
Expected rounded_sum(const Problem& problem, double sum, double magnitude) {
  const bool wide = problem.types.source == Type::f64 && problem.types.destination == Type::f64;
  const double roundings = std::min(window_volume(problem.shape), 32.0) + 2;
  const double error = roundings * (wide ? DBL_EPSILON : FLT_EPSILON) * magnitude;
  return {sum, sum - error, sum + error};
}

Expected average(const Problem& problem, const std::vector<Tap>& taps,
                 const std::vector<double>& source) {
  double sum = 0;
  double magnitude = 0;
  for (const Tap& tap : taps) {
    sum += source[tap.element];
    magnitude += std::abs(source[tap.element]);
  }
  return rounded_sum(problem, sum / divisor(problem, taps), magnitude / divisor(problem, taps));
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
    if (!tensor.padding_is_zero()) difference_ = name_ + " has padded channels that are not zero";
  }

  void next(const Expected& expected) {
    const double actual = actual_[element_++];
    if (actual == expected.value || std::isnan(expected.low) || !difference_.empty()) return;
    if (actual >= round_to(type_, expected.low) && actual <= round_to(type_, expected.high)) return;
    std::ostringstream text;
    text.precision(9);
    text << name_ << " element " << element_ - 1 << " (in plain order) is " << actual << ", not "
         << round_to(type_, expected.value);
    difference_ = text.str();
  }

  const std::string& difference() const { return difference_; }

 private:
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
  for (const auto& operand : tensors.operands) {
    operands.push_back(operand ? operand->values() : std::vector<double>());
  }
  Comparison destination("dst", tensors.destination);
  std::optional<Comparison> workspace;
  if (tensors.workspace) workspace.emplace("workspace", *tensors.workspace);
  const double floor = lowest(problem.types.destination);

  for_each_window(problem.shape, [&](const Position& position, const std::vector<Tap>& taps) {
    Expected expected = {floor};
    if (problem.algorithm == Algorithm::max) {
      const Tap* winner = find_maximum(taps, source, floor);
      if (winner) expected = {source[winner->element]};
      if (workspace) workspace->next({winner ? static_cast<double>(winner->index) : 0});
    } else {
      expected = average(problem, taps, source);
    }
    for (size_t index = 0; index < operands.size(); ++index) {
      const PostOp& post_op = problem.post_ops.chain[index];
      const auto& operand = tensors.operands[index];
      const double a =
          operand ? operands[index][element_at(operand->info(), position)] : post_op.alpha;
      expected = apply(post_op, expected, a);
    }
    destination.next(expected);
  });
  return (workspace && destination.difference().empty() ? *workspace : destination).difference();
}

std::string check_backward(const Problem& problem, const std::vector<double>& forward_source,
                           const Tensors& tensors) {
  const std::vector<double> gradients = tensors.destination.values();
  std::vector<double> sums(forward_source.size());
  std::vector<double> magnitudes(forward_source.size());
  const auto add = [&](const Tap& tap, double share) {
    sums[tap.element] += share;
    magnitudes[tap.element] += std::abs(share);
  };
  size_t output = 0;
  for_each_window(problem.shape, [&](const Position&, const std::vector<Tap>& taps) {
    const double gradient = gradients[output++];
    if (problem.algorithm != Algorithm::max) {
      const double share = gradient / divisor(problem, taps);
      for (const Tap& tap : taps) add(tap, share);
    } else if (const Tap* winner = find_maximum(taps, forward_source, -DBL_MAX)) {
      add(*winner, gradient);
    }
  });
  Comparison comparison("diff_src", tensors.source);
  for (size_t element = 0; element < sums.size(); ++element) {
    comparison.next(rounded_sum(problem, sums[element], magnitudes[element]));
  }
  return comparison.difference();
}

}  // namespace bench
