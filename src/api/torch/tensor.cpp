#include "api/torch/tensor.hpp"

#include <algorithm>
#include <array>

namespace pool::torch {
namespace {

// The axis that lies `depth` places from the innermost.
size_t axis_at(size_t depth, size_t rank, bool is_channels_last) {
  if (!is_channels_last) return rank - 1 - depth;
  return depth == 0 ? 1 : depth == rank - 1 ? 0 : rank - depth;
}

template <class Value>
Value ask(int32_t (*query)(RawTensor*, Value*), const Tensor& tensor) {
  Value value = {};
  query(tensor.get(), &value);
  return value;
}

}  // namespace

Tensor Tensor::adopt(const RawTensor& result) {
  RawTensor* handle = nullptr;
  if (runtime.new_undefined(&handle) != 0) throw std::bad_alloc();
  handle->implementation = result.implementation;  // an undefined one has no count of references
  return Tensor(handle);
}

Tensor Tensor::allocate(Sizes sizes, int32_t type, bool is_channels_last) {
  std::array<int64_t, 5> strides = {};
  int64_t stride = 1;
  for (size_t depth = 0; depth < sizes.size(); ++depth) {
    const size_t axis = axis_at(depth, sizes.size(), is_channels_last);
    strides[axis] = stride;
    stride *= sizes[axis];
  }
  RawTensor* handle = nullptr;
  runtime.new_strided(std::ssize(sizes), sizes.data(), strides.data(), type, runtime.cpu, 0,
                      &handle);
  return Tensor(handle);
}

bool Tensor::is_plain() const {
  const RawTensor& raw = *handle_;
  return *static_cast<const void* const*>(raw.implementation) == runtime.plain_virtual_table &&
         !runtime.has_python_dispatch(raw) && !runtime.is_negated(raw) &&
         !runtime.is_implicit_zero(raw) &&
         (runtime.has_names == nullptr || !runtime.has_names(raw.implementation)) &&
         ask(runtime.device_of, *this) == runtime.cpu;
}

bool Tensor::needs_derivatives() const {
  const RawTensor& raw = *handle_;
  return (runtime.records_gradients() && runtime.requires_gradient(raw.implementation)) ||
         runtime.tangent_of(raw.implementation, 0, raw).implementation !=
             runtime.undefined_implementation;
}

int32_t Tensor::type() const { return ask(runtime.type_of, *this); }

Sizes Tensor::sizes() const {
  return {ask(runtime.sizes_of, *this), static_cast<size_t>(ask(runtime.rank_of, *this))};
}

Sizes Tensor::strides() const {
  return {ask(runtime.strides_of, *this), static_cast<size_t>(ask(runtime.rank_of, *this))};
}

// Asking for a pointer to write through would copy a tensor that was cloned lazily.
void* Tensor::data() const { return const_cast<void*>(ask(runtime.data_of, *this)); }

bool Tensor::is_dense(bool is_channels_last) const {
  const Sizes shape = sizes();
  const Sizes steps = strides();
  int64_t expected = 1;
  for (size_t depth = 0; depth < shape.size(); ++depth) {
    const size_t axis = axis_at(depth, shape.size(), is_channels_last);
    if (shape[axis] > 1 && steps[axis] != expected) return false;
    expected *= shape[axis];
  }
  return true;
}

// Strides must not fall from the channels outwards. Where all but the batch are as small as the
// channels' own, the order cannot be told, and the default one is meant.
bool Tensor::looks_channels_last() const {
  const Sizes shape = sizes();
  const Sizes steps = strides();
  if (shape.size() < 4 || steps[1] == 0) return false;
  int64_t reach = 0;
  for (size_t depth = 0; depth < shape.size(); ++depth) {
    const size_t axis = axis_at(depth, shape.size(), true);
    if (steps[axis] < reach || (axis == 0 && reach == steps[1])) return false;
    reach = steps[axis] * shape[axis];
  }
  return true;
}

}  // namespace pool::torch
