#include "cpu/exec/indices.hpp"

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

// Runs a conversion on each region.
void convert_by_window(TileContext& context, const View& from, const View& to,
                       KernelFunction<IndexConversionArguments> conversion) {
  const Geometry& geometry = context.geometry;
  const Strides steps = context.lowered.flat_index_steps();
  Box inputs = box_of(geometry.inputs);
  IndexConversionArguments arguments;
  arguments.from_values = from.values;
  arguments.to_values = to.values;
  arguments.readable = from.readable;
  context.for_each_region(
      all_axes, true, from.box, inputs, [&](const Segment& z, const Segment& y, const Segment& x) {
        const std::array segments = {&z, &y, &x};
        LoopNest nest;
        arguments.from = from.first, arguments.to = to.first,
        arguments.index = arguments.lowest = 0;
        for (int number = channel; number >= 0; --number) {
          if (number == channel || number < depth) {
            arguments.index += from.box[number].begin * steps[number];
            nest.add({from.size(number), from.strides[number], to.strides[number], steps[number]});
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
  convert_by_window(context, from, to, context.epilogue_kernels.to_flat_indices);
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
  convert_by_window(context, from, to, context.epilogue_kernels.to_window_indices);
}

}  // namespace pool
