#include "cpu/exec/pack.hpp"

#include <cstring>

#include "cpu/base/tensor_view.hpp"
#include "cpu/kernels/interface/transfer.hpp"
#include "cpu/stages/tap_list.hpp"

namespace pool {
namespace {

using namespace dimension;

struct Elements {
  DataType type;
  void* data;

  std::byte* at(int64_t offset) const {
    return static_cast<std::byte*>(data) + offset * traits(type).bytes;
  }
};

void transfer(const TileContext& context, Elements from, Elements to, LoopNest& nest) {
  Loop columns = nest.take_contiguous();
  Loop rows;
  bool transposes = false;
  if (columns.count == 1) {
    LoopNest rest = nest;
    columns = rest.take([](const Loop& loop) { return loop.from == 1; });
    rows = rest.take([](const Loop& loop) { return loop.to == 1; });
    transposes = columns.count > 1 && rows.count > 1;
    if (transposes) nest = rest;
  }
  if (!transposes) {
    if (columns.from != 1 || columns.to != 1) columns = {};
    rows = nest.take_innermost();
  }
  const TransferFunction function =
      transfer_kernels(context.lowered.isa)->find(from.type, to.type, transposes);
  // A long gap between rows may not be mapped, so nothing may then be read but the elements.
  const bool has_long_gaps = rows.count > 1 && is_long_gap(rows.from - columns.count, from.type);
  const int64_t readable = has_long_gaps ? 0 : (rows.count - 1) * rows.from + columns.count;
  nest.for_each([&](int64_t source, int64_t destination, int64_t) {
    function({.source = from.at(source),
              .source_end = from.at(source + readable),
              .source_stride = rows.count == 1 ? columns.count : rows.from,
              .destination = to.at(destination),
              .destination_stride = transposes        ? columns.to
                                    : rows.count == 1 ? columns.count
                                                      : rows.to,
              .rows = rows.count,
              .columns = columns.count,
              .width = transposes ? rows.count : columns.count});
  });
}

// The strides of a view along the geometry's axes, and none for its images and channels.
Strides pixel_strides(const TileContext& context, const TensorView& view, bool is_source) {
  const Geometry& geometry = context.geometry;
  Strides strides = {view.batch_stride};
  for (int number = 0; number < 3; ++number) {
    const int axis = (is_source ? geometry.source_axes : geometry.destination_axes)[number];
    strides[depth + number] = axis < 0 ? 0 : view.axis_strides[axis];
  }
  return strides;
}

// Calls visit(offset in the tensor, offset in the buffer, sizes, the tensor's strides) for parts of
// the box in which the tensor's channels are evenly spaced. Padded channels are left out.
template <class Visit>
void for_each_part(const TileContext& context, const Stored& tensor, const Box& box,
                   const Visit& visit) {
  const TensorView view = view_of(tensor.layout, tensor.type);
  const int64_t pixel_channels = context.geometry.pixel_channels();
  const int64_t channels = context.geometry.channels;
  Strides strides = pixel_strides(context, view, tensor.is_source);
  const int64_t origin = offset_of(box, strides);
  const int64_t image_size = dense_strides(sizes_of(box))[image];
  const bool is_regular = view.block == INT64_MAX || view.block == pixel_channels;
  strides[channel] = view.channel_stride;
  strides[image] =
      view.block == pixel_channels ? view.block_stride : pixel_channels * view.channel_stride;
  Sizes sizes = sizes_of(box);
  for (int64_t number = box[image].begin; number < box[image].end; number += sizes[image]) {
    const int64_t whole_images = std::min(box[image].end, channels / pixel_channels) - number;
    sizes[image] = is_regular ? std::max<int64_t>(whole_images, 1) : 1;
    if (pixel_channels == 1 && !is_regular)
      sizes[image] = std::min(whole_images, view.block - number % view.block);
    const int64_t first = number * pixel_channels + box[channel].begin;
    const int64_t end = std::min(number * pixel_channels + box[channel].end, channels);
    for (int64_t next = first; next < end; next += sizes[channel]) {
      sizes[channel] = std::min(end, view.block_end(next)) - next;
      visit(origin + view.offset_of(0, next),
            (number - box[image].begin) * image_size + next - first, sizes, strides);
    }
  }
}

void move_box(const TileContext& context, const Stored& tensor, const Box& box, Elements buffer,
              bool loads) {
  const Strides dense = dense_strides(sizes_of(box));
  const Elements whole = {tensor.type, tensor.data};
  for_each_part(
      context, tensor, box,
      [&](int64_t in_tensor, int64_t in_buffer, const Sizes& sizes, const Strides& strides) {
        const Elements outside = {whole.type, whole.at(in_tensor)};
        const Elements inside = {buffer.type, buffer.at(in_buffer)};
        LoopNest nest;
        for (int number = channel; number >= 0; --number) {
          nest.add({sizes[number], (loads ? strides : dense)[number],
                    (loads ? dense : strides)[number], 0});
        }
        transfer(context, loads ? outside : inside, loads ? inside : outside, nest);
      });
}

Sizes with(Sizes sizes, int number, int64_t size) {
  sizes[number] = size;
  return sizes;
}

}  // namespace

void load_box(const TileContext& context, const Stored& tensor, const Box& box, DataType type,
              void* buffer) {
  const int64_t elements = volume_of(sizes_of(box));
  if (elements == 0) return;
  const int64_t last_image = (box[image].end - 1) * context.geometry.pixel_channels();
  if (last_image + box[channel].end > context.geometry.channels) {
    std::memset(buffer, 0, elements * traits(type).bytes);
  }
  move_box(context, tensor, box, {type, buffer}, true);
}

void store_box(const TileContext& context, const Stored& tensor, const Box& box, DataType type,
               const void* buffer) {
  move_box(context, tensor, box, {type, const_cast<void*>(buffer)}, false);
}

void convert(const TileContext& context, DataType from_type, const void* from, DataType to_type,
             void* to, int64_t count) {
  LoopNest nest;
  nest.add({count, 1, 1, 0});
  transfer(context, {from_type, const_cast<void*>(from)}, {to_type, to}, nest);
}

void clear_padded_channels(const TileContext& context, const Stored& tensor, const Box& box) {
  const Layout& layout = tensor.layout;
  const Geometry& geometry = context.geometry;
  if (layout.padded_sizes[1] == layout.sizes[1] || box[image].end < geometry.written()[image])
    return;
  const int64_t last_image = (box[image].end - 1) * geometry.pixel_channels();
  const Range padding = {layout.sizes[1], layout.padded_sizes[1]};
  const int64_t end =
      box[channel].end == geometry.pixel_channels() ? padding.end : last_image + box[channel].end;
  const Range own = intersection({last_image + box[channel].begin, end}, padding);
  if (size_of(own) == 0) return;
  Strides strides = pixel_strides(context, view_of(layout, tensor.type), tensor.is_source);
  const int64_t block = layout.block_sizes[0];
  const int64_t first = layout.offset + offset_of(box, strides) +
                        own.begin / block * layout.strides[1] + own.begin % block;
  Sizes sizes = sizes_of(box);
  sizes[image] = 1, sizes[channel] = size_of(own), strides[channel] = 1;
  const Elements whole = {tensor.type, tensor.data};
  const int64_t bytes = traits(tensor.type).bytes;
  if (own.end == padding.end && size_of(box[channel]) == block &&
      geometry.pixel_channels() == block && 128 % (block * bytes) == 0) {
    LoopNest nest = loops_over_bytes(tensor.type, with(sizes, channel, block), strides);
    ClearChannelsArguments arguments;
    arguments.to_values = whole.at(first - own.begin % block);
    arguments.length = nest.take_contiguous().count;
    arguments.block_bytes = block * bytes;
    arguments.kept_bytes = own.begin % block * bytes;
    if (arguments.length >= context.lowered.vector_bytes()) {
      return context.run(context.epilogue_kernels.clear_channels, arguments, nest);
    }
  }
  clear(context, tensor.type, whole.at(first), sizes, strides);
}

}  // namespace pool
