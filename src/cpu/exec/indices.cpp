#include "cpu/exec/indices.hpp"

#include "cpu/exec/pack.hpp"

namespace pool {
namespace {

using namespace dimension;

Stored stored_indices(const Context& context) {
  return {context.problem.indices.layout, context.problem.indices.type, context.buffers.indices,
          false};
}

// Where 64-bit indices are converted: in the tensor, or in scratch.
View view_of_indices(const Context& context, const Box& outputs) {
  if (packs_indices(context.lowered))
    return context.dense_view({context.scratch.indices, 0}, outputs);
  const Strides& strides = context.lowered.indices.strides;
  const int64_t first = context.problem.indices.layout.offset + offset_of(outputs, strides);
  return {context.buffers.indices, nullptr, outputs, strides, first, 0};
}

// Reverses the order in which the spatial axes are numbered. Negative indices stay as they are.
void reverse_axes(const Context& context, const View& place, bool to_row_major) {
  const auto& axes = context.problem.axes;
  const int64_t inner = axes[to_row_major ? 0 : 2].input;
  const int64_t middle = axes[1].input;
  const int64_t outer = axes[to_row_major ? 2 : 0].input;
  for (int64_t& index : std::span(static_cast<int64_t*>(place.values), place.readable)) {
    if (index < 0) continue;
    const int64_t within = index % (inner * middle * outer);
    index += (within % inner * middle + within / inner % middle) * outer + within / inner / middle -
             within;
  }
}

void mark_empty(const Area& area) {
  LoopNest nest;
  nest.add({area.length, 1, 1, 0});
  for (const Loop& loop : area.loops) nest.add(loop);
  nest.for_each([&](int64_t, int64_t to, int64_t) {
    store_index(DataType::s64, area.to_values, area.to + to, -1);
  });
}

// Runs a conversion on each area of windows that are clipped alike.
void convert_by_window(Context& context, const View& from, const View& to,
                       AreaFunction conversion) {
  const Geometry& geometry = context.geometry;
  const Strides steps = flat_index_steps(context);
  Box inputs = box_of(geometry.inputs);
  Area area;
  area.from_values = from.values;
  area.to_values = to.values;
  area.readable = from.readable;
  context.for_each_window(
      all_axes, true, from.box, inputs, [&](const Segment& z, const Segment& y, const Segment& x) {
        const std::array runs = {&z, &y, &x};
        LoopNest nest;
        area.from = from.first, area.to = to.first, area.index = area.line.start = 0;
        for (int number = channel; number >= 0; --number) {
          if (number == channel || number < depth) {
            area.index += from.box[number].begin * steps[number];
            nest.add({from.size(number), from.strides[number], to.strides[number], steps[number]});
            continue;
          }
          const Segment& run = *runs[number - depth];
          const int64_t first_index = run.first_number * geometry.index_step(number);
          area.from += from.distance(number, run.written);
          area.to += to.distance(number, run.written);
          area.index += run.read * steps[number] - first_index;
          area.line.start += first_index;
          nest.add({run.periods, from.strides[number], to.strides[number],
                    run.read_step * steps[number]});
        }
        area.line.step = nest.take_contiguous();
        area.length = area.line.step.count;
        const bool is_empty = z.taps == 0 || y.taps == 0 || x.taps == 0;
        context.run(is_empty && geometry.is_forward ? mark_empty : conversion, area, nest);
      });
}

}  // namespace

Strides flat_index_steps(const Context& context) {
  const Geometry& geometry = context.geometry;
  const int64_t row = geometry.inputs[width];
  const int64_t plane = geometry.inputs[height] * row;
  const int64_t channel =
      context.lowered.index_kind == IndexKind::plane ? 0 : geometry.inputs[depth] * plane;
  return {geometry.channels * channel, geometry.pixel_channels() * channel, plane, row, 1, channel};
}

void store_window_indices(Context& context, const Box& outputs, void* indices) {
  const Lowered& lowered = context.lowered;
  if (lowered.index_kind == IndexKind::tap) {
    return store_box(context, stored_indices(context), outputs, lowered.index_type, indices);
  }
  View from = context.dense_view({}, outputs);
  from.values = indices;
  from.readable += scratch_margin / 4;
  const View to = view_of_indices(context, outputs);
  convert_by_window(context, from, to, context.epilogue_kernels.to_flat_indices);
  if (lowered.index_kind == IndexKind::tensor_column_major) reverse_axes(context, to, false);
  if (packs_indices(lowered))
    store_box(context, stored_indices(context), outputs, DataType::s64, to.values);
}

View load_indices(const Context& context, const Box& outputs, void* buffer) {
  const Lowered& lowered = context.lowered;
  View place = view_of_indices(context, outputs);
  if (!packs_indices(lowered)) return place;
  if (lowered.index_kind == IndexKind::tap) place.values = buffer;
  load_box(context, stored_indices(context), outputs, lowered.index_type, place.values);
  if (lowered.index_kind == IndexKind::tensor_column_major) reverse_axes(context, place, true);
  return place;
}

void load_window_indices(Context& context, const Box& outputs, void* indices) {
  if (context.lowered.index_kind == IndexKind::tap) {
    return load_box(context, stored_indices(context), outputs, context.lowered.index_type, indices);
  }
  View from = load_indices(context, outputs, nullptr);
  View to = context.dense_view({}, outputs);
  to.values = indices;
  if (from.strides == to.strides) from.readable = from.first + to.readable;
  convert_by_window(context, from, to, context.epilogue_kernels.to_window_indices);
}

}  // namespace pool
