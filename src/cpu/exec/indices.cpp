#include "cpu/exec/indices.hpp"

#include <cstring>

#include "cpu/exec/pack.hpp"

namespace pool {
namespace {

using namespace dimension;

Stored stored_indices(const TileContext& context) {
  return {context.problem.indices.layout, context.problem.indices.type, context.buffers.indices,
          false};
}

// Where flat indices are converted: in the tensor, or in scratch.
View view_of_indices(const TileContext& context, const Box& outputs) {
  if (packs_indices(context.lowered))
    return context.dense_view({context.scratch.flat_indices, 0}, outputs);
  const Strides& strides = context.lowered.indices.strides;
  const int64_t first = context.problem.indices.layout.offset + offset_of(outputs, strides);
  return {context.buffers.indices, nullptr, outputs, strides, first, 0};
}

// Reverses the order in which the spatial axes are numbered. Negative indices stay as they are.
void reverse_axes(const TileContext& context, const View& view, bool to_row_major) {
  const auto& axes = context.problem.axes;
  const int64_t inner = axes[to_row_major ? 0 : 2].input;
  const int64_t middle = axes[1].input;
  const int64_t outer = axes[to_row_major ? 2 : 0].input;
  for (int64_t& index : std::span(static_cast<int64_t*>(view.values), view.readable.end)) {
    if (index < 0) continue;
    const int64_t within = index % (inner * middle * outer);
    index += (within % inner * middle + within / inner % middle) * outer + within / inner / middle -
             within;
  }
}

void mark_empty(const Operands& operands) {
  const auto& arguments = static_cast<const IndexConversionArguments&>(operands);
  LoopNest nest;
  nest.add({arguments.length, 1, 1, 0});
  for (const Loop& loop : arguments.loops) nest.add(loop);
  nest.for_each([&](int64_t, int64_t to, int64_t) {
    store_index(DataType::s64, arguments.to_values, arguments.to + to, -1);
  });
}

// Adds the first column of each window, for an adaptive width.
void add_columns(const Axis& axis, const View& view) {
  LoopNest pixel;
  for (int number = channel; number >= 0; --number) {
    if (number != width)
      pixel.add({view.size(number), view.strides[number], view.strides[number], 0});
  }
  const Loop inner = pixel.take_innermost();
  for (int64_t column = view.box[width].begin; column < view.box[width].end; ++column) {
    const int64_t start = axis.window(column).first;
    const int64_t first = view.first + view.distance(width, column);
    pixel.for_each([&](int64_t offset, int64_t, int64_t) {
      for (int64_t turn = 0; turn < inner.count; ++turn) {
        auto* const place = static_cast<std::byte*>(view.values) +
                            (first + offset + turn * inner.to) * sizeof(int64_t);
        int64_t index = 0;
        std::memcpy(&index, place, sizeof index);
        index += start;
        std::memcpy(place, &index, sizeof index);
      }
    });
  }
}

// Runs a conversion on each region. Along the other axes, all windows are taken to start at 0.
void convert_by_window(TileContext& context, AxisSet axes, const View& from, const View& to,
                       KernelFunction<IndexConversionArguments> conversion) {
  const Geometry& geometry = context.geometry;
  const Strides steps = context.lowered.flat_index_steps();
  const Box inputs = box_of(geometry.inputs);
  IndexConversionArguments arguments;
  arguments.from_values = from.values;
  arguments.to_values = to.values;
  arguments.readable = from.readable;
  context.for_each_region(
      axes, true, from.box, inputs, [&](const Segment& z, const Segment& y, const Segment& x) {
        const std::array segments = {&z, &y, &x};
        LoopNest nest;
        arguments.from = from.first, arguments.to = to.first,
        arguments.index = arguments.lowest = 0;
        for (int number = channel; number >= 0; --number) {
          if (!has(axes, number)) {
            const int64_t step = number == channel || number < depth ? steps[number] : 0;
            arguments.index += from.box[number].begin * step;
            nest.add({from.size(number), from.strides[number], to.strides[number], step});
            continue;
          }
          const Segment& segment = *segments[number - depth];
          const int64_t first_index = segment.first_number * geometry.index_step(number);
          arguments.from += from.distance(number, segment.written);
          arguments.to += to.distance(number, segment.written);
          arguments.index += segment.read * steps[number] - first_index;
          arguments.lowest += first_index;
          nest.add({segment.periods, from.strides[number], to.strides[number],
                    segment.read_step * steps[number]});
        }
        const Loop contiguous = nest.take_contiguous();
        arguments.length = contiguous.count;
        arguments.index_step = contiguous.index;
        const bool is_empty = z.taps == 0 || y.taps == 0 || x.taps == 0;
        context.run(is_empty && geometry.is_forward ? decltype(conversion){mark_empty} : conversion,
                    arguments, nest);
      });
}

}  // namespace

void store_window_indices(TileContext& context, const Box& outputs, void* indices) {
  const Lowered& lowered = context.lowered;
  if (lowered.index_kind == IndexKind::tap) {
    return store_box(context, stored_indices(context), outputs, lowered.index_type, indices);
  }
  View from = context.dense_view({}, outputs);
  from.values = indices;
  from.readable.end += scratch_margin / 4;
  const View to = view_of_indices(context, outputs);
  // Each of those windows would be a region of its own.
  const Axis& columns = context.geometry.axis(width);
  const bool adds_columns = columns.adaptive && lowered.geometry.pixel_channels() < 16 &&
                            !may_have_empty_windows(lowered.geometry);
  convert_by_window(context, adds_columns ? all_axes & ~only(width) : all_axes, from, to,
                    context.epilogue_kernels.to_flat_indices);
  if (adds_columns) add_columns(columns, to);
  if (lowered.index_kind == IndexKind::tensor_column_major) reverse_axes(context, to, false);
  if (packs_indices(lowered))
    store_box(context, stored_indices(context), outputs, DataType::s64, to.values);
}

View load_indices(const TileContext& context, const Box& outputs, void* buffer) {
  const Lowered& lowered = context.lowered;
  View view = view_of_indices(context, outputs);
  if (!packs_indices(lowered)) return view;
  if (lowered.index_kind == IndexKind::tap) view.values = buffer;
  load_box(context, stored_indices(context), outputs, lowered.index_type, view.values);
  if (lowered.index_kind == IndexKind::tensor_column_major) reverse_axes(context, view, true);
  return view;
}

void load_window_indices(TileContext& context, const Box& outputs, void* indices) {
  if (context.lowered.index_kind == IndexKind::tap) {
    return load_box(context, stored_indices(context), outputs, context.lowered.index_type, indices);
  }
  View from = load_indices(context, outputs, nullptr);
  View to = context.dense_view({}, outputs);
  to.values = indices;
  if (from.strides == to.strides) from.readable.end = from.first + to.readable.end;
  convert_by_window(context, all_axes, from, to, context.epilogue_kernels.to_window_indices);
}

}  // namespace pool
