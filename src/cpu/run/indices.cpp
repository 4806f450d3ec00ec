#include "cpu/run/indices.hpp"

#include "cpu/run/move.hpp"

namespace pool {
namespace {

using namespace dimension;

Stored stored_indices(const Context& context) {
  return {context.problem.indices.layout, context.problem.indices.type, context.buffers.indices,
          false};
}

// Where 64-bit indices are converted: in the tensor, or in scratch.
Place place_of_indices(const Context& context, const Box& outputs) {
  if (stages_indices(context.task))
    return context.dense_place({context.scratch.indices, 0}, outputs);
  const Strides& strides = context.task.indices.strides;
  const int64_t first = context.problem.indices.layout.offset + offset_of(outputs, strides);
  return {context.buffers.indices, nullptr, outputs, strides, first, 0};
}

// Reverses the order in which the spatial axes are numbered. Negative indices stay as they are.
void reverse_axes(const Context& context, const Place& place, bool to_row_major) {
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
  Nest nest;
  nest.add({area.length, 1, 1, 0});
  for (const Extent& loop : area.loops) nest.add(loop);
  nest.for_each([&](int64_t, int64_t to, int64_t) {
    store_index(DataType::s64, area.to_values, area.to + to, -1);
  });
}

// Runs a conversion on each area of windows that are clipped alike.
void convert_by_window(Context& context, const Place& from, const Place& to,
                       AreaFunction conversion) {
  const Geometry& geometry = context.geometry;
  const Strides steps = index_steps(context);
  Box inputs = box_of(geometry.inputs);
  Area area;
  area.from_values = from.values;
  area.to_values = to.values;
  area.readable = from.readable;
  context.for_each_window(
      all_axes, true, from.box, inputs, [&](const Run& z, const Run& y, const Run& x) {
        const std::array runs = {&z, &y, &x};
        Nest nest;
        area.from = from.first, area.to = to.first, area.code = area.line.start = 0;
        for (int number = lane; number >= 0; --number) {
          if (number == lane || number < depth) {
            area.code += from.box[number].begin * steps[number];
            nest.add({from.size(number), from.strides[number], to.strides[number], steps[number]});
            continue;
          }
          const Run& run = *runs[number - depth];
          const int64_t first_code = run.first_number * geometry.code_step(number);
          area.from += from.distance(number, run.written);
          area.to += to.distance(number, run.written);
          area.code += run.read * steps[number] - first_code;
          area.line.start += first_code;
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

Strides index_steps(const Context& context) {
  const Geometry& geometry = context.geometry;
  const int64_t row = geometry.inputs[width];
  const int64_t plane = geometry.inputs[height] * row;
  const int64_t channel =
      context.task.index_kind == IndexKind::plane ? 0 : geometry.inputs[depth] * plane;
  return {geometry.channels * channel, geometry.lanes() * channel, plane, row, 1, channel};
}

void store_codes(Context& context, const Box& outputs, void* codes) {
  const Task& task = context.task;
  if (task.index_kind == IndexKind::tap) {
    return store_box(context, stored_indices(context), outputs, task.index_type, codes);
  }
  Place from = context.dense_place({}, outputs);
  from.values = codes;
  from.readable += scratch_margin / 4;
  const Place to = place_of_indices(context, outputs);
  convert_by_window(context, from, to, context.stages.codes_to_indices);
  if (task.index_kind == IndexKind::tensor_column_major) reverse_axes(context, to, false);
  if (stages_indices(task))
    store_box(context, stored_indices(context), outputs, DataType::s64, to.values);
}

Place load_indices(const Context& context, const Box& outputs, void* buffer) {
  const Task& task = context.task;
  Place place = place_of_indices(context, outputs);
  if (!stages_indices(task)) return place;
  if (task.index_kind == IndexKind::tap) place.values = buffer;
  load_box(context, stored_indices(context), outputs, task.index_type, place.values);
  if (task.index_kind == IndexKind::tensor_column_major) reverse_axes(context, place, true);
  return place;
}

void load_codes(Context& context, const Box& outputs, void* codes) {
  if (context.task.index_kind == IndexKind::tap) {
    return load_box(context, stored_indices(context), outputs, context.task.index_type, codes);
  }
  Place from = load_indices(context, outputs, nullptr);
  Place to = context.dense_place({}, outputs);
  to.values = codes;
  if (from.strides == to.strides) from.readable = from.first + to.readable;
  convert_by_window(context, from, to, context.stages.indices_to_codes);
}

}  // namespace pool
