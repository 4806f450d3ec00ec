// Arm NN's Pooling2d and Pooling3d, translated into a Problem. 2D is 3D with a depth of 1.
#include <algorithm>
#include <cinttypes>

#include "api/native/call.hpp"
#include "api/native/conventions.hpp"
#include "cpu/base/float_environment.hpp"
#include "cpu/ops/pooling.hpp"
#include "pool/armnn.h"

namespace pool::armnn {
namespace {

using native::required;
using Descriptor2d = pool_armnn_pooling2d_descriptor_t;
using Descriptor3d = pool_armnn_pooling3d_descriptor_t;
using TensorInfo = pool_armnn_tensor_info_t;

constexpr std::array axis_names = {"depth", "height", "width"};

// What the two descriptors have in common.
struct Layer {
  uint32_t rank;
  bool is_channels_last;
  Reduction reduction;
  Divisor divisor;
  bool ceil_mode;
  std::array<Axis, 3> axes;  // without their sizes

  int first_axis() const { return 5 - static_cast<int>(rank); }
  // Where one of `axes` stands in a TensorInfo's shape.
  int place_of(int axis) const { return axis - first_axis() + (is_channels_last ? 1 : 2); }
};

Axis window(uint32_t size, uint32_t stride, uint32_t pad_before, uint32_t pad_after) {
  return {.kernel = size, .stride = stride, .pad_before = pad_before, .pad_after = pad_after};
}

template <class Descriptor>
Layer common_fields(const Descriptor& given, uint32_t rank, uint32_t plain,
                    uint32_t channels_last) {
  POOL_REQUIRE(given.pool_type <= POOL_ARMNN_L2, "unknown pool_type %u", given.pool_type);
  POOL_REQUIRE(given.output_shape_rounding <= POOL_ARMNN_CEILING,
               "unknown output_shape_rounding %u", given.output_shape_rounding);
  POOL_REQUIRE(given.padding_method <= POOL_ARMNN_EXCLUDE, "unknown padding_method %u",
               given.padding_method);
  POOL_REQUIRE(given.data_layout == plain || given.data_layout == channels_last,
               "data_layout %u is not a layout of rank %u", given.data_layout, rank);
  constexpr std::array reductions = {Reduction::max, Reduction::mean, Reduction::root_mean_square};
  const bool counts_padding = given.padding_method == POOL_ARMNN_IGNORE_VALUE;
  return {
      .rank = rank,
      .is_channels_last = given.data_layout == channels_last,
      .reduction = reductions[given.pool_type],
      .divisor = counts_padding ? Divisor::padded_window : Divisor::real_elements,
      .ceil_mode = given.output_shape_rounding == POOL_ARMNN_CEILING,
      .axes = {Axis{}, window(given.pool_height, given.stride_y, given.pad_top, given.pad_bottom),
               window(given.pool_width, given.stride_x, given.pad_left, given.pad_right)}};
}

Layer read_layer(const Descriptor2d& given) {
  return common_fields(given, 4, POOL_ARMNN_NCHW, POOL_ARMNN_NHWC);
}

Layer read_layer(const Descriptor3d& given) {
  Layer layer = common_fields(given, 5, POOL_ARMNN_NCDHW, POOL_ARMNN_NDHWC);
  layer.axes[0] = window(given.pool_depth, given.stride_z, given.pad_front, given.pad_back);
  return layer;
}

DataType data_type_of(const TensorInfo& info, const char* name) {
  switch (info.data_type) {
    case POOL_ARMNN_FLOAT16: return DataType::f16;
    case POOL_ARMNN_FLOAT32: return DataType::f32;
    case POOL_ARMNN_QASYMM_U8: return DataType::u8;
    case POOL_ARMNN_QSYMM_S16: return DataType::s16;
    case POOL_ARMNN_QASYMM_S8: return DataType::s8;
    case POOL_ARMNN_BFLOAT16: return DataType::bf16;
    default:
      fail(Status::invalid, "%s has a data_type, %u, that cannot be pooled", name, info.data_type);
  }
}

Tensor read_tensor(const Layer& layer, const TensorInfo* given, const char* name) {
  const TensorInfo& info = required(given, name);
  POOL_REQUIRE(info.rank == layer.rank, "%s must have rank %u, not %u", name, layer.rank,
               info.rank);
  std::array<int64_t, 5> sizes = {info.shape[0],
                                  info.shape[layer.is_channels_last ? info.rank - 1 : 1], 1};
  for (int axis = layer.first_axis(); axis < 3; ++axis)
    sizes[2 + axis] = info.shape[layer.place_of(axis)];
  Tensor tensor = {data_type_of(info, name),
                   layer.is_channels_last ? channels_last_layout(sizes) : row_major_layout(sizes)};
  if (!traits(tensor.type).is_float) {
    tensor.scale = info.scale;
    tensor.zero_point = info.offset;
  }
  return tensor;
}

// With all strides 0 there is one window. A size of 0, Arm NN's default, leaves it empty.
void make_single_window(Axis& axis) {
  axis.stride = axis.output = 1;
  if (axis.kernel == 0) axis.kernel = axis.pad_before = 1;
}

std::array<Axis, 3> sized_axes(const Layer& layer, const Layout& input) {
  std::array axes = layer.axes;
  const bool is_single_window = std::all_of(axes.begin() + layer.first_axis(), axes.end(),
                                            [](const Axis& axis) { return axis.stride == 0; });
  for (int number = layer.first_axis(); number < 3; ++number) {
    Axis& axis = axes[number];
    axis.input = input.sizes[2 + number];
    if (is_single_window) {
      make_single_window(axis);
    } else {
      axis.output = native::output_size(native::convention(POOL_CONVENTION_ARMNN), axis,
                                        layer.ceil_mode, axis_names[number]);
    }
    POOL_REQUIRE(axis.output <= UINT32_MAX, "the output's %s, %" PRId64 ", exceeds 32 bits",
                 axis_names[number], axis.output);
  }
  return axes;
}

template <class Descriptor>
pool_status_t infer_output(const TensorInfo* input_info, TensorInfo* output_info,
                           const Descriptor* descriptor) {
  return native::call([&] {
    const Layer layer = read_layer(required(descriptor, "descriptor"));
    const std::array axes = sized_axes(layer, read_tensor(layer, input_info, "input_info").layout);
    required(output_info, "output_info") = *input_info;
    for (int axis = layer.first_axis(); axis < 3; ++axis) {
      output_info->shape[layer.place_of(axis)] = static_cast<uint32_t>(axes[axis].output);
    }
  });
}

Problem to_problem(const Layer& layer, const TensorInfo* input_info,
                   const TensorInfo* output_info) {
  const DefaultFloatEnvironment environment;
  Problem problem;
  problem.reduction = layer.reduction;
  problem.source = read_tensor(layer, input_info, "input_info");
  problem.destination = read_tensor(layer, output_info, "output_info");
  POOL_REQUIRE(problem.source.type == problem.destination.type,
               "input_info and output_info must have the same data_type");
  problem.axes = sized_axes(layer, problem.source.layout);
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t given = problem.destination.layout.sizes[2 + axis];
    POOL_REQUIRE(given == problem.axes[axis].output,
                 "output_info must have a %s of %" PRId64 ", not %" PRId64, axis_names[axis],
                 problem.axes[axis].output, given);
  }
  native::apply(native::convention(POOL_CONVENTION_ARMNN), problem);
  problem.divisor = layer.divisor;
  return problem;
}

template <class Descriptor>
pool_status_t compute(const Buffers& buffers, const TensorInfo* input_info,
                      const TensorInfo* output_info, const Descriptor* descriptor) {
  return native::call([&] {
    const Layer layer = read_layer(required(descriptor, "descriptor"));
    Plan(to_problem(layer, input_info, output_info)).execute(buffers, native::thread_limit());
  });
}

}  // namespace
}  // namespace pool::armnn

using namespace pool::armnn;

pool_status_t pool_armnn_pooling2d_infer_output(const TensorInfo* input_info,
                                                TensorInfo* output_info,
                                                const Descriptor2d* descriptor) {
  return infer_output(input_info, output_info, descriptor);
}

pool_status_t pool_armnn_pooling3d_infer_output(const TensorInfo* input_info,
                                                TensorInfo* output_info,
                                                const Descriptor3d* descriptor) {
  return infer_output(input_info, output_info, descriptor);
}

pool_status_t pool_armnn_pooling2d(const void* input, void* output, const TensorInfo* input_info,
                                   const TensorInfo* output_info, const Descriptor2d* descriptor) {
  return compute({input, output}, input_info, output_info, descriptor);
}

pool_status_t pool_armnn_pooling3d(const void* input, void* output, const TensorInfo* input_info,
                                   const TensorInfo* output_info, const Descriptor3d* descriptor) {
  return compute({input, output}, input_info, output_info, descriptor);
}
