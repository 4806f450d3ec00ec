// Element-wise operations applied to each result before it is rounded and stored.
#pragma once

#include <cstdint>

#include "common/layout.hpp"

namespace pool {

inline constexpr int max_post_ops = 32;

// x is the running value, y the operand; a and b are alpha and beta.
enum class Operation : uint8_t {
  relu,  // x > 0 ? x : a * x
  tanh,
  elu,  // x > 0 ? x : a * (exp(x) - 1)
  square,
  abs,
  sqrt,
  linear,     // a * x + b
  soft_relu,  // log(1 + exp(a * x)) / a
  logistic,
  exp,
  gelu_tanh,
  gelu_erf,
  swish,  // x * logistic(a * x)
  log,
  clip,   // to [a, b]
  pow,    // a * x^b
  round,  // to nearest even
  mish,
  hard_sigmoid,  // a * x + b, clipped to [0, 1]
  hard_swish,    // x * hard_sigmoid(x)
  // The rest take an operand. Comparisons give 1 or 0.
  add,
  subtract,
  multiply,
  divide,
  max,
  min,
  greater_equal,
  greater,
  less_equal,
  less,
  equal,
  not_equal,
  select,  // condition != 0 ? x : y
};

[[gnu::always_inline]] constexpr bool takes_operand(Operation operation) {
  return operation >= Operation::add;
}

// Of the destination's rank; an axis of size 1 is broadcast.
struct Operand {
  DataType type = DataType::f32;
  Layout layout;
};

struct PostOp {
  Operation operation = Operation::relu;
  float alpha = 0;
  float beta = 0;
  float scale = 1;  // multiplies the result of an operation that takes no operand
  Operand operand;
  Operand condition;  // select only
};

// The data of one post-op's operands.
struct OperandBuffers {
  const void* operand = nullptr;
  const void* condition = nullptr;
};

// The definition of each operation, `scale` included.
double evaluate(const PostOp& post_op, double value, double operand, double condition);

}  // namespace pool
