#include "core/random_problem.hpp"

#include <algorithm>
#include <limits>

#include "common/arithmetic.hpp"

namespace pool::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct WindowStyle {
  int64_t kernel = 0;  // 0 for a different one on each axis
  int64_t stride = 0;
  bool is_global = false;
  bool is_dilated = false;
  bool is_odd = false;  // any padding and output size, and adaptive windows
};

WindowStyle random_style(Random& random, bool is_broad) {
  const WindowStyle global{.is_global = true};
  WindowStyle style = random.pick<WindowStyle>({{2, 2},
                                                {2, 2},
                                                {3, 2},
                                                {3, 2},
                                                {3, 1},
                                                {3, 1},
                                                {4, 4},
                                                {5, 1},
                                                {13, 1},
                                                global,
                                                global,
                                                {},
                                                {},
                                                {}});
  if (is_broad && random.one_in(2)) style = {};
  style.is_dilated = random.one_in(7);
  style.is_odd = random.one_in(is_broad ? 2 : 12);
  return style;
}

Axis random_axis(Random& random, const WindowStyle& style, int64_t input) {
  if (style.is_global) return axis_of(input, input, random.pick<int64_t>({1, input}));
  Axis axis{.input = input, .kernel = style.kernel, .stride = style.stride};
  if (style.kernel == 0) {
    axis.kernel = random.between(1, random.pick({3, 5, 9, 9, 20, 70}));
    axis.stride = random.one_in(5) ? axis.kernel : random.between(1, random.pick({2, 3, 7}));
  }
  if (style.is_dilated) axis.dilation = random.between(1, 4);
  const int64_t span = axis.span();
  axis.pad_before = axis.pad_after = random.pick<int64_t>({0, (span - 1) / 2});
  if (random.one_in(4)) {
    axis.pad_before = random.between(0, span - 1);
    axis.pad_after = random.between(0, span - 1);
  }
  if (style.is_odd) {
    axis.pad_before = random.between(0, span + 2);
    axis.pad_after = random.between(-axis.stride, span + 2);
  }
  const int64_t room = input + axis.pad_before + axis.pad_after - span;
  const int64_t rounding = random.one_in(5) ? axis.stride - 1 : 0;
  axis.output = (std::max<int64_t>(room, 0) + rounding) / axis.stride + 1;
  if (style.is_odd && random.one_in(4)) axis.output = random.between(1, axis.output + 2);
  return axis;
}

// A kernel, stride, dilation or padding that 16 or 32 bits cannot hold, over the same input. A
// kernel whose time or scratch followed it would not finish.
void make_huge(Random& random, Axis& axis) {
  if (axis.adaptive) return;
  const int64_t huge = (int64_t{1} << random.pick({16, 31, 32, 40})) + random.between(0, 2);
  const int64_t part = random.between(0, 3);
  axis.output = std::min<int64_t>(axis.output, 9);
  if (part == 0) axis.stride = huge;
  if (part == 1) axis.dilation = huge;
  if (part >= 2) axis.kernel = huge;
  if (part == 3) axis.stride = huge / 2;
  axis.pad_before = random.pick<int64_t>({0, huge / 2, huge - 1, huge});
  axis.pad_after = (axis.output - 1) * axis.stride + axis.span() - axis.input - axis.pad_before;
}

// Spatial sizes shrink until the problem is cheap enough; the channels and the window stay.
Shape random_shape(Random& random, bool is_broad) {
  const WindowStyle style = random_style(random, is_broad);
  const int first_axis = random.pick({0, 1, 1, 1, 1, 2});
  const bool is_adaptive = is_broad && random.one_in(8);
  // One long axis makes kernels cut it into tiles: the channels (0), the height or the width.
  const int long_axis = random.one_in(14) ? random.pick({0, 1, 2, 2, 2, 2}) : -1;
  const int64_t budget = long_axis >= 0 || random.one_in(20) ? 600'000 : 60'000;
  Shape shape;
  shape.channels = random_length(
      random, long_axis > 0 ? random.pick({3, 20, 70}) : random.pick({4, 20, 70, 300}));
  if (long_axis == 0) shape.channels = random.between(300, 5000);
  for (int64_t limit = 140;; limit -= limit / 8 + 1) {
    limit = std::max<int64_t>(limit, 1);
    shape.batch = random.pick({1, 1, 2, 3});
    for (int number = first_axis; number < 3; ++number) {
      int64_t input = number == 2
                          ? random_length(random, limit)
                          : random.between(1, std::min<int64_t>(limit, random.pick({4, 9, 30})));
      if (number == long_axis && number > 0) input = random.between(limit * 8, limit * 64);
      shape.axes[number] = random_axis(random, style, input);
      if (is_adaptive) {
        shape.axes[number] = {input, random.between(1, random.pick<int64_t>({7, input + 3}))};
        shape.axes[number].adaptive = true;
      }
    }
    if (shape.work() <= budget || limit == 1) break;
  }
  if (long_axis < 0 && random.one_in(20))
    make_huge(random, shape.axes[random.between(first_axis, 2)]);
  return shape;
}

// Saturates.
int64_t tap_count(const Problem& problem) {
  const auto& [depth, height, width] = problem.axes;
  return saturating_multiply(saturating_multiply(depth.kernel, height.kernel), width.kernel);
}

// Taps cannot number an adaptive or a huge window.
IndexKind feasible(const Problem& problem, IndexKind kind) {
  const bool has_taps =
      std::ranges::none_of(problem.axes, &Axis::adaptive) && tap_count(problem) <= INT32_MAX;
  return kind == IndexKind::tap && !has_taps ? IndexKind::plane : kind;
}

// Some size becomes 0.
void make_degenerate(Random& random, Shape& shape) {
  Axis& axis = shape.axes[random.between(0, 2)];
  *random.pick({&shape.batch, &shape.channels, &axis.input, &axis.input, &axis.output}) = 0;
}

std::span<const int64_t> sizes_of(const Layout& layout) { return {layout.sizes.data(), 5}; }

Layout random_layout(Random& random, std::span<const int64_t> sizes) {
  return random.one_in(4) ? arbitrary_layout(random, sizes)
                          : layout_of(random.up_to(Format::blocked_16), sizes);
}

Operand random_operand(Random& random, const Layout& destination, bool is_broad) {
  // One bit for each axis that is not broadcast.
  const int64_t mask = random.pick<int64_t>({0, 2, 2, 31, 31, random.between(0, 31)});
  std::array<int64_t, 5> sizes{};
  for (int axis = 0; axis < 5; ++axis) {
    sizes[axis] = (mask >> axis & 1) != 0 ? destination.sizes[axis] : 1;
  }
  if (is_broad && random.one_in(2)) return {random_type(random), random_layout(random, sizes)};
  const bool is_alike = mask == 31 || random.one_in(2);
  return {DataType::f32,
          is_alike ? dense_layout_like(destination, sizes) : row_major_layout(sizes)};
}

void add_post_ops(Random& random, Problem& problem, bool is_broad) {
  problem.post_ops.resize(random.one_in(40) ? max_post_ops : random.pick({1, 1, 1, 2, 3}));
  for (PostOp& post_op : problem.post_ops) {
    using enum Operation;
    post_op.operation =
        random.one_in(3) ? random.pick({relu, linear, clip, add, multiply}) : random.up_to(select);
    post_op.alpha = random.pick({0.0F, 0.25F, 1.0F, -1.5F});
    post_op.beta = random.pick({0.0F, 0.5F, 1.0F, 2.0F, 3.0F, -1.0F, 1.7F});
    if (post_op.operation == soft_relu && post_op.alpha == 0) post_op.alpha = 1;
    if (random.one_in(5)) post_op.scale = -0.7F;
    const Layout& destination = problem.destination.layout;
    if (takes_operand(post_op.operation)) {
      post_op.operand = random_operand(random, destination, is_broad);
    }
    if (post_op.operation == select) {
      post_op.condition = random_operand(random, destination, is_broad);
    }
  }
}

// The start and the empty value of either oneDNN or the frameworks.
void choose_extremum_rules(Random& random, Problem& problem) {
  const DataTypeTraits type = traits(problem.destination.type);
  const bool is_max = problem.reduction == Reduction::max;
  problem.nan_rule = random.one_in(3) ? NanRule::propagate : NanRule::skip;
  problem.extremum_start = is_max ? type.lowest : type.highest;
  if (random.one_in(problem.nan_rule == NanRule::skip ? 5 : 1)) {
    problem.extremum_start = is_max ? -infinity : infinity;
  }
  problem.empty_value = random.one_in(6) ? 0 : problem.extremum_start;
}

void quantize(Random& random, Tensor& tensor) {
  if (traits(tensor.type).is_float) return;
  tensor.scale = random.pick({1.0F, 0.5F, 0.1F, 0.037F, 3.0F});
  tensor.zero_point =
      static_cast<int32_t>(random.between(tensor.type == DataType::u8 ? 0 : -100, 127));
}

void vary_tensors(Random& random, Problem& problem) {
  if (random.one_in(2)) problem.destination.type = random_type(random);
  for (Tensor* tensor : {&problem.source, &problem.destination}) {
    if (random.one_in(3)) tensor->layout = random_layout(random, sizes_of(tensor->layout));
  }
  if (!random.one_in(3)) return;
  quantize(random, problem.source);
  quantize(random, problem.destination);
  if (problem.source.type == problem.destination.type && random.one_in(2)) {
    problem.destination.scale = problem.source.scale;
    if (random.one_in(2)) problem.destination.zero_point = problem.source.zero_point;
  }
}

bool can_go_backward(const Problem& problem) {
  return traits(problem.source.type).is_float && traits(problem.destination.type).is_float &&
         problem.reduction <= Reduction::mean;
}

}  // namespace

int64_t Shape::work() const {
  int64_t taps = batch * channels;
  int64_t inputs = batch * std::max<int64_t>(channels, 4);
  for (const Axis& axis : axes) {
    taps *= axis.adaptive ? axis.input + axis.output
                          : axis.output * std::clamp<int64_t>(axis.input, 1, axis.kernel);
    inputs *= std::max(axis.input, axis.output);
  }
  return taps + 4 * inputs;
}

Axis axis_of(int64_t input, int64_t kernel, int64_t stride, int64_t padding) {
  return {input, (input + 2 * padding - kernel) / stride + 1, kernel, stride, 1, padding, padding};
}

Problem dense_problem(Reduction reduction, DataType type, Format format, int64_t batch,
                      int64_t channels, const std::array<Axis, 3>& axes) {
  Problem problem;
  problem.reduction = reduction;
  problem.axes = axes;
  problem.source = {type, layout_of(format, std::array{batch, channels, axes[0].input,
                                                       axes[1].input, axes[2].input})};
  problem.destination = {type, layout_of(format, std::array{batch, channels, axes[0].output,
                                                            axes[1].output, axes[2].output})};
  if (reduction == Reduction::max) {
    problem.extremum_start = problem.empty_value = traits(type).lowest;
  }
  return problem;
}

void add_indices(Problem& problem, IndexKind kind) {
  const Layout& destination = problem.destination.layout;
  const DataType tap_type = tap_count(problem) <= 256 ? DataType::u8 : DataType::s32;
  problem.index_kind = kind;
  problem.indices = {kind == IndexKind::tap ? tap_type : DataType::s64,
                     dense_layout_like(destination, sizes_of(destination))};
}

Problem common_problem(Random& random) {
  return common_problem(random, random_shape(random, false));
}

Problem common_problem(Random& random, const Shape& shape) {
  using enum DataType;
  const Reduction reduction = random.pick({Reduction::max, Reduction::mean});
  const DataType type = random.pick({f32, f32, f32, f32, bf16, f16, s8, u8});
  const Format format =
      random.one_in(3) ? random.up_to(Format::channels_last) : random.up_to(Format::blocked_16);
  Problem problem = dense_problem(reduction, type, format, shape.batch, shape.channels, shape.axes);
  problem.divisor = random.up_to(Divisor::real_elements);
  if (random.one_in(6)) problem.ties = Ties::away_from_zero;
  if (can_go_backward(problem) && random.one_in(3)) problem.direction = Direction::backward;
  if (problem.is_extremum()) {
    choose_extremum_rules(random, problem);
    if (!problem.is_forward() || random.one_in(2)) {
      add_indices(problem, feasible(problem, IndexKind::tap));
    }
  }
  if (problem.is_forward() && type == f32 && random.one_in(5)) add_post_ops(random, problem, false);
  for (Tensor* tensor : {&problem.source, &problem.destination, &problem.indices}) {
    if (random.one_in(8)) tensor->layout.offset = random.between(1, 100);
  }
  problem.mends_overflow = random.one_in(2);
  return problem;
}

Problem broad_problem(Random& random) {
  Shape shape = random_shape(random, true);
  if (random.one_in(40)) make_degenerate(random, shape);
  return broad_problem(random, shape);
}

Problem broad_problem(Random& random, const Shape& shape) {
  const Reduction reduction = random.one_in(2) ? random.pick({Reduction::max, Reduction::mean})
                                               : random.up_to(Reduction::lp);
  const DataType type = random_type(random);
  Problem problem = dense_problem(reduction, type, random.up_to(Format::blocked_16), shape.batch,
                                  shape.channels, shape.axes);
  vary_tensors(random, problem);
  problem.divisor = random.up_to(Divisor::fixed);
  problem.fixed_divisor = random.pick({1, 2, 7, 14, -3, 1000});
  problem.power = random.pick({1.0, 2.0, 2.0, 3.0, 0.5, 2.5, 40.0, infinity, -infinity});
  problem.ties = random.up_to(Ties::away_from_zero);
  problem.empty_value = random.pick<double>({0, 0, 0, 2.5, NAN});
  if (can_go_backward(problem) && random.one_in(3)) problem.direction = Direction::backward;
  if (problem.is_extremum()) {
    choose_extremum_rules(random, problem);
    const auto flat_kind =
        random.pick({IndexKind::plane, IndexKind::tensor, IndexKind::tensor_column_major});
    if (!problem.is_forward() || random.one_in(2)) {
      add_indices(problem, feasible(problem, random.one_in(2) ? IndexKind::tap : flat_kind));
      Tensor& indices = problem.indices;
      if (indices.type == DataType::u8 && random.one_in(4)) indices.type = DataType::s32;
      if (random.one_in(6)) indices.layout = random_layout(random, sizes_of(indices.layout));
    }
  }
  problem.sum_skips_nan =
      problem.is_forward() && !problem.is_extremum() && !problem.is_norm() && random.one_in(4);
  if (problem.is_forward() && random.one_in(3)) add_post_ops(random, problem, true);
  problem.mends_overflow = random.one_in(2);
  problem.source.is_boolean = type == DataType::u8 && !problem.is_quantized() && random.one_in(2);
  return problem;
}

}  // namespace pool::test
