#include "common/post_ops.hpp"

#include <cmath>
#include <numbers>

namespace pool {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// log(1 + exp(x)), without overflow.
double softplus(double x) { return std::fmax(x, 0) + std::log1p(std::exp(-std::abs(x))); }

// NaN passes through.
double clip(double x, double low, double high) {
  const double raised = x < low ? low : x;
  return raised > high ? high : raised;
}

double evaluate(Operation operation, double a, double b, double x, double y, double condition) {
  using std::numbers::inv_sqrtpi;
  using std::numbers::sqrt2;
  switch (operation) {
    case Operation::relu: return x > 0 ? x : a * x;
    case Operation::tanh: return std::tanh(x);
    case Operation::elu: return x > 0 ? x : a * std::expm1(x);
    case Operation::square: return x * x;
    case Operation::abs: return std::abs(x);
    case Operation::sqrt: return std::sqrt(x);
    case Operation::linear: return a * x + b;
    case Operation::soft_relu: return softplus(a * x) / a;
    case Operation::logistic: return logistic(x);
    case Operation::exp: return std::exp(x);
    case Operation::gelu_tanh:
      return x * logistic(2 * sqrt2 * inv_sqrtpi * x * (1 + 0.044715 * x * x));
    case Operation::gelu_erf: return x * (std::erfc(-x / sqrt2) / 2);
    case Operation::swish: return x * logistic(a * x);
    case Operation::log: return std::log(x);
    case Operation::clip: return clip(x, a, b);
    case Operation::pow: return a * std::pow(x, b);
    case Operation::round: return std::nearbyint(x);
    case Operation::mish: return x * std::tanh(softplus(x));
    case Operation::hard_sigmoid: return clip(a * x + b, 0, 1);
    case Operation::hard_swish: return x * clip(a * x + b, 0, 1);
    case Operation::add: return x + y;
    case Operation::subtract: return x - y;
    case Operation::multiply: return x * y;
    case Operation::divide: return x / y;
    case Operation::max: return x > y ? x : y;
    case Operation::min: return x < y ? x : y;
    case Operation::greater_equal: return x >= y ? 1 : 0;
    case Operation::greater: return x > y ? 1 : 0;
    case Operation::less_equal: return x <= y ? 1 : 0;
    case Operation::less: return x < y ? 1 : 0;
    case Operation::equal: return x == y ? 1 : 0;
    case Operation::not_equal: return x != y ? 1 : 0;
    case Operation::select: break;
  }
  return condition != 0 ? x : y;
}

}  // namespace

double evaluate(const PostOp& post_op, double value, double operand, double condition) {
  const double result =
      evaluate(post_op.operation, post_op.alpha, post_op.beta, value, operand, condition);
  return takes_operand(post_op.operation) ? result : result * post_op.scale;
}

}  // namespace pool
