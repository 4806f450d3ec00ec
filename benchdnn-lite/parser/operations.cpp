#include "parser/operations.hpp"

#include <cmath>
#include <numbers>

#include "parser/text.hpp"

namespace bench {
namespace {

double clamp(double x, double low, double high) { return std::fmin(std::fmax(x, low), high); }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return x > 100 ? x : std::log1p(std::exp(x)); }

double gelu_tanh(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

#define FORMULA(expression)                                                      \
  [](double x, [[maybe_unused]] double a, [[maybe_unused]] double b) -> double { \
    return expression;                                                           \
  }

constexpr Operation operations[] = {
    {"relu", {31, 31, 32}, FORMULA(x > 0 ? x : a * x)},
    {"tanh", {47, 47, 33}, FORMULA(std::tanh(x))},
    {"elu", {63, 63, 34}, FORMULA(x > 0 ? x : a * std::expm1(x))},
    {"square", {79, 79, 35}, FORMULA((x * x))},
    {"abs", {95, 95, 36}, FORMULA(std::abs(x))},
    {"sqrt", {111, 111, 37}, FORMULA(std::sqrt(x))},
    {"linear", {127, 127, 38}, FORMULA((a * x + b))},
    {"bounded_relu", {143, 143, 0}, FORMULA(clamp(x, 0, a))},
    {"soft_relu", {159, 159, 39}, FORMULA(softplus((a * x)) / a)},
    {"hardsigmoid", {0, 0, 40}, FORMULA(clamp((a * x + b), 0, 1))},
    {"logistic", {175, 175, 41}, FORMULA(sigmoid(x))},
    {"logsigmoid", {0, 80, 0}, FORMULA(-softplus(-x))},
    {"exp", {191, 191, 42}, FORMULA(std::exp(x))},
    {"gelu_tanh", {207, 207, 43}, FORMULA(gelu_tanh(x))},
    {"swish", {0, 223, 44}, FORMULA((x * sigmoid(a * x)))},
    {"log", {0, 239, 45}, FORMULA(std::log(x))},
    {"clip", {0, 255, 46}, FORMULA(clamp(x, a, b))},
    {"clip_v2", {0, 16, 47}, FORMULA(clamp(x, a, b))},
    {"pow", {0, 32, 48}, FORMULA((a * std::pow(x, b)))},
    {"gelu_erf", {0, 48, 49}, FORMULA(x / 2 * (1 + std::erf(x / std::numbers::sqrt2)))},
    {"round", {0, 64, 50}, FORMULA(std::nearbyint(x))},
    {"mish", {0, 96, 51}, FORMULA((x * std::tanh(softplus(x))))},
    {"hardswish", {0, 112, 52}, FORMULA((x * clamp(a * x + b, 0, 1)))},
    {"relu_dst", {0, 0x100, 0x100}, FORMULA(x > 0 ? x : a * x)},
    {"tanh_dst", {0, 0x101, 0x101}, FORMULA(std::tanh(x))},
    {"elu_dst", {0, 0x102, 0x102}, FORMULA(x > 0 ? x : a * std::expm1(x))},
    {"sqrt_dst", {0, 0x103, 0x103}, FORMULA(std::sqrt(x))},
    {"logistic_dst", {0, 0x104, 0x104}, FORMULA(sigmoid(x))},
    {"exp_dst", {0, 0x105, 0x105}, FORMULA(std::exp(x))},
    {"clip_v2_dst", {0, 0x106, 0x106}, FORMULA(clamp(x, a, b))},
    {"add", {0, 0x1fff0, 0x1fff0}, FORMULA(x + a)},
    {"mul", {0, 0x1fff1, 0x1fff1}, FORMULA((x * a))},
    {"max", {0, 0x1fff2, 0x1fff2}, FORMULA(std::fmax(x, a))},
    {"min", {0, 0x1fff3, 0x1fff3}, FORMULA(std::fmin(x, a))},
    {"div", {0, 0x1fff4, 0x1fff4}, FORMULA(x / a)},
    {"sub", {0, 0x1fff5, 0x1fff5}, FORMULA(x - a)},
    {"ge", {0, 0x1fff6, 0x1fff6}, FORMULA(x >= a)},
    {"gt", {0, 0x1fff7, 0x1fff7}, FORMULA(x > a)},
    {"le", {0, 0x1fff8, 0x1fff8}, FORMULA(x <= a)},
    {"lt", {0, 0x1fff9, 0x1fff9}, FORMULA(x < a)},
    {"eq", {0, 0x1fffa, 0x1fffa}, FORMULA(x == a)},
    {"ne", {0, 0x1fffb, 0x1fffb}, FORMULA(x != a)}};

}  // namespace

const Operation& parse_operation(std::string_view name) {
  const std::string lower = replace_all(replace_all(lower_case(name), "_use_dst_for_bwd", "_dst"),
                                        "soft_relu_v2", "soft_relu");
  for (const Operation& operation : operations) {
    const std::string prefix = operation.is_binary() ? "binary_" : "eltwise_";
    if (lower == operation.name || lower == prefix + std::string(operation.name)) return operation;
  }
  throw SyntaxError("unknown post-op " + in_quotes(name));
}

}  // namespace bench
