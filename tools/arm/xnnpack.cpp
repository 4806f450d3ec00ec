#include "xnnpack.hpp"

#include <xnnpack.h>

#include <cmath>

namespace bench {
namespace {

using Call = std::function<void()>;

// An operator, as far as it has come.
struct Operator {
  Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  ~Operator() { xnn_delete_operator(handle); }

  void* workspace() {
    memory.resize(workspace_bytes / cache_line + 2);
    return memory.data();
  }

  struct alignas(cache_line) Line {
    std::byte bytes[cache_line];
  };

  xnn_operator_t handle = nullptr;
  size_t workspace_bytes = 0;
  size_t alignment = 0;
  std::vector<Line> memory;
};

// Runs its steps, and is empty if one refuses.
template <class Steps>
Call prepared(const Steps& steps) {
  const auto made = std::make_shared<Operator>();
  if (!steps(*made)) return nullptr;
  return [made] { xnn_run_operator(made->handle, nullptr); };
}

uint32_t padding_after(const Axis& axis) {
  return std::max<int64_t>(
      (axis.output - 1) * axis.stride + axis.span() - axis.input - axis.padding, 0);
}

class Layer {
 public:
  Layer(const Problem& problem, const Tensors& tensors)
      : shape_(problem.shape), from_(tensors.source.data()), to_(tensors.destination.data()) {}

  template <class T, class... Limits>
  Call maximum(auto create, auto reshape, auto set_up, Limits... limits) const {
    return prepared([&](Operator& it) {
      size_t height = 0, width = 0;
      return with_window(create, rows_.dilation + 1, columns_.dilation + 1, limits..., 0,
                         &it.handle) &&
             with_sizes(reshape, it.handle, &height, &width) &&
             set_up(it.handle, static_cast<T*>(from_), static_cast<T*>(to_)) == 0;
    });
  }

  template <class T, class... Limits>
  Call mean(auto create, auto reshape, auto set_up, Limits... limits) const {
    return prepared([&](Operator& it) {
      size_t height = 0, width = 0;
      return rows_.dilation + columns_.dilation == 0 &&
             with_window(create, limits..., 0, &it.handle) &&
             with_sizes(reshape, it.handle, &it.workspace_bytes, &it.alignment, &height, &width) &&
             set_up(it.handle, it.workspace(), static_cast<T*>(from_), static_cast<T*>(to_)) == 0;
    });
  }

  Call global_mean(xnn_datatype type) const {
    return prepared([&](Operator& it) {
      const xnn_quantization_params plain = {0, 1};
      const bool converts = type != xnn_datatype_fp32;  // or else a workspace makes it crash
      const int64_t axis = 1;
      const size_t sizes[] = {static_cast<size_t>(shape_.batch),
                              static_cast<size_t>(rows_.input * columns_.input),
                              static_cast<size_t>(shape_.channels)};
      return rows_.kernel == rows_.input && columns_.kernel == columns_.input &&
             rows_.output * columns_.output == 1 &&
             xnn_create_reduce_nd(xnn_reduce_mean, type, &plain, &plain, 0, &it.handle) == 0 &&
             xnn_reshape_reduce_nd(it.handle, 1, &axis, 3, sizes, &it.workspace_bytes,
                                   &it.alignment, nullptr) == 0 &&
             xnn_setup_reduce_nd(it.handle, converts ? it.workspace() : nullptr, from_, to_) == 0;
    });
  }

 private:
  bool with_window(auto create, auto... rest) const {
    return create(rows_.padding, padding_after(columns_), padding_after(rows_), columns_.padding,
                  rows_.kernel, columns_.kernel, rows_.stride, columns_.stride, rest...) == 0;
  }
  bool with_sizes(auto reshape, xnn_operator_t handle, auto... rest) const {
    return reshape(handle, shape_.batch, rows_.input, columns_.input, shape_.channels,
                   shape_.channels, shape_.channels, rest..., nullptr) == 0;
  }

  const Shape& shape_;
  const Axis& rows_ = shape_.axes[1];
  const Axis& columns_ = shape_.axes[2];
  void* from_;
  void* to_;
};

#define STEPS(name) xnn_create_##name, xnn_reshape_##name, xnn_setup_##name

std::vector<Call> candidates(const Layer& layer, Type type, bool is_max) {
  if (type == Type::f32 && is_max)
    return {layer.maximum<float>(STEPS(max_pooling2d_nhwc_f32), -INFINITY, INFINITY)};
  if (type == Type::f16 && is_max)
    return {layer.maximum<void>(STEPS(max_pooling2d_nhwc_f16), -INFINITY, INFINITY)};
  if (type == Type::u8 && is_max)
    return {layer.maximum<uint8_t>(STEPS(max_pooling2d_nhwc_u8), 0, 255)};
  if (type == Type::f32) {
    return {layer.mean<float>(STEPS(average_pooling2d_nhwc_f32), -INFINITY, INFINITY),
            layer.global_mean(xnn_datatype_fp32)};
  }
  if (type == Type::f16) {
    return {layer.mean<void>(STEPS(average_pooling2d_nhwc_f16), -INFINITY, INFINITY),
            layer.global_mean(xnn_datatype_fp16)};
  }
  if (type != Type::u8) return {};
  return {layer.mean<uint8_t>(STEPS(average_pooling2d_nhwc_qu8), 0, 1.0F, 0, 1.0F, 0, 255),
          layer.global_mean(xnn_datatype_quint8)};
}

}  // namespace

std::vector<Call> xnnpack_calls(const Problem& problem, const Tensors& tensors) {
  const std::string layout = layout_of(problem);
  const bool is_channels_last = layout == "nhwc" || layout == "nwc" || layout == "axb";
  if (xnn_initialize(nullptr) != 0 || problem.pass != Pass::inference || !is_channels_last ||
      problem.shape.spatial_rank > 2 || problem.types.source != problem.types.destination)
    return {};
  std::vector<Call> calls = candidates(Layer(problem, tensors), problem.types.source,
                                       problem.algorithm == Algorithm::max);
  std::erase(calls, nullptr);
  return calls;
}

}  // namespace bench
