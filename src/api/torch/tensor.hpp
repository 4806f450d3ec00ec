// An owned PyTorch tensor, and how its elements lie.
#pragma once

#include <memory>
#include <span>

#include "api/torch/runtime.hpp"

namespace pool::torch {

using Sizes = std::span<const int64_t>;

class Tensor {
 public:
  Tensor() = default;
  explicit Tensor(RawTensor* handle) : handle_(handle) {}
  // Takes over the reference of a result of PyTorch's.
  static Tensor adopt(const RawTensor& result);
  // Dense, uninitialised, of at most five axes, and null if there is no memory.
  static Tensor allocate(Sizes sizes, int32_t type, bool is_channels_last);

  explicit operator bool() const { return handle_ != nullptr; }
  RawTensor* get() const { return handle_.get(); }
  RawTensor* release() { return handle_.release(); }

  // Whether it is no more than elements in the CPU's memory. What follows asks for that.
  bool is_plain() const;
  bool needs_derivatives() const;
  int32_t type() const;
  Sizes sizes() const;
  Sizes strides() const;
  void* data() const;

  bool is_dense(bool is_channels_last) const;
  // Whether PyTorch takes it for channels-last, which it need not be exactly.
  bool looks_channels_last() const;

 private:
  struct Delete {
    void operator()(RawTensor* handle) const { runtime.delete_tensor(handle); }
  };

  std::unique_ptr<RawTensor, Delete> handle_;
};

}  // namespace pool::torch
