// The one way in which the engine looks at a tensor.
#pragma once

#include <array>
#include <cstdint>

#include "common/layout.hpp"

namespace pool {

// A layout of rank 5 with at most one block, which is on the channels. Strides count elements, and
// are 0 on axes of size 1, so that those broadcast.
struct TensorView {
  // Neither divides in the first block, which is the only one of most tensors.
  int64_t block_end(int64_t channel) const {
    return channel < block ? block : (channel / block + 1) * block;
  }
  int64_t offset_of(int64_t batch, int64_t channel) const {
    const int64_t entry = offset + batch * batch_stride;
    if (channel < block) return entry + channel * channel_stride;
    return entry + channel / block * block_stride + channel % block * channel_stride;
  }

  DataType type;
  int64_t offset;
  int64_t batch_stride;
  int64_t channels;
  int64_t padded_channels;
  int64_t block;  // channels that lie `channel_stride` apart
  int64_t block_stride;
  int64_t channel_stride;
  std::array<int64_t, 3> axis_strides;
};

// False if the layout has other blocks, or padding other than what completes its last block.
bool has_view(const Layout& layout);
TensorView view_of(const Layout& layout, DataType type);

// Whether so many elements that are no part of a tensor may hold a page, which need not be mapped.
inline bool is_long_gap(int64_t elements, DataType type) {
  constexpr int64_t page_bytes = 4096;
  return elements >= page_bytes / traits(type).bytes;
}

// The channels that lie side by side in a pixel: 1 in nchw, all in nhwc, the block if there is one.
int64_t natural_channels(const Layout& layout);

}  // namespace pool
