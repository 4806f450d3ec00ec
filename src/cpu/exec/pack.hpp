// Moves a box between a tensor of any layout that has a view, and a dense buffer.
#pragma once

#include "cpu/exec/tile_context.hpp"

namespace pool {

// A tensor with the sizes of the problem's source or destination, or with sizes of 1 that
// broadcast.
struct Stored {
  const Layout& layout;
  DataType type;
  void* data;
  bool is_source;
};

// The two types are the same, or one is f32 and the other is no wider. Padded channels are loaded
// as zero, and not stored.
void load_box(const TileContext& context, const Stored& tensor, const Box& box, DataType type,
              void* buffer);
void store_box(const TileContext& context, const Stored& tensor, const Box& box, DataType type,
               const void* buffer);

// The same between contiguous elements.
void convert(const TileContext& context, DataType from_type, const void* from, DataType to_type,
             void* to, int64_t count);

// Writes zero to the tensor's padded channels that belong to the box.
void clear_padded_channels(const TileContext& context, const Stored& tensor, const Box& box);

}  // namespace pool
