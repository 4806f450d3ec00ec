#include "onednn/driver/problems.hpp"

#include <algorithm>

namespace pool::test::onednn {
namespace {

void add_random_axis(Choices& choices, Pooling& pooling, int64_t longest, bool is_dilated) {
  const int64_t kernel = choices.one_in(12) ? choices.between(1, longest) : choices.between(1, 3);
  const int64_t stride = choices.between(1, 3);
  const int64_t dilation = is_dilated ? choices.between(0, 2) : 0;
  const int64_t span = 1 + (kernel - 1) * (dilation + 1);
  const int64_t most_padding = choices.one_in(12) ? span + 1 : kernel - 1;
  const int64_t before = choices.between(0, most_padding);
  const int64_t after = choices.between(choices.one_in(8) ? 1 - stride : 0, most_padding);
  pooling.source.sizes.push_back(std::max(choices.between(1, longest), span - before - after));
  pooling.kernel.push_back(kernel);
  pooling.strides.push_back(stride);
  pooling.dilation.push_back(dilation);
  pooling.before.push_back(before);
  pooling.after.push_back(after);
}

PostOp random_binary(Choices& choices, const Pooling& pooling, const std::string& name) {
  Sizes sizes = pooling.destination.sizes;
  const int64_t varying = choices.pick<int64_t>({0, 2, 31, choices.between(0, 31)});
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if ((varying >> axis & 1) == 0) sizes[axis] = 1;
  }
  PostOp post_op{name};
  post_op.operand = {sizes, choices.pick({f32, f32, s32, s8, u8}), choices.pick({"plain", "last"})};
  if (name == "binary_select") post_op.condition = {pooling.destination.sizes, s8};
  return post_op;
}

// These keep exact values exact and small errors small.
const char* benign_name(Choices& choices) {
  return choices.pick({"eltwise_relu", "eltwise_abs", "eltwise_linear", "eltwise_clip",
                       "eltwise_clip_v2", "binary_add", "binary_sub", "binary_max", "binary_min"});
}

const char* smooth_name(Choices& choices) {
  return choices.pick({"eltwise_tanh",
                       "eltwise_elu",
                       "eltwise_square",
                       "eltwise_sqrt",
                       "eltwise_soft_relu",
                       "eltwise_logistic",
                       "eltwise_exp",
                       "eltwise_gelu_tanh",
                       "eltwise_gelu_erf",
                       "eltwise_swish",
                       "eltwise_log",
                       "eltwise_pow",
                       "eltwise_mish",
                       "eltwise_hardswish",
                       "eltwise_hardsigmoid",
                       "eltwise_bounded_relu",
                       "eltwise_logsigmoid",
                       "eltwise_relu_use_dst_for_bwd",
                       "eltwise_tanh_use_dst_for_bwd",
                       "eltwise_elu_use_dst_for_bwd",
                       "eltwise_sqrt_use_dst_for_bwd",
                       "eltwise_logistic_use_dst_for_bwd",
                       "eltwise_exp_use_dst_for_bwd",
                       "eltwise_clip_v2_use_dst_for_bwd",
                       "binary_mul",
                       "binary_div",
                       "binary_select"});
}

const char* stepped_name(Choices& choices) {
  return choices.pick({"eltwise_round", "binary_ge", "binary_gt", "binary_le", "binary_lt",
                       "binary_eq", "binary_ne"});
}

void add_post_op(Choices& choices, const Library& library, Pooling& pooling,
                 const std::string& name) {
  if (algorithm_number(library, name) == 0) return;
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (has("binary")) {
    pooling.post_ops.push_back(random_binary(choices, pooling, name));
    return;
  }
  if (has("sqrt") || has("pow") || name == "eltwise_log") {
    pooling.post_ops.push_back({"eltwise_clip", 0.5, 20});
  } else if (has("exp")) {
    pooling.post_ops.push_back({"eltwise_clip", -20, 4});
  }
  pooling.post_ops.push_back({name, choices.pick({0.25F, 0.5F, 1.0F}),
                              choices.pick({1.0F, 1.5F, 2.0F}), choices.pick({1.0F, 1.0F, 0.5F})});
}

}  // namespace

void fit_destination(Pooling& pooling) {
  Sizes& sizes = pooling.destination.sizes = pooling.source.sizes;
  for (size_t axis = 0; axis < pooling.kernel.size(); ++axis) {
    const int64_t step = pooling.dilation.empty() ? 1 : pooling.dilation[axis] + 1;
    const int64_t room = sizes[axis + 2] + pooling.before[axis] + pooling.after[axis];
    sizes[axis + 2] = (room - 1 - (pooling.kernel[axis] - 1) * step) / pooling.strides[axis] + 1;
  }
}

Pooling simple_pooling(Algorithm algorithm, const TensorSpec& source, int64_t kernel,
                       int64_t stride, int64_t padding) {
  const auto all = [&](int64_t value) { return Sizes(source.sizes.size() - 2, value); };
  Pooling pooling{inference,   algorithm,   source,       {{}, source.type, source.tag},
                  all(kernel), all(stride), all(padding), all(padding),
                  all(0)};
  fit_destination(pooling);
  return pooling;
}

Pooling backward_of(Pooling pooling) {
  pooling.pass = backward;
  pooling.post_ops.clear();
  return pooling;
}

Pooling in_plain_layout(Pooling pooling) {
  const auto flatten = [](TensorSpec& spec) { spec = {spec.sizes, spec.type}; };
  flatten(pooling.source);
  flatten(pooling.destination);
  for (PostOp& post_op : pooling.post_ops) flatten(post_op.operand);
  return pooling;
}

Sizes strides_with_gaps(Choices& choices, const Sizes& sizes) {
  const int rank = static_cast<int>(sizes.size());
  const int64_t rotation = choices.between(0, rank - 1);
  Sizes strides(rank);
  int64_t stride = choices.between(1, 2);
  for (int step = rank - 1; step >= 0; --step) {
    const int64_t axis = (step + rotation) % rank;
    strides[axis] = stride;
    stride *= std::max<int64_t>(sizes[axis], 1) + choices.between(0, 1);
  }
  return strides;
}

TensorSpec random_tensor(Choices& choices, const Sizes& sizes, Type type) {
  TensorSpec spec{sizes, type, choices.pick({"plain", "last", "8", "16"})};
  if (!choices.one_in(5)) return spec;
  const int64_t kind = choices.between(0, 3);
  if (kind == 0) {
    spec.tag = "4";
  } else if (kind == 1) {
    spec.tag = std::array{"bca", "bcda", "bcdea"}.at(sizes.size() - 3);
  } else if (kind == 2) {
    spec.strides = strides_with_gaps(choices, sizes);
  } else {
    spec.tag = choices.pick({"plain", "last"});
    for (const int64_t size : sizes) {
      spec.corner.push_back(choices.one_in(3) ? 1 : 0);
      spec.parent.push_back(size + spec.corner.back() + (choices.one_in(3) ? 1 : 0));
    }
  }
  return spec;
}

Type random_type(Choices& choices, int generation) {
  return choices.pick({f32, f32, f32, f32, bf16, f16, s32, s8, u8, generation == 3 ? f64 : f32});
}

Pooling random_pooling(Choices& choices, int generation) {
  Pooling pooling;
  pooling.pass = choices.pick({inference, training, training});
  pooling.algorithm = choices.pick({max, max, mean_with_padding, mean_without_padding});
  pooling.undilated_call = generation == 1 || (generation == 2 && choices.one_in(3));
  pooling.user_scratchpad = choices.one_in(4);
  const bool is_dilated = !pooling.undilated_call && choices.one_in(4);
  pooling.source.sizes = {choices.between(1, 2), choices.pick({1, 2, 3, 7, 8, 9, 16, 19, 33})};
  const int64_t axes = choices.between(generation == 1 ? 2 : 1, 3);
  for (int axis = 0; axis < axes; ++axis) {
    add_random_axis(choices, pooling, std::array{40, 17, 6}[axes - 1], is_dilated);
  }
  fit_destination(pooling);
  const Type type = random_type(choices, generation);
  const Type destination_type = choices.one_in(8) ? random_type(choices, generation) : type;
  const Sizes sizes = pooling.destination.sizes;
  pooling.source = random_tensor(choices, pooling.source.sizes, type);
  pooling.destination = {sizes, destination_type, choices.one_in(2) ? "any" : pooling.source.tag};
  if (choices.one_in(5)) pooling.destination = random_tensor(choices, sizes, destination_type);
  return pooling;
}

void add_random_post_ops(Choices& choices, const Library& library, Pooling& pooling) {
  // The lowest float, which an empty window gives, overflows in some formulas and not in others.
  if (pooling.algorithm == max) pooling.post_ops.push_back({"eltwise_clip", -20, 20});
  for (int64_t left = choices.between(0, 2); left > 0; --left) {
    add_post_op(choices, library, pooling, benign_name(choices));
  }
  const bool may_step = pooling.algorithm == max && choices.one_in(3);
  add_post_op(choices, library, pooling, may_step ? stepped_name(choices) : smooth_name(choices));
}

void damage(Choices& choices, Pooling& pooling) {
  pooling.source = {pooling.source.sizes, pooling.source.type, pooling.source.tag};
  pooling.destination = {pooling.destination.sizes, pooling.destination.type, "any"};
  const int64_t axis = choices.between(0, std::ssize(pooling.kernel) - 1);
  const int64_t nudge = choices.pick({1, -1});
  switch (choices.between(0, 12)) {
    case 0: pooling.destination.sizes[axis + 2] += nudge; break;
    case 1: pooling.destination.sizes[choices.between(0, 1)] += 1; break;
    case 2: pooling.algorithm = static_cast<Algorithm>(choices.pick({0, 1, 0x20, 0x4ff})); break;
    case 3: pooling.pass = static_cast<Pass>(choices.pick({0, 128, 192, 65})); break;
    case 4: pooling.strides[axis] = -choices.between(0, 2); break;
    case 5: pooling.dilation[axis] = -choices.between(1, 2); break;
    case 6: pooling.source.tag = "any"; break;
    case 7: choices.pick({&pooling.strides, &pooling.kernel, &pooling.before})->clear(); break;
    case 8: pooling.after.clear(); break;
    case 9: pooling.kernel[axis] += 1; break;
    case 10: pooling.source.sizes[0] = pooling.destination.sizes[0] = 0; break;
    default:
      choices.pick({&pooling.before, &pooling.after})->at(axis) = choices.between(-4, 6);
      fit_destination(pooling);
  }
}

Values random_values(uint64_t seed, Type type) {
  Random random(seed);
  Values values(1009);  // a prime, so that repetition does not line up with rows
  for (double& value : values) {
    value =
        static_cast<double>(random.between(type == u8 ? 0 : -24, 24)) / (is_float(type) ? 4 : 1);
  }
  return values;
}

Inputs random_inputs(uint64_t seed, const Library& library, const Pooling& pooling) {
  if (pooling.pass == backward) {
    return {{argument::diff_destination, random_values(seed, pooling.destination.type)}};
  }
  Values source = random_values(seed, pooling.source.type);
  const bool is_all_f32 = pooling.source.type == f32 && pooling.destination.type == f32;
  if (is_all_f32 && pooling.post_ops.empty() && seed % 4 == 0) {
    Random random(seed);
    for (double& value : source) {
      if (random.one_in(pooling.algorithm == max ? 2 : 50)) {
        value = random.pick<double>({NAN, -INFINITY, -INFINITY, INFINITY});
      }
    }
  }
  Inputs inputs{{argument::source, source}};
  for (int index = 0; index < std::ssize(pooling.post_ops); ++index) {
    const PostOp& post_op = pooling.post_ops[index];
    Values operand = random_values(seed + index + 1, post_op.operand.type);
    if (post_op.name == "binary_div") std::replace(operand.begin(), operand.end(), 0.0, 3.0);
    inputs[operand_role(library, index)] = operand;
    inputs[operand_role(library, index, argument::condition)] = {0, 1, 1, 0, 0, 1, 0};
  }
  return inputs;
}

double tolerance(const Pooling& pooling) {
  const bool is_backward = pooling.pass == backward;
  const bool has_post_ops = !pooling.post_ops.empty();
  if (pooling.algorithm == max && !has_post_ops && !is_backward) return 0;
  switch ((is_backward ? pooling.source : pooling.destination).type) {
    case bf16: return 0x1p-7;
    case f16: return 0x1p-10;
    case f32:
    case f64: return has_post_ops ? 5e-5 : 4e-6;
    default: return has_post_ops || is_float(pooling.source.type) ? one_step : 0;
  }
}

}  // namespace pool::test::onednn
