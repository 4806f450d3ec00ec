#include "cpu/kernels/epilogue/post_ops.hpp"

#include "cpu/kernels/simd/math.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Replaces each vector x by function(x, load), where load(address) reads as many lanes as x has.
template <class Function>
POOL_INLINE void transform(float* values, int64_t count, Function function) {
  int64_t done = 0;
#pragma GCC unroll 2
  for (; done + vector_lanes <= count; done += vector_lanes) {
    const auto load = [](const float* from) POOL_INLINE_LAMBDA { return hn::LoadU(floats, from); };
    hn::StoreU(function(load(values + done), load), floats, values + done);
  }
  if (const int64_t rest = count - done; rest > 0) {
    const auto load = [rest](const float* from)
                          POOL_INLINE_LAMBDA { return load_first(floats, from, rest); };
    store_first(function(load(values + done), load), floats, values + done, rest);
  }
}

// NaN passes through.
POOL_INLINE Floats clip(Floats x, Floats low, Floats high) {
  const Floats raised = hn::IfThenElse(hn::Lt(x, low), low, x);
  return hn::IfThenElse(hn::Gt(raised, high), high, raised);
}

POOL_INLINE Floats if_positive(Floats x, Floats otherwise) {
  return hn::IfThenElse(hn::Gt(x, splat(0)), x, otherwise);
}

POOL_INLINE Floats hard_sigmoid(Floats x, Floats a, Floats b) {
  return clip(hn::MulAdd(a, x, b), splat(0), splat(1));
}

POOL_INLINE Floats gelu_tanh(Floats x) {
  const Floats cubic = hn::MulAdd(hn::Mul(x, x), splat(0.0713548163F), splat(1.59576912F));
  return hn::Mul(x, logistic(hn::Mul(x, cubic)));
}

POOL_INLINE Floats soft_relu(Floats x, Floats a) {
  // Far above zero the result is x, even where a * x overflows.
  const Floats scaled = hn::Mul(a, x);
  return hn::IfThenElse(hn::Gt(scaled, splat(32)), x, hn::Div(softplus(scaled), a));
}

// tanh(softplus(x)) is n / (n + 2), where n = exp(x) * (exp(x) + 2); from 20 on it rounds to 1.
POOL_INLINE Floats mish(Floats x) {
  const Floats growth = exp(hn::Min(x, splat(20)));
  const Floats n = hn::Mul(growth, hn::Add(growth, splat(2)));
  return hn::Mul(x, hn::Div(n, hn::Add(n, splat(2))));
}

POOL_INLINE Floats one_if(hn::Mask<FloatTag> holds) { return hn::IfThenElseZero(holds, splat(1)); }

template <class Function>
[[gnu::noinline, gnu::flatten]] void map_vectors(float* values, int64_t count, Function function) {
#pragma GCC unroll 2
  for (float* const end = values + count; values < end; values += vector_lanes) {
    hn::StoreU(function(hn::LoadU(floats, values)), floats, values);
  }
}

// The last lanes go through a buffer, so that the function is compiled only once.
template <class Function>
POOL_INLINE void map(float* values, int64_t count, const Function& function) {
  const int64_t rest = count & (vector_lanes - 1);
  map_vectors(values, count - rest, function);
  if (rest == 0) return;
  float last[vector_lanes];
  hn::StoreU(load_first(floats, values + count - rest, rest), floats, last);
  map_vectors(last, vector_lanes, function);
  store_first(hn::LoadU(floats, last), floats, values + count - rest, rest);
}

template <class Function>
[[gnu::noinline]] void combine(float* values, RepeatingOperand operand, int64_t count,
                               const Function& function) {
  int64_t phase = 0;
  transform(values, count, [&](Floats x, const auto& load) POOL_INLINE_LAMBDA {
    const Floats y = load(operand.data + phase);
    phase += vector_lanes;
    if (phase >= operand.period) phase -= operand.period;
    return function(x, y);
  });
}

void apply_unscaled(const PostOp& post_op, float* values, int64_t count) {
  const Floats a = splat(post_op.alpha);
  const Floats b = splat(post_op.beta);
  const auto apply = [&](const auto& function) POOL_INLINE_LAMBDA { map(values, count, function); };
  using enum Operation;
  switch (post_op.operation) {
    case relu: return apply([=](Floats x) { return if_positive(x, hn::Mul(a, x)); });
    case tanh: return apply([](Floats x) { return POOL_ISA::tanh(x); });
    case elu: return apply([=](Floats x) { return if_positive(x, hn::Mul(a, expm1(x))); });
    case square: return apply([](Floats x) { return hn::Mul(x, x); });
    case abs: return apply([](Floats x) { return hn::Abs(x); });
    case sqrt: return apply([](Floats x) { return hn::Sqrt(x); });
    case linear: return apply([=](Floats x) { return hn::MulAdd(a, x, b); });
    case soft_relu: return apply([=](Floats x) { return POOL_ISA::soft_relu(x, a); });
    case logistic: return apply([](Floats x) { return POOL_ISA::logistic(x); });
    case exp: return apply([](Floats x) { return POOL_ISA::exp(x); });
    case gelu_tanh: return apply([](Floats x) { return POOL_ISA::gelu_tanh(x); });
    case gelu_erf: return apply([](Floats x) { return hn::Mul(x, normal_cdf(x)); });
    case swish:
      return apply([=](Floats x) { return hn::Mul(x, POOL_ISA::logistic(hn::Mul(a, x))); });
    case log: return apply([](Floats x) { return POOL_ISA::log(x); });
    case clip: return apply([=](Floats x) { return POOL_ISA::clip(x, a, b); });
    case pow: return apply([&](Floats x) { return POOL_ISA::pow(x, post_op.beta, post_op.alpha); });
    case round: return apply([](Floats x) { return hn::Round(x); });
    case mish: return apply([](Floats x) { return POOL_ISA::mish(x); });
    case hard_sigmoid: return apply([=](Floats x) { return POOL_ISA::hard_sigmoid(x, a, b); });
    case hard_swish:
      return apply([=](Floats x) { return hn::Mul(x, POOL_ISA::hard_sigmoid(x, a, b)); });
    default: return;
  }
}

}  // namespace

void apply_unary(const PostOp& post_op, float* values, int64_t count) {
  apply_unscaled(post_op, values, count);
  if (post_op.scale == 1) return;
  const Floats scale = splat(post_op.scale);
  map(values, count, [=](Floats x) { return hn::Mul(x, scale); });
}

void apply_binary(Operation operation, float* values, const RepeatingOperand& operand,
                  int64_t count) {
  const auto apply = [&](const auto& function)
                         POOL_INLINE_LAMBDA { combine(values, operand, count, function); };
  using enum Operation;
  switch (operation) {
    case add: return apply([](Floats x, Floats y) { return hn::Add(x, y); });
    case subtract: return apply([](Floats x, Floats y) { return hn::Sub(x, y); });
    case multiply: return apply([](Floats x, Floats y) { return hn::Mul(x, y); });
    case divide: return apply([](Floats x, Floats y) { return hn::Div(x, y); });
    case max: return apply([](Floats x, Floats y) { return hn::IfThenElse(hn::Gt(x, y), x, y); });
    case min: return apply([](Floats x, Floats y) { return hn::IfThenElse(hn::Lt(x, y), x, y); });
    case greater_equal: return apply([](Floats x, Floats y) { return one_if(hn::Ge(x, y)); });
    case greater: return apply([](Floats x, Floats y) { return one_if(hn::Gt(x, y)); });
    case less_equal: return apply([](Floats x, Floats y) { return one_if(hn::Le(x, y)); });
    case less: return apply([](Floats x, Floats y) { return one_if(hn::Lt(x, y)); });
    case equal: return apply([](Floats x, Floats y) { return one_if(hn::Eq(x, y)); });
    case not_equal: return apply([](Floats x, Floats y) { return one_if(hn::Not(hn::Eq(x, y))); });
    default: return;
  }
}

void apply_select(float* values, const float* operand, const float* condition, int64_t count) {
  int64_t done = 0;
  transform(values, count, [&](Floats x, const auto& load) POOL_INLINE_LAMBDA {
    const Floats chosen =
        hn::IfThenElse(hn::Eq(load(condition + done), splat(0)), load(operand + done), x);
    done += vector_lanes;
    return chosen;
  });
}

POOL_END_VECTOR_CODE
