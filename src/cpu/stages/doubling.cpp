// The methods that walk along one axis at stride 1.
#include <bit>

#include "cpu/stages/context.hpp"

namespace pool {
namespace {

using namespace dimension;

// Writes the reducer's start around the real columns of padded rows.
void pad_rows(const StageJob& job, Range real) {
  Context& context = job.context;
  const View& rows = job.from;
  const Sizes sizes = sizes_of(rows.box);
  const Range columns = {real.begin - rows.box[width].begin, real.end - rows.box[width].begin};
  if (sizes == context.padded_sizes && columns == context.padded_columns) return;
  context.padded_sizes = sizes;
  context.padded_columns = columns;
  for (const Range pad : {Range{0, columns.begin}, Range{columns.end, sizes[width]}}) {
    if (size_of(pad) == 0) continue;
    Area area = job.blank_area();
    area.is_last = area.has_byte_indices = false;
    area.to_values = rows.values;
    area.to_indices = rows.indices;
    area.to = pad.begin * sizes[channel];
    LoopNest nest;
    nest.add({size_of(pad) * sizes[channel], 1, 1, 0});
    nest.add({volume_of(sizes) / rows.strides[height], 0, rows.strides[height], 0});
    run_listed_windows(context, Role::middle, nest, area);
  }
}

Line line_along(const StageJob& job, int number) {
  const Geometry& geometry = job.context.geometry;
  Line line;
  line.inputs = job.from.size(number);
  line.outputs = job.to.size(number);
  line.start = geometry.first_tap_of(number, job.tile[number].begin) - job.from.box[number].begin;
  line.kernel = geometry.axis(number).kernel;
  line.step = {1, job.from.strides[number], job.to.strides[number], geometry.index_step(number)};
  return line;
}

// Method::line, for written rows with these sizes. Each round's results lie after the padded rows.
void double_rows(const StageJob& job, int64_t from, int64_t to, const Sizes& sizes) {
  Context& context = job.context;
  const Axis& axis = context.geometry.axis(width);
  const int64_t elements = volume_of(sizes) / sizes[width] * job.from.size(width);
  const int64_t step = axis.dilation * sizes[channel];
  const Doubling doubling = doubling_for(axis.kernel);
  const int64_t padded = volume_of(sizes_of(job.from.box));
  const auto start_of = [&](int level) {
    return level == 0 ? from : padded + (level - 1) * elements;
  };
  Tap taps[most_listed_taps];
  Area area = job.blank_area();
  area.from = 0, area.to = to;
  area.taps = taps;
  area.readable = padded + doubling.levels * elements + scratch_margin / 8;
  const auto add_tap = [&](int level, int64_t first) {
    taps[area.tap_count++] = {start_of(level) + first * step,
                              static_cast<int32_t>(first * context.geometry.index_step(width))};
  };
  const auto run_flat = [&](Role role, Area flat, int64_t pixels) {
    LoopNest nest;
    nest.add({elements - (pixels - 1) * step, 1, 1, 0});
    run_listed_windows(context, role, nest, flat);
  };

  int64_t size = 1;
  for (int level = 0; level < doubling.levels; ++level, size *= doubling.radix) {
    area.tap_count = 0;
    for (int64_t part = 0; part < doubling.radix; ++part) add_tap(level, part * size);
    Area round = area;
    round.is_last = round.has_byte_indices = false;
    round.to_values = job.from.values;
    round.to_indices = job.from.indices;
    round.to = start_of(level + 1);
    run_flat(Role::middle, round, size * doubling.radix);
  }
  area.tap_count = 0;
  const bool may_overlap = context.lowered.reducer().fold != Fold::add;
  for (int64_t level = doubling.levels, done = 0; done < axis.kernel;
       --level, size /= doubling.radix) {
    for (; done + size <= axis.kernel; done += size) add_tap(static_cast<int>(level), done);
    if (may_overlap && done < axis.kernel && done > 0) {
      add_tap(static_cast<int>(level), axis.kernel - size);
      break;
    }
  }
  if (job.step.pads) return run_flat(job.role, area, axis.kernel);
  area.divisor = job.divisor_without(0);
  LoopNest nest;
  for (int number = channel; number >= 0; --number)
    nest.add({sizes[number], job.from.strides[number], job.to.strides[number], 0});
  run_listed_windows(context, job.role, nest, area);
}

}  // namespace

void run_along_line(const StageJob& job) {
  const int number = std::countr_zero(job.step.axes);
  Area area = job.blank_area();
  area.divisor = job.divisor_without(0);
  area.line = line_along(job, number);
  LoopNest nest;
  for (int other = channel; other >= 0; --other) {
    if (other == number) continue;
    Loop loop = job.loop_over(other);
    if (other == width && job.step.pads) {
      loop.count = job.from.size(width);
      area.to += job.to.distance(width, job.from.box[width].begin);
    }
    if (loop.count == 0) return;
    nest.add(loop);
  }
  // Sliding can stand in for the other two.
  Context& context = job.context;
  AreaFunction pass =
      job.step.method == Method::scan ? context.find(Pass::scan, job.role) : nullptr;
  if (pass == nullptr) area.length = nest.take_contiguous().count;
  if (job.step.method == Method::roll && area.line.outputs >= 4 &&
      area.length >= context.lowered.vector_lanes()) {
    pass = context.find(Pass::roll, job.role);
  }
  context.run(pass != nullptr ? pass : context.find(Pass::slide, job.role), area, nest);
}

void run_stencil(const StageJob& job) {
  const Geometry& geometry = job.context.geometry;
  Area area = job.blank_area();
  area.length = job.to.size(channel);
  area.line = line_along(job, width);
  area.rows = line_along(job, height);
  area.line.packing = takes_wide_stencil(job.context.lowered) ? 1 : 2;
  // Walking by strides, it needs prefetching sooner than other kernels do.
  area.ahead =
      volume_of(geometry.inputs) > (3 << 20) / traits(job.context.lowered.input_type).bytes ? 1 : 0;
  area.line.counts_taps = job.is_last() && geometry.divisor_varies(width);
  area.rows.counts_taps = job.is_last() && geometry.divisor_varies(height);
  const double divisor =
      job.divisor_without(only(depth) | (area.line.counts_taps ? only(width) : 0) |
                          (area.rows.counts_taps ? only(height) : 0));
  // Planes that divide alike go together.
  const Range planes = job.to.box[depth];
  for (int64_t first = planes.begin, end = first; first < planes.end; first = end) {
    const auto factor = [&](int64_t plane) {
      return job.is_last() ? geometry.divisor_factor(depth, plane) : 1;
    };
    for (++end; end < planes.end && factor(end) == factor(first);) ++end;
    area.divisor = divisor * factor(first);
    area.from = job.from.first + job.from.distance(depth, first);
    area.to = job.to.first + job.to.distance(depth, first);
    LoopNest nest;
    nest.add({end - first, job.from.strides[depth], job.to.strides[depth], 0});
    nest.add(job.loop_over(image));
    nest.add(job.loop_over(batch));
    job.context.run(job.context.find(Pass::stencil, job.role), area, nest);
  }
}

void run_line(const StageJob& job) {
  if (volume_of(sizes_of(job.from.box)) == 0) return;
  pad_rows(job, job.from.real_columns);
  const int64_t at_once = job.context.scratch.doubled_rows;
  Sizes sizes = sizes_of(job.to.box);
  if (at_once == 0) return double_rows(job, job.from.first, job.to.first, sizes);
  LoopNest planes;
  for (const int number : {depth, image, batch})
    planes.add(job.loop_over(number)), sizes[number] = 1;
  planes.for_each([&](int64_t from, int64_t to, int64_t) {
    for (int64_t row = 0; row < job.to.size(height); row += at_once) {
      sizes[height] = std::min(at_once, job.to.size(height) - row);
      double_rows(job, job.from.first + from + row * job.from.strides[height],
                  job.to.first + to + row * job.to.strides[height], sizes);
    }
  });
}

}  // namespace pool
