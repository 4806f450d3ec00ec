#include "cpu/kernels/general/addressing.hpp"

#include "common/arithmetic.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

// A copy of `rows` x `columns` elements. Steps count elements.
struct Copy {
  struct Steps {
    int64_t row;
    int64_t column;
  };
  Steps to;
  Steps from;
  int64_t rows;
  int64_t columns;

  Copy transposed() const { return {{to.column, to.row}, {from.column, from.row}, columns, rows}; }
};

POOL_INLINE void copy_bytes(uint8_t* to, const uint8_t* from, int64_t count) {
  if (count < vector_bytes) return copy_short<vector_bytes / 2>(to, from, count);
  const FullTag<uint8_t> bytes;
  const int64_t last = count - vector_bytes;
  for (int64_t done = 0; done < last; done += vector_bytes) {
    hn::StoreU(hn::LoadU(bytes, from + done), bytes, to + done);
  }
  hn::StoreU(hn::LoadU(bytes, from + last), bytes, to + last);
}

template <class T>
POOL_INLINE void fill_line(T* to, const T* from, int64_t count) {
  const hn::CappedTag<T, 16 / sizeof(T)> tag;
  T value;
  std::memcpy(&value, static_cast<const void*>(from), sizeof(T));
  const int64_t last = count - lanes_of<decltype(tag)>;
  for (int64_t done = 0; done < last; done += lanes_of<decltype(tag)>) {
    hn::StoreU(hn::Set(tag, value), tag, to + done);
  }
  hn::StoreU(hn::Set(tag, value), tag, to + last);
}

template <class T>
POOL_INLINE void copy_line(T* to, int64_t to_step, const T* from, int64_t from_step,
                           int64_t count) {
  if (to_step == 1 && from_step == 1) {
    return copy_bytes(reinterpret_cast<uint8_t*>(to), reinterpret_cast<const uint8_t*>(from),
                      count * sizeof(T));
  }
  if (to_step == 1 && from_step == 0 && count * sizeof(T) >= 16) return fill_line(to, from, count);
#pragma GCC unroll 4
  for (int64_t done = 0; done < count; ++done) {
    std::memcpy(static_cast<void*>(to + done * to_step),
                static_cast<const void*>(from + done * from_step), sizeof(T));
  }
}

POOL_INLINE void transpose_4x4(uint32_t* to, int64_t to_step, const uint32_t* from,
                               int64_t from_step) {
  const hn::Full128<uint32_t> tag;
  const auto line = [&](int number) { return hn::LoadU(tag, from + number * from_step); };
  const auto even_low = hn::InterleaveLower(tag, line(0), line(2));
  const auto even_high = hn::InterleaveUpper(tag, line(0), line(2));
  const auto odd_low = hn::InterleaveLower(tag, line(1), line(3));
  const auto odd_high = hn::InterleaveUpper(tag, line(1), line(3));
  hn::StoreU(hn::InterleaveLower(tag, even_low, odd_low), tag, to);
  hn::StoreU(hn::InterleaveUpper(tag, even_low, odd_low), tag, to + to_step);
  hn::StoreU(hn::InterleaveLower(tag, even_high, odd_high), tag, to + 2 * to_step);
  hn::StoreU(hn::InterleaveUpper(tag, even_high, odd_high), tag, to + 3 * to_step);
}

// For contiguous rows in `to` and columns in `from`, at least 4 of each. The last squares overlap.
void transpose(uint32_t* to, const uint32_t* from, Copy copy) {
  for (int64_t next_row = 0; next_row < copy.rows; next_row += 4) {
    const int64_t row = std::min(next_row, copy.rows - 4);
    for (int64_t next_column = 0; next_column < copy.columns; next_column += 4) {
      const int64_t column = std::min(next_column, copy.columns - 4);
      transpose_4x4(to + row * copy.to.row + column, copy.to.row,
                    from + column * copy.from.column + row, copy.from.column);
    }
  }
}

template <class T>
void copy_elements(void* destination, const void* source, Copy copy) {
  auto* to = static_cast<T*>(destination);
  const auto* from = static_cast<const T*>(source);
  if (copy.to.column != 1) copy = copy.transposed();
  if constexpr (sizeof(T) == 4) {
    const bool is_transposition = copy.to.column == 1 && copy.from.row == 1 && copy.from.column > 1;
    if (is_transposition && std::min(copy.rows, copy.columns) >= 4)
      return transpose(to, from, copy);
  }
  const bool has_vector_rows = copy.to.column == 1 && copy.from.column <= 1 && copy.columns >= 4;
  if (!has_vector_rows && copy.rows > copy.columns) copy = copy.transposed();
  for (int64_t row = 0; row < copy.rows; ++row) {
    copy_line(to + row * copy.to.row, copy.to.column, from + row * copy.from.row, copy.from.column,
              copy.columns);
  }
}

void copy_elements(int bytes, void* to, const void* from, const Copy& copy) {
  switch (bytes) {
    case 1: return copy_elements<uint8_t>(to, from, copy);
    case 2: return copy_elements<uint16_t>(to, from, copy);
    case 4: return copy_elements<uint32_t>(to, from, copy);
    default: return copy_elements<uint64_t>(to, from, copy);
  }
}

// Calls visit(byte in the tensor, byte in the buffer, channels) for each block that a patch meets.
template <class Visit>
POOL_INLINE void for_each_block(const View& view, const Patch& patch, const Visit& visit) {
  int64_t block = patch.channel < view.block ? 0 : patch.channel / view.block;
  int64_t lane = patch.channel - block * view.block;
  const int64_t origin = view.offset + patch.batch * view.batch_stride + patch.pixel_offset;
  for (int64_t done = 0; done < patch.channel_count; ++block, lane = 0) {
    const int64_t count = std::min(view.block - lane, patch.channel_count - done);
    visit((origin + block * view.block_stride + lane * view.channel_stride) * view.bytes,
          done * view.bytes, count);
    done += count;
  }
}

// The stride between pixels if it is the same throughout an image, and otherwise -1.
int64_t even_pixel_stride(const View& view, const Order& order) {
  const int64_t plane = order.height * order.width;
  const int64_t stride = order.width > 1    ? view.width_stride
                         : order.height > 1 ? view.height_stride
                                            : view.depth_stride;
  const bool rows_follow =
      order.height == 1 || view.height_stride == saturating_multiply(stride, order.width);
  const bool planes_follow =
      order.pixels == plane || view.depth_stride == saturating_multiply(stride, plane);
  return rows_follow && planes_follow ? stride : -1;
}

// Calls visit(patch, byte in the buffer) until a run is covered.
template <class Visit>
POOL_INLINE void for_each_patch(const View& view, const Order& order, Run run, const Visit& visit) {
  const int64_t even_stride = even_pixel_stride(view, order);
  for_each_image(order, run, [&](const ImageRun& part) {
    const int64_t real_lanes = std::min(order.lanes, order.channels - part.channel);
    int64_t pixel = part.first / order.lanes;
    int64_t lane = part.first % order.lanes;
    for (int64_t done = 0; done < part.count; lane = 0) {
      const int64_t lanes = std::min(order.lanes - lane, part.count - done);
      Patch patch{.batch = part.batch,
                  .channel = part.channel + lane,
                  .channel_count = std::min(lanes, real_lanes - lane),
                  .pixel_offset = pixel * even_stride,
                  .pixel_stride = even_stride,
                  .pixel_count = lanes < order.lanes ? 1 : (part.count - done) / lanes,
                  .pitch = order.lanes};
      if (even_stride < 0) {
        const int64_t row = pixel / order.width;
        const int64_t column = pixel % order.width;
        patch.pixel_offset = row / order.height * view.depth_stride +
                             row % order.height * view.height_stride + column * view.width_stride;
        patch.pixel_stride = view.width_stride;
        patch.pixel_count = std::min(patch.pixel_count, order.width - column);
      }
      if (patch.channel_count > 0) visit(patch, (part.position + done) * view.bytes);
      pixel += patch.pixel_count;
      done += patch.pixel_count * lanes;
    }
  });
}

void clear_lanes_from(int32_t real_lanes, int32_t lanes, const ImageRun& part, Word* values) {
  int32_t first_lanes[vector_lanes];
  int32_t next = part.first % lanes;
  for (int32_t& lane : first_lanes) {
    lane = next;
    next = next + 1 == lanes ? 0 : next + 1;
  }
  const Ints period = hn::Set(ints, lanes);
  const Ints step = hn::Set(ints, vector_lanes % lanes - lanes);
  const int64_t count = part.count;
  Ints lane = hn::LoadU(ints, first_lanes);
  for (int64_t done = 0; done < count; done += vector_lanes) {
    const auto is_real = hn::Lt(lane, hn::Set(ints, real_lanes));
    Word* const at = values + done;
    if (count - done < vector_lanes) {
      return store_few(hn::IfThenElseZero(is_real, load_first(ints, at, count - done)), at,
                       count - done);
    }
    hn::StoreU(hn::IfThenElseZero(is_real, hn::LoadU(ints, at)), ints, at);
    lane = hn::Add(lane, step);
    lane = hn::Add(lane, hn::And(period, hn::BroadcastSignBit(lane)));
  }
}

}  // namespace

Order order_of(const Layout& layout, int64_t lanes) {
  const Dims& sizes = layout.sizes;
  return {sizes[1], lanes,    divide_up(sizes[1], lanes),
          sizes[3], sizes[4], sizes[2] * sizes[3] * sizes[4]};
}

void clear_padded_lanes(const Order& order, Run run, Word* values) {
  if (order.groups * order.lanes == order.channels) return;
  for_each_image(order, run, [&](const ImageRun& part) {
    const int64_t real_lanes = order.channels - part.channel;
    if (real_lanes >= order.lanes) return;
    clear_lanes_from(real_lanes, order.lanes, part, values + part.position);
  });
}

bool has_view(const Layout& layout) {
  for (int axis = 0; axis < 5; ++axis) {
    if (layout.padded_offsets[axis] != 0) return false;
  }
  return layout.block_count == 0 || (layout.block_count == 1 && layout.block_axes[0] == 1);
}

View view_of(const Layout& layout, DataType type) {
  const auto stride = [&](int axis) { return layout.sizes[axis] == 1 ? 0 : layout.strides[axis]; };
  const bool is_blocked =
      layout.block_count != 0 && layout.block_sizes[0] > 1 && layout.sizes[1] > 1;
  return {.bytes = traits(type).bytes,
          .offset = layout.offset,
          .batch_stride = stride(0),
          .channels = layout.sizes[1],
          .padded_channels = layout.padded_sizes[1],
          .block = is_blocked ? layout.block_sizes[0] : INT64_MAX,
          .block_stride = stride(1),
          .channel_stride = is_blocked ? 1 : stride(1),
          .depth_stride = stride(2),
          .height_stride = stride(3),
          .width_stride = stride(4)};
}

void read_patch(const View& view, const void* tensor, const Patch& patch, void* buffer) {
  for_each_block(view, patch, [&](int64_t in_tensor, int64_t in_buffer, int64_t channels) {
    copy_elements(
        view.bytes, static_cast<std::byte*>(buffer) + in_buffer,
        static_cast<const std::byte*>(tensor) + in_tensor,
        {{patch.pitch, 1}, {patch.pixel_stride, view.channel_stride}, patch.pixel_count, channels});
  });
}

void write_patch(const View& view, void* tensor, const Patch& patch, const void* buffer) {
  std::byte* past_last_channel = nullptr;
  for_each_block(view, patch, [&](int64_t in_tensor, int64_t in_buffer, int64_t channels) {
    std::byte* const to = static_cast<std::byte*>(tensor) + in_tensor;
    copy_elements(
        view.bytes, to, static_cast<const std::byte*>(buffer) + in_buffer,
        {{patch.pixel_stride, view.channel_stride}, {patch.pitch, 1}, patch.pixel_count, channels});
    past_last_channel = to + channels * view.bytes;
  });
  const int64_t padding = view.padded_channels - view.channels;
  if (padding > 0 && patch.channel + patch.channel_count == view.channels) {
    const uint64_t zero = 0;
    copy_elements(view.bytes, past_last_channel, &zero,
                  {{patch.pixel_stride, 1}, {0, 0}, patch.pixel_count, padding});
  }
}

void read_run(const View& view, const void* tensor, const Order& order, Run run, void* buffer) {
  for_each_patch(view, order, run, [&](const Patch& patch, int64_t in_buffer) {
    read_patch(view, tensor, patch, static_cast<std::byte*>(buffer) + in_buffer);
  });
}

void write_run(const View& view, void* tensor, const Order& order, Run run, const void* buffer) {
  for_each_patch(view, order, run, [&](const Patch& patch, int64_t in_buffer) {
    write_patch(view, tensor, patch, static_cast<const std::byte*>(buffer) + in_buffer);
  });
}

POOL_END_GENERAL_CODE
