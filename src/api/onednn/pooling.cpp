#include "api/onednn/pooling.hpp"

#include <algorithm>
#include <cinttypes>

#include "common/arithmetic.hpp"

namespace pool::onednn {
namespace {

// `place` counts the spatial axes that the tensors have.
Axis axis_of(const PoolingDesc& desc, int place) {
  return {.input = desc.given_source().sizes[2 + place],
          .output = desc.given_destination().sizes[2 + place],
          .kernel = desc.kernel[place],
          .stride = desc.strides[place],
          .dilation = checked_add(desc.dilation[place], 1, "the dilation"),
          .pad_before = desc.pad_before[place],
          .pad_after = desc.pad_after[place]};
}

void validate_axis(const Axis& axis, int algorithm, const char* name) {
  validate(axis, name);
  POOL_REQUIRE(axis.pad_after >= -axis.stride, "padding_r cuts more than one stride off the %s",
               name);
  const int64_t span = axis.span();
  const int64_t output = (axis.input + axis.pad_before + axis.pad_after - span) / axis.stride + 1;
  POOL_REQUIRE(axis.output == output,
               "the destination's %s is %" PRId64 ", but the window gives %" PRId64, name,
               axis.output, output);
  POOL_REQUIRE(algorithm != algorithm::average_without_padding ||
                   (axis.pad_before < span && axis.pad_after < span && axis.dilation <= axis.input),
               "the padding or dilation along the %s could leave a window nothing to average",
               name);
}

void validate_tensors(const Generation& generation, const MemoryDesc& source,
                      const MemoryDesc& destination) {
  validate(generation, source, "the source");
  validate(generation, destination, "the destination");
  POOL_SUPPORT(!has_runtime_sizes(source) && !has_runtime_sizes(destination),
               "pooling takes no run-time sizes or strides");
  POOL_REQUIRE(source.rank >= 3 && source.rank <= 5, "the source has rank %d, outside 3 to 5",
               source.rank);
  POOL_REQUIRE(destination.rank == source.rank, "the destination has rank %d, the source %d",
               destination.rank, source.rank);
  POOL_REQUIRE(source.sizes[0] == destination.sizes[0] && source.sizes[1] == destination.sizes[1],
               "the source and the destination differ in batch or channels");
}

// What oneDNN writes into the descriptor. It has no bearing on how we compute.
int accumulator_type(const Generation& generation, int source, int destination) {
  const auto either_is = [&](int type) { return source == type || destination == type; };
  const bool from_bytes = source == data_type::s8 || source == data_type::u8;
  if (generation.accumulates_bytes_in_s32 && from_bytes && destination != data_type::f32)
    return data_type::s32;
  if (either_is(data_type::f16)) return data_type::f16;
  return either_is(data_type::f32) || either_is(data_type::bf16) ? data_type::f32 : data_type::s32;
}

// Leaves a decided `desc` alone. Otherwise it follows `model`, or is row-major without one.
MemoryDesc decided(const MemoryDesc& desc, const MemoryDesc* model) {
  if (desc.format != format_kind::any) return desc;
  const auto sizes = std::span(desc.sizes).first(desc.rank);
  const bool follows =
      model != nullptr && model->rank == desc.rank && model->format == format_kind::blocked;
  return describe(follows ? dense_layout_like(to_layout(*model), sizes) : row_major_layout(sizes),
                  desc.type);
}

int workspace_type(const PoolingDesc& desc) {
  int64_t taps = 1;
  for (int place = 0; place < desc.given_source().rank - 2; ++place)
    taps = saturating_multiply(taps, desc.kernel[place]);
  return taps <= UINT8_MAX ? data_type::u8 : data_type::s32;
}

// Unlike oneDNN's, it is dense and starts at 0 even when the destination is a view.
MemoryDesc forward_workspace(const PoolingDesc& desc, const MemoryDesc& destination) {
  Layout layout = to_layout(destination);
  layout.offset = 0;
  if (layout.extent() != layout.padded_element_count())
    layout = dense_layout_like(layout, std::span(destination.sizes).first(layout.rank));
  return describe(layout, workspace_type(desc));
}

const MemoryDesc& backward_workspace(const PoolingDesc& desc, const Tensors* hint) {
  POOL_SUPPORT(hint != nullptr && hint->workspace.rank != 0,
               "the gradient of max needs a hint that is max pooling for training");
  const MemoryDesc& workspace = hint->workspace;
  const MemoryDesc& gradient = desc.destination_gradient;
  POOL_SUPPORT(workspace.type == workspace_type(desc) && workspace.rank == gradient.rank &&
                   std::equal(gradient.sizes.begin(), gradient.sizes.begin() + gradient.rank,
                              workspace.sizes.begin()),
               "the hint's workspace has another shape or type than this pooling needs");
  return workspace;
}

void translate(const MemoryDesc& desc, const char* name, Tensor& tensor) {
  tensor.type = computable_type(desc, name);
  tensor.layout = with_three_spatial_axes(to_layout(desc));
}

Operand to_operand(const Generation& generation, const MemoryDesc& desc, int rank,
                   const char* name) {
  POOL_REQUIRE(desc.rank == rank ||
                   (generation.broadcasts_trailing_axes && desc.rank > 0 && desc.rank < rank),
               "%s has rank %d, the destination %d", name, desc.rank, rank);
  Layout layout = to_layout(desc);
  for (; layout.rank < rank; ++layout.rank)
    layout.sizes[layout.rank] = layout.padded_sizes[layout.rank] = 1;
  return {computable_type(desc, name), with_three_spatial_axes(layout)};
}

std::vector<PostOp> to_post_ops(const Generation& generation, const PostOps& chain, int rank) {
  std::vector<PostOp> post_ops;
  post_ops.reserve(chain.entries.size());
  for (const PostOpEntry& entry : chain.entries) {
    POOL_SUPPORT(generation.has_pooling_post_ops, "pooling takes no post-ops in MKL-DNN 1.0");
    POOL_SUPPORT(
        entry.kind == PostOpEntry::Kind::eltwise || entry.kind == PostOpEntry::Kind::binary,
        "pooling takes only eltwise and binary post-ops");
    PostOp& post_op = post_ops.emplace_back(to_post_op(generation, entry));
    if (takes_operand(post_op.operation))
      post_op.operand = to_operand(generation, entry.operand, rank, "a post-op's operand");
    if (post_op.operation == Operation::select)
      post_op.condition = to_operand(generation, entry.condition, rank, "a post-op's condition");
  }
  return post_ops;
}

}  // namespace

PoolingDesc describe_pooling(const Generation& generation, const PoolingArguments& arguments) {
  const bool is_forward = arguments.direction == Direction::forward;
  POOL_REQUIRE(!is_forward || arguments.prop_kind == prop_kind::forward_training ||
                   arguments.prop_kind == prop_kind::forward_inference,
               "prop_kind %d is not a forward one", arguments.prop_kind);
  POOL_REQUIRE(arguments.source != nullptr, "the source's descriptor is null");
  POOL_REQUIRE(arguments.destination != nullptr, "the destination's descriptor is null");
  POOL_REQUIRE(arguments.strides != nullptr, "strides is null");
  POOL_REQUIRE(arguments.kernel != nullptr, "kernel is null");
  POOL_REQUIRE(arguments.pad_before != nullptr, "padding_l is null");
  POOL_REQUIRE(arguments.algorithm == algorithm::max ||
                   arguments.algorithm == algorithm::average_with_padding ||
                   arguments.algorithm == algorithm::average_without_padding,
               "alg_kind %d is not a pooling algorithm", arguments.algorithm);
  const MemoryDesc& source = *arguments.source;
  const MemoryDesc& destination = *arguments.destination;
  POOL_REQUIRE(!is_forward || source.format != format_kind::any,
               "the source cannot have format `any`");
  validate_tensors(generation, source, destination);

  PoolingDesc desc;
  desc.primitive_kind = generation.pooling_kind;
  desc.prop_kind = is_forward ? arguments.prop_kind : prop_kind::backward_data;
  desc.algorithm = arguments.algorithm;
  (is_forward ? desc.source : desc.source_gradient) = source;
  (is_forward ? desc.destination : desc.destination_gradient) = destination;
  desc.accumulator_type = accumulator_type(generation, source.type, destination.type);
  constexpr std::array axis_names = {"depth", "height", "width"};
  for (int place = 0; place < source.rank - 2; ++place) {
    desc.strides[place] = arguments.strides[place];
    desc.kernel[place] = arguments.kernel[place];
    desc.dilation[place] = arguments.dilation != nullptr ? arguments.dilation[place] : 0;
    desc.pad_before[place] = arguments.pad_before[place];
    desc.pad_after[place] =
        (arguments.pad_after != nullptr ? arguments.pad_after : arguments.pad_before)[place];
    validate_axis(axis_of(desc, place), desc.algorithm, axis_names[place + 5 - source.rank]);
  }
  return desc;
}

Tensors choose_tensors(const Generation& generation, const PoolingDesc& desc, const Tensors* hint) {
  Tensors tensors;
  if (desc.is_forward() || generation.backward_any_follows_source) {
    tensors.source = decided(desc.given_source(), hint != nullptr ? &hint->source : nullptr);
    tensors.destination = decided(desc.given_destination(), &tensors.source);
  } else {
    tensors.destination =
        decided(desc.given_destination(), hint != nullptr ? &hint->destination : nullptr);
    tensors.source = decided(desc.given_source(), &tensors.destination);
  }
  if (desc.algorithm == algorithm::max && desc.prop_kind != prop_kind::forward_inference) {
    tensors.workspace = desc.is_forward() ? forward_workspace(desc, tensors.destination)
                                          : backward_workspace(desc, hint);
  }
  return tensors;
}

void choose_operand_layouts(PostOps& post_ops, const MemoryDesc& destination) {
  for (PostOpEntry& entry : post_ops.entries) {
    for (MemoryDesc* operand : {&entry.operand, &entry.condition}) {
      if (operand->rank == 0) continue;
      const bool is_vector =
          std::count(operand->sizes.begin(), operand->sizes.begin() + operand->rank, 1) ==
          operand->rank - 1;
      *operand = decided(*operand, is_vector ? nullptr : &destination);
    }
  }
}

Problem to_problem(const Generation& generation, const PoolingDesc& desc, const Tensors& tensors,
                   const Attributes& attributes) {
  require_ordinary(attributes);
  POOL_SUPPORT(attributes.scales.empty() && attributes.zero_points.empty(),
               "pooling takes no scales or zero points");
  const int rank = tensors.source.rank;
  Problem problem;
  problem.direction = desc.is_forward() ? Direction::forward : Direction::backward;
  for (int place = 0; place < rank - 2; ++place)
    problem.axes[place + 5 - rank] = axis_of(desc, place);
  translate(tensors.source, "the source", problem.source);
  translate(tensors.destination, "the destination", problem.destination);
  if (tensors.workspace.rank != 0) {
    translate(tensors.workspace, "the workspace", problem.indices);
    problem.index_kind = IndexKind::tap;
  }
  if (desc.algorithm == algorithm::max) {
    problem.extremum_start = problem.empty_value = traits(problem.destination.type).lowest;
  } else {
    problem.reduction = Reduction::mean;
    problem.divisor = desc.algorithm == algorithm::average_with_padding ? Divisor::whole_kernel
                                                                        : Divisor::real_elements;
  }
  POOL_SUPPORT(desc.is_forward() || attributes.post_ops.entries.empty(),
               "the backward pass takes no post-ops");
  problem.post_ops = to_post_ops(generation, attributes.post_ops, rank);
  return problem;
}

}  // namespace pool::onednn
