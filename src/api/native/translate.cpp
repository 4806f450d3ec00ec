#include "api/native/translate.hpp"

#include <algorithm>
#include <cinttypes>

#include "api/native/conventions.hpp"
#include "common/arithmetic.hpp"

namespace pool::native {
namespace {

// `number` counts the layout's own spatial axes.
const char* axis_name(const Layout& layout, int number) {
  constexpr std::array names = {"depth", "height", "width"};
  return names[5 - layout.rank + number];
}

int64_t field(const int64_t* values, int number, int64_t lowest, const char* name) {
  POOL_REQUIRE(values[number] >= lowest && values[number] <= max_extent,
               "%s[%d] must be from %" PRId64 " to 2^62 - 1, not %" PRId64, name, number, lowest,
               values[number]);
  return values[number];
}

// Without the sizes.
Axis fixed_window(const pool_desc_t& desc, int number) {
  Axis axis;
  axis.kernel = field(desc.kernel_size, number, 1, "kernel_size");
  axis.stride = field(desc.stride, number, 1, "stride");
  axis.dilation = std::max<int64_t>(field(desc.dilation, number, 0, "dilation"), 1);
  checked_multiply(axis.kernel - 1, axis.dilation, "kernel_size times dilation");
  if (desc.padding == POOL_PADDING_EXPLICIT) {
    axis.pad_before = field(desc.padding_before, number, 0, "padding_before");
    axis.pad_after = field(desc.padding_after, number, 0, "padding_after");
  }
  return axis;
}

void pad_to_same(Axis& axis, bool odd_unit_goes_after) {
  axis.output = divide_up(axis.input, axis.stride);
  const int64_t reach = (axis.output - 1) * axis.stride + axis.span();
  const int64_t total = std::max<int64_t>(reach - axis.input, 0);
  axis.pad_before = odd_unit_goes_after ? total / 2 : total - total / 2;
  axis.pad_after = total - axis.pad_before;
}

// Windows that tile the input evenly are fixed ones, which have faster kernels.
Axis adaptive_axis(int64_t input, int64_t output) {
  if (output == 0 || input % output != 0)
    return {.input = input, .output = output, .adaptive = true};
  const int64_t size = input / output;
  return {.input = input, .output = output, .kernel = size, .stride = output == 1 ? 1 : size};
}

Axis pooling_axis(const pool_desc_t& desc, const Layout& source, int number) {
  const int64_t input = source.sizes[2 + number];
  const char* const name = axis_name(source, number);
  if (desc.window != POOL_WINDOW_FIXED) {
    POOL_REQUIRE(input > 0, "global and adaptive windows need an input whose %s is not 0", name);
    const bool is_global = desc.window == POOL_WINDOW_GLOBAL;
    return adaptive_axis(input, is_global ? 1 : field(desc.output_size, number, 0, "output_size"));
  }
  Axis axis = fixed_window(desc, number);
  axis.input = input;
  if (desc.padding == POOL_PADDING_EXPLICIT) {
    axis.output =
        output_size(convention(desc.convention), axis, desc.rounding == POOL_ROUNDING_CEIL, name);
  } else {
    pad_to_same(axis, desc.padding == POOL_PADDING_SAME_UPPER);
  }
  return axis;
}

// What the windows cover, less the padding.
int64_t unpooled_size(const pool_desc_t& desc, const Layout& pooled, int number) {
  POOL_REQUIRE(desc.window == POOL_WINDOW_FIXED,
               "only a fixed window implies the size of an unpooled tensor");
  const char* const what = "the unpooled size";
  const Axis axis = fixed_window(desc, number);
  const int64_t windows = pooled.sizes[2 + number];
  if (desc.padding != POOL_PADDING_EXPLICIT) return checked_multiply(windows, axis.stride, what);
  const int64_t reach =
      checked_add(checked_multiply(windows - 1, axis.stride, what), axis.span(), what);
  POOL_REQUIRE(reach >= axis.pad_before + axis.pad_after,
               "the padding exceeds what the windows cover along the %s",
               axis_name(pooled, number));
  return reach - axis.pad_before - axis.pad_after;
}

void require_same_rank(const Tensor& input, const Tensor& output) {
  POOL_REQUIRE(input.layout.rank == output.layout.rank, "input has rank %d, but output has rank %d",
               input.layout.rank, output.layout.rank);
}

Tensor lifted(Tensor tensor) {
  tensor.layout = with_three_spatial_axes(tensor.layout);
  return tensor;
}

IndexKind index_kind(const pool_desc_t& desc) {
  using enum IndexKind;
  const IndexKind usual = convention(desc.convention).index_kind;
  return std::array{none, usual, plane, tensor, tensor_column_major}[desc.indices];
}

// The entry 0 of each table is the convention's choice.
void override_convention(const pool_desc_t& desc, Problem& problem) {
  // PyTorch has no SAME padding, and the libraries that have it leave it out of a mean.
  if (desc.convention == POOL_CONVENTION_PYTORCH && desc.padding != POOL_PADDING_EXPLICIT)
    problem.divisor = Divisor::real_elements;
  problem.divisor = std::array{problem.divisor, Divisor::whole_kernel, Divisor::padded_window,
                               Divisor::real_elements}[desc.divisor];
  problem.nan_rule =
      std::array{problem.nan_rule, NanRule::propagate, NanRule::skip, NanRule::skip}[desc.nan_rule];
  problem.sum_skips_nan = desc.nan_rule == POOL_NAN_SKIP_IN_SUMS_TOO && !problem.is_extremum();
  problem.ties = std::array{problem.ties, Ties::to_even, Ties::away_from_zero}[desc.ties];
  const bool divides = desc.reduction == POOL_MEAN || desc.reduction == POOL_ROOT_MEAN_SQUARE;
  if (divides && desc.divisor_override != 0) {
    POOL_REQUIRE(desc.reduction == POOL_MEAN || desc.divisor_override > 0,
                 "the divisor_override of a root mean square must be positive");
    problem.divisor = Divisor::fixed;
    problem.fixed_divisor = desc.divisor_override;
  }
}

// The mean of stored integers, rounded as it is, has their zero point already.
void round_before_zero_point(Problem& problem) {
  Tensor& source = problem.source;
  Tensor& destination = problem.destination;
  if (problem.reduction != Reduction::mean || problem.divisor != Divisor::real_elements ||
      traits(source.type).is_float || source.type != destination.type ||
      source.scale != destination.scale || source.zero_point != destination.zero_point) {
    return;
  }
  problem.empty_value = static_cast<double>(source.zero_point) * source.scale;
  source.zero_point = destination.zero_point = 0;
}

// Extrema and plain means of booleans are 0 or 1 already.
void saturate_to_boolean(Problem& problem) {
  problem.empty_value = std::clamp(problem.empty_value, 0.0, 1.0);
  const bool is_average = problem.reduction == Reduction::mean && problem.divisor != Divisor::fixed;
  if (problem.source.is_boolean && (problem.is_extremum() || is_average)) return;
  PostOp& clip = problem.post_ops.emplace_back();
  clip.operation = Operation::clip;
  clip.beta = 1;
}

}  // namespace

Dims infer_output_sizes(const pool_desc_t& desc, const Layout& input) {
  POOL_REQUIRE(desc.operation != POOL_BACKWARD,
               "the output of POOL_BACKWARD cannot be inferred: it has the forward input's shape");
  Dims sizes = input.sizes;
  for (int number = 0; number < input.rank - 2; ++number) {
    sizes[2 + number] = desc.operation == POOL_UNPOOL ? unpooled_size(desc, input, number)
                                                      : pooling_axis(desc, input, number).output;
  }
  return sizes;
}

Problem to_problem(const pool_desc_t& desc, const Tensor& input, const Tensor& output) {
  using enum Reduction;
  require_same_rank(input, output);
  const bool is_forward = desc.operation == POOL_FORWARD;
  const Tensor& source = is_forward ? input : output;
  const Tensor& pooled = is_forward ? output : input;
  const int rank = source.layout.rank;

  Problem problem;
  problem.direction = is_forward ? Direction::forward : Direction::backward;
  problem.reduction = std::array{max, min, sum, mean, root_mean_square, lp}[desc.reduction];
  if (problem.reduction == lp) {
    problem.power = desc.power;
    problem.scales_to_whole_kernel = desc.scales_to_whole_kernel != 0;
  }
  for (int number = 0; number < rank - 2; ++number) {
    const Axis axis = pooling_axis(desc, source.layout, number);
    POOL_REQUIRE(pooled.layout.sizes[2 + number] == axis.output,
                 "the %s must have a %s of %" PRId64 ", not %" PRId64,
                 is_forward ? "output" : "input", axis_name(source.layout, number), axis.output,
                 pooled.layout.sizes[2 + number]);
    problem.axes[5 - rank + number] = axis;
  }
  problem.source = lifted(source);
  problem.destination = lifted(pooled);
  problem.index_kind = index_kind(desc);
  if (problem.has_indices()) problem.indices = {DataType::s64, problem.destination.layout};
  apply(convention(desc.convention), problem);
  override_convention(desc, problem);
  if (convention(desc.convention).rounds_stored_means) round_before_zero_point(problem);
  if (is_forward && output.is_boolean) saturate_to_boolean(problem);
  return problem;
}

Unpool to_unpool(const pool_desc_t& desc, const Tensor& input, const Tensor& output) {
  require_same_rank(input, output);
  POOL_SUPPORT(input.is_boolean == output.is_boolean, "unpooling keeps the input's type");
  return {lifted(input), lifted(output), index_kind(desc)};
}

}  // namespace pool::native
