#include "core/bounds.hpp"

#include <algorithm>
#include <utility>

#include "core/taps.hpp"

namespace pool::test {
namespace {

constexpr Bounds anything{-INFINITY, INFINITY, true};
// For functions such as exp and erf: a little over what oneDNN's own kernels differ by.
constexpr double function_error = 0x1p-17;
constexpr double function_floor = 1e-6;

struct Precision {
  DataType type;
  double rounding;  // relative
  double tiniest;
};

Precision precision_of(const Problem& problem) {
  if (problem.source.type == DataType::f64 || problem.destination.type == DataType::f64) {
    // Twice the unit, because the bounds are themselves worked out in f64.
    return {DataType::f64, 0x1p-52, DBL_TRUE_MIN};
  }
  return {DataType::f32, 0x1.01p-24, FLT_TRUE_MIN};
}

Bounds exactly(double value) {
  Bounds bounds;
  bounds.include(value);
  return bounds;
}

// For a function that is monotonic between the ends and the given turning points.
template <class Function>
Bounds mapped(const Bounds& bounds, const Function& function,
              std::initializer_list<double> turns = {}) {
  Bounds result;
  if (bounds.allows_nan) result.include(function(NAN));
  if (bounds.low > bounds.high) return result;
  result.include(function(bounds.low));
  result.include(function(bounds.high));
  for (const double turn : turns) {
    if (turn >= bounds.low && turn <= bounds.high) result.include(function(turn));
  }
  return result;
}

// Terms added in any order.
struct Sum {
  void add(double term) {
    ++count;
    if (std::isfinite(term)) {
      (term < 0 ? negative : positive) += term;
    } else {
      special += term;
    }
  }

  Bounds bounds(const Precision& precision, double further_roundings) const {
    const double relative = (std::max(count - 1, 0.0) + further_roundings) * precision.rounding;
    const long double error =
        relative * (positive - negative) + further_roundings * count * precision.tiniest;
    const double highest = traits(precision.type).highest;
    Bounds result =
        exactly(special != 0 ? special : static_cast<double>(positive + negative - error));
    if (special == 0) result.include(static_cast<double>(positive + negative + error));
    const bool may_rise = positive + error > highest;
    const bool may_fall = negative - error < -highest;
    if (may_rise) result.include(special + INFINITY);
    if (may_fall) result.include(special - INFINITY);
    result.allows_nan |= may_rise && may_fall;
    return result;
  }

  long double positive = 0;
  long double negative = 0;
  double special = 0;
  double count = 0;
};

struct Link {
  Dims input;
  Dims output;
  int64_t tap;
};

// In row-major order: the inputs of an output going forward, the outputs of an input going
// backward.
std::vector<Link> links_at(const Problem& problem, const Dims& position) {
  const auto taps = problem.is_forward() ? taps_of_output : taps_on_input;
  const std::vector<Tap> heights = taps(problem.axes[1], position[3]);
  const std::vector<Tap> widths = taps(problem.axes[2], position[4]);
  std::vector<Link> links;
  for (const Tap& d : taps(problem.axes[0], position[2])) {
    for (const Tap& h : heights) {
      for (const Tap& w : widths) {
        links.push_back(
            {{position[0], position[1], d.input, h.input, w.input},
             {position[0], position[1], d.output, h.output, w.output},
             (d.number * problem.axes[1].kernel + h.number) * problem.axes[2].kernel + w.number});
      }
    }
  }
  return links;
}

int64_t index_of(const Problem& problem, const Link& link) {
  const Dims& sizes = problem.source.layout.sizes;
  const Dims& at = link.input;
  const int64_t plane = (at[0] * sizes[1] + at[1]) * sizes[2] * sizes[3] * sizes[4];
  const int64_t row_major = (at[2] * sizes[3] + at[3]) * sizes[4] + at[4];
  switch (problem.index_kind) {
    case IndexKind::plane: return row_major;
    case IndexKind::tensor: return plane + row_major;
    case IndexKind::tensor_column_major:
      return plane + (at[4] * sizes[3] + at[3]) * sizes[2] + at[2];
    default: return link.tap;
  }
}

double source_at(const Trial& trial, const Dims& position) {
  const double stored = trial.input.at(position);
  return trial.problem.source.is_boolean && stored != 0 ? 1 : stored;
}

struct Division {
  double divisor = 1;
  double roundings = 0;
};

Division division_at(const Problem& problem, const Dims& output) {
  if (problem.reduction != Reduction::mean && problem.reduction != Reduction::root_mean_square) {
    return {};
  }
  if (problem.divisor == Divisor::fixed) return {static_cast<double>(problem.fixed_divisor), 2};
  Division division;
  for (int number = 0; number < 3; ++number) {
    const Axis& axis = problem.axes[number];
    int64_t count = std::ssize(taps_of_output(axis, output[2 + number]));
    if (problem.divisor == Divisor::whole_kernel && !axis.adaptive) count = axis.kernel;
    if (problem.divisor == Divisor::padded_window) {
      count = std::max(count, padded_tap_count(axis, output[2 + number]));
    }
    division.divisor *= static_cast<double>(count);
    // A gradient is weighed as a whole window's is, and then made up for.
    if (count > 1 || (!problem.is_forward() && axis.kernel > 1)) division.roundings += 2;
  }
  if (division.divisor > 0x1p24) ++division.roundings;
  return division;
}

// A result in steps of `unit`.
struct Reduced {
  Bounds value;
  double unit = 1;
  int64_t index = 0;
};

Reduced extremum(const Trial& trial, const std::vector<Link>& links) {
  const Problem& problem = trial.problem;
  const double sign = problem.reduction == Reduction::max ? 1 : -1;
  double best = problem.extremum_start;
  const Link* winner = nullptr;
  bool zeros_tie = false;
  for (const Link& link : links) {
    const double value = source_at(trial, link.input);
    zeros_tie |= value == best && std::signbit(value) != std::signbit(best);
    if (sign * value > sign * best ||
        (std::isnan(value) && problem.nan_rule == NanRule::propagate)) {
      best = value;
      winner = &link;
    }
  }
  if (winner == nullptr) {
    return {exactly(best), 1,
            problem.index_kind == IndexKind::tap ? 0 : index_of(problem, links[0])};
  }
  Reduced result{exactly(best - problem.source.zero_point), problem.source.scale,
                 index_of(problem, *winner)};
  result.value.has_exact_sign = !zeros_tie && traits(problem.source.type).is_float;
  return result;
}

Bounds summed(const Trial& trial, const std::vector<Link>& links) {
  const Problem& problem = trial.problem;
  const Precision precision = precision_of(problem);
  Division division = division_at(problem, links[0].output);
  Sum sum;
  for (const Link& link : links) {
    const double value = source_at(trial, link.input) - problem.source.zero_point;
    if (!problem.sum_skips_nan || !std::isnan(value)) {
      sum.add(value);
    } else if (problem.reduction == Reduction::mean && problem.divisor != Divisor::fixed) {
      --division.divisor;
    }
  }
  if (division.divisor == 0) return exactly(NAN);
  const auto divide = [&](double value) { return value / division.divisor; };
  if (is_long_integer(problem.source.type)) {  // these bounds round each element
    return mapped(sum.bounds({DataType::f64, 0x1p-52, 0}, 0x1p29 * !problem.post_ops.empty() + 4),
                  divide);
  }
  if (!traits(problem.source.type).is_float) {
    const Bounds quotient = exactly(divide(static_cast<double>(sum.positive + sum.negative)));
    const bool is_exact = !traits(problem.destination.type).is_float && problem.post_ops.empty() &&
                          problem.source.scale == problem.destination.scale;
    return is_exact ? quotient : widened(quotient, (division.roundings + 1) * precision.rounding);
  }
  if (problem.mends_overflow && problem.reduction == Reduction::mean &&
      sum.positive - sum.negative > traits(precision.type).highest / 2) {
    sum.positive *= 0x1p-64, sum.negative *= 0x1p-64, division.divisor *= 0x1p-64;
  }
  const Bounds total = sum.bounds(precision, division.roundings);
  return widened(mapped(total, divide), 0, division.roundings * precision.tiniest);
}

Bounds norm(const Trial& trial, const std::vector<Link>& links) {
  const Problem& problem = trial.problem;
  const Precision precision = precision_of(problem);
  const double power = problem.reduction == Reduction::lp ? problem.power : 2;
  std::vector<long double> sizes;
  for (const Link& link : links) {
    sizes.push_back(std::abs(source_at(trial, link.input) - problem.source.zero_point));
    if (std::isnan(sizes.back())) return exactly(NAN);
  }
  const long double extreme = power > 0 ? std::ranges::max(sizes) : std::ranges::min(sizes);
  const Division division = division_at(problem, links[0].output);
  long double value = extreme;
  if (std::isfinite(power)) {
    const long double unit = extreme == 0 || std::isinf(extreme) ? 1 : extreme;
    long double sum = 0;
    for (const long double size : sizes) sum += std::pow(size / unit, power);
    value = unit * (power == 2 ? std::sqrt(sum / division.divisor) : std::pow(sum, 1.0L / power));
  }
  const double power_error = power == 1 || power == 2 ? 3 : function_error / 0x1p-24;
  const double roundings =
      (static_cast<double>(sizes.size()) + division.roundings + 2 * power_error) /
      std::min(std::abs(power), 1.0);
  // Sums of powers of 1 and below may lose what is subnormal.
  const Bounds roots = widened(exactly(static_cast<double>(value)), roundings * precision.rounding,
                               roundings * precision.tiniest);
  Bounds result = stored_as(precision.type, roots);
  // A result that is scaled, or stored as an integer, may have been kept in f64.
  if (roots.low <= roots.high) result.include(roots.low), result.include(roots.high);
  return result;
}

double broadcast_at(const TensorData& operand, Dims position) {
  if (operand.bytes.empty()) return 0;
  for (int axis = 0; axis < 5; ++axis) {
    if (operand.layout.sizes[axis] == 1) position[axis] = 0;
  }
  return operand.at(position);
}

Bounds after_post_op(const PostOp& post_op, const Bounds& x, double y, double condition,
                     const Precision& precision) {
  using enum Operation;
  const double highest = traits(precision.type).highest;
  const Bounds result =
      mapped(x, [&](double value) { return evaluate(post_op, value, y, condition); },
             {-0.0, 0.0, y, -precision.tiniest, precision.tiniest, -1, 1, -highest, highest});
  if (takes_operand(post_op.operation)) return result;
  const double magnitude = std::min(std::max(std::abs(x.low), std::abs(x.high)), DBL_MAX);
  const double scale = std::abs(post_op.scale);
  const double product = std::abs(post_op.alpha) * magnitude;
  const double affine_error = 2 * precision.rounding * scale * (product + std::abs(post_op.beta));
  // A step may overflow before a later one would have brought it back.
  const double largest = std::max(std::abs(result.low), std::abs(result.high));
  const bool is_finite = std::isfinite(x.low) && std::isfinite(x.high) && std::isfinite(largest);
  const double factor = scale * (post_op.operation == pow ? std::abs(post_op.alpha) : 1);
  if (is_finite && (product > highest || largest > highest * factor)) return anything;
  switch (post_op.operation) {
    case relu:
    case square:
    case abs:
    case sqrt:
    case clip:
    case round:
      return widened(result, 2 * precision.rounding, post_op.scale == 1 ? 0 : precision.tiniest);
    case linear:
      return widened(result, precision.rounding, is_finite ? affine_error + precision.tiniest : 0);
    case hard_sigmoid:
      return widened(result, precision.rounding, std::min(affine_error, function_floor));
    case gelu_tanh:
    case gelu_erf:
    case swish:
    case mish:
    case hard_swish:
      // These dip, so the ends of a wide interval near zero do not bound them.
      if (x.high - x.low > 1e-3 && x.low < 100 && x.high > -100) return anything;
      [[fallthrough]];
    default: return widened(result, function_error, function_floor);
  }
}

Expectation forward(const Trial& trial, const Dims& position) {
  const Problem& problem = trial.problem;
  const Precision precision = precision_of(problem);
  const std::vector<Link> links = links_at(problem, position);
  Reduced reduced{exactly(problem.empty_value), 1, problem.index_kind == IndexKind::tap ? 0 : -1};
  if (!links.empty()) {
    reduced = problem.is_extremum() ? extremum(trial, links)
                                    : Reduced{(problem.is_norm() ? norm : summed)(trial, links),
                                              problem.source.scale};
  }
  const auto rescale = [&](double factor) {
    if (factor == 1) return;
    const auto multiply = [&](double value) { return value * factor; };
    reduced.value = widened(mapped(reduced.value, multiply), 3 * precision.rounding);
  };
  for (size_t step = 0; step < problem.post_ops.size(); ++step) {
    rescale(std::exchange(reduced.unit, 1));
    const Bounds y =
        stored_as(precision.type, exactly(broadcast_at(trial.operands[step], position)));
    reduced.value =
        stored_as(precision.type,
                  after_post_op(problem.post_ops[step], stored_as(precision.type, reduced.value),
                                y.allows_nan ? NAN : y.low,
                                broadcast_at(trial.conditions[step], position), precision));
  }
  const Tensor& destination = problem.destination;
  rescale(reduced.unit / destination.scale);
  if (!traits(destination.type).is_float) {
    reduced.value = mapped(reduced.value, [&](double value) {
      return round_to_integer(value, problem.ties) + destination.zero_point;
    });
  }
  Bounds stored = stored_as(destination.type, reduced.value);
  stored.has_exact_sign = reduced.value.has_exact_sign;
  return {stored, reduced.index};
}

Bounds backward(const Trial& trial, const Dims& position) {
  const Problem& problem = trial.problem;
  Sum sum;
  double roundings = problem.source.type == problem.destination.type ? 0 : 1;
  for (const Link& link : links_at(problem, position)) {
    if (problem.is_extremum() &&
        trial.indices.at(link.output) != static_cast<double>(index_of(problem, link))) {
      continue;
    }
    const Division division = division_at(problem, link.output);
    roundings = std::max(roundings, division.roundings);
    sum.add(trial.input.at(link.output) / division.divisor);
  }
  return stored_as(problem.source.type, sum.bounds(precision_of(problem), roundings));
}

}  // namespace

void Bounds::include(double value) {
  allows_nan |= std::isnan(value);
  if (value <= low) low = value;
  if (value >= high) high = value;
}

bool Bounds::contains(double value) const {
  if (std::isnan(value)) return allows_nan;
  return value >= low && value <= high &&
         (!has_exact_sign || std::signbit(value) == std::signbit(low));
}

Bounds widened(Bounds bounds, double relative, double absolute) {
  if (std::isfinite(bounds.low)) bounds.low -= std::abs(bounds.low) * relative + absolute;
  if (std::isfinite(bounds.high)) bounds.high += std::abs(bounds.high) * relative + absolute;
  return bounds;
}

Bounds stored_as(DataType type, const Bounds& bounds) {
  return mapped(bounds,
                [&](double value) {
                  int64_t storage = 0;
                  store_element(type, &storage, 0, value);
                  return load_element(type, &storage, 0);
                },
                {traits(type).lowest, traits(type).highest});  // past these, f8_e4m3 has only NaN
}

Expectation expectation_at(const Trial& trial, const Dims& position) {
  return trial.problem.is_forward() ? forward(trial, position)
                                    : Expectation{backward(trial, position)};
}

}  // namespace pool::test
