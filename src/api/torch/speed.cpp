// Each rule comes from `scripts/benchmark_pytorch.py --operators`, on Zen 3 and Ice Lake, with
// PyTorch 2.16.
#include "api/torch/speed.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace pool::torch {
namespace {

int64_t plane_of(const pool_tensor_t& tensor) {
  return std::accumulate(tensor.shape + 2, tensor.shape + tensor.rank, int64_t{1},
                         std::multiplies());
}

}  // namespace

bool is_left_for_speed(const pool_desc_t& desc, const pool_tensor_t& unpooled,
                       const pool_tensor_t& pooled) {
  const int64_t channels = unpooled.shape[1];
  // Below this, dispatch takes longer than either kernel.
  if (unpooled.shape[0] * channels * plane_of(unpooled) < 4096) return false;
  const uint32_t last = unpooled.rank - 1;
  const int64_t kernel = desc.kernel_size[last - 2];
  const int64_t stride = desc.stride[last - 2];
  const bool has_wide_pixels = unpooled.layout == POOL_LAYOUT_CHANNELS_LAST && channels >= 16;

  // Checking the indices first costs too much on tiny planes, and clearing is all there is to
  // sparse ones.
  if (desc.operation == POOL_UNPOOL)
    return plane_of(pooled) < 16 || plane_of(unpooled) / plane_of(pooled) > 32;
  if (desc.operation == POOL_BACKWARD && desc.reduction == POOL_MAX) {
    // PyTorch follows each index without a check. Only vectors of channels beat that, and where
    // windows overlap, only in bf16.
    const int64_t widest = unpooled.data_type == POOL_BF16 ? 3 : 2;
    return !has_wide_pixels || desc.window != POOL_WINDOW_FIXED || unpooled.rank != 4 ||
           kernel > widest || stride != 2 || unpooled.data_type == POOL_F16;
  }
  // Short adaptive windows of uneven sizes take a call each, where PyTorch has vectors for
  // channels.
  const int64_t input = unpooled.shape[last];
  const int64_t output = pooled.shape[last];
  return desc.window == POOL_WINDOW_ADAPTIVE && desc.reduction == POOL_MAX && has_wide_pixels &&
         input % output != 0 && input < 2 * output;
}

}  // namespace pool::torch
