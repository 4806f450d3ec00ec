// The methods that cut a tile into areas whose windows have the same taps.
#include <utility>

#include "common/arithmetic.hpp"
#include "cpu/stages/context.hpp"

namespace pool {
namespace {

using namespace dimension;

// Gathers the loops and the taps of one area, from the inside out.
class AreaMaker {
 public:
  AreaMaker(const StageJob& job, Area& area) : job_(job), area_(area) {
    area.from = job.from.first;
    area.to = job.to.first;
    area.index = 0;
  }

  void add_lanes() { add_loop(job_.loop_over(channel)); }

  void add_axis(int number, const Segment& run) {
    const int64_t from = job_.from.strides[number];
    const int64_t to = job_.to.strides[number];
    const int64_t index = job_.context.geometry.index_step(number);
    area_.from += job_.from.distance(number, run.read);
    area_.to += job_.to.distance(number, run.written);
    area_.index += run.first_number * index;
    area_.window[width - number] = {run.taps, run.tap_step * from, 0, run.number_step * index};
    if (number != width || keeps_repeats) add_loop({run.repeats, 0, to, index});
    add_loop({run.periods, run.read_step * from, run.written_step * to, 0});
  }

  void add_images() {
    add_loop(job_.loop_over(image));
    add_loop(job_.loop_over(batch));
  }

  int64_t tap_count() const {
    const auto& [x, y, z] = area_.window;
    return saturating_multiply(saturating_multiply(x.count, y.count), z.count);
  }

  void list_taps(Tap* taps) {
    assert(tap_count() <= most_listed_taps);
    const auto& [x, y, z] = area_.window;
    // Going forward all the taps' indices are fixed. Going backward they change along the loops.
    const int64_t first_index = job_.context.geometry.is_forward ? std::exchange(area_.index, 0) : 0;
    area_.taps = taps;
    area_.tap_count = tap_count();
    if (area_.tap_count == 0) return;
    for (int64_t plane = 0; plane < z.count; ++plane) {
      for (int64_t row = 0; row < y.count; ++row) {
        int64_t offset = plane * z.from + row * y.from;
        int64_t index = first_index + plane * z.index + row * y.index;
        for (int64_t column = 0; column < x.count; ++column, offset += x.from, index += x.index) {
          *taps++ = {offset, static_cast<int32_t>(index)};
        }
      }
    }
  }

  LoopNest nest;
  bool keeps_repeats = true;  // of the width
  bool is_empty = false;

 private:
  // Where nothing is read, loops join up wherever the results do.
  void add_loop(const Loop& loop) {
    nest.add(is_empty ? Loop{loop.count, loop.to, loop.to, 0} : loop);
  }

  const StageJob& job_;
  Area& area_;
};

bool can_fill(const StageJob& job, const Segment& z, const Segment& y, const Segment& x) {
  const Lowered& lowered = job.context.lowered;
  const int64_t lanes = job.to.size(channel);
  if (x.repeats == 1 || z.taps != 1 || y.taps != 1 || x.taps != 1) return false;
  return fills_whole_vectors(lowered, lanes) ||
         (x.repeats * lanes >= lowered.vector_lanes() && lowered.is_narrow() && !lowered.has_indices() &&
          job.to.strides[width] == lanes);
}

// Where each element takes little work, the loads run far enough ahead by themselves. Prefetching
// then costs up to half the speed.
bool gains_by_prefetching(const Lowered& lowered) {
  return std::ranges::any_of(lowered.geometry.axes, [&](const Axis& axis) {
    return axis.kernel > (lowered.has_indices() ? 1 : 2) * axis.stride;
  });
}

// Out of line, so that the list is not on the stack beneath a stream's states.
[[gnu::noinline]] void list_and_run(const StageJob& job, AreaMaker& maker, Area& area) {
  Tap taps[most_listed_taps];
  maker.list_taps(taps);
  run_listed_windows(job.context, job.role, maker.nest, area);
  area.taps = nullptr;
}

// Taps that lie far apart are streams of their own, and prefetchers follow only so many. That
// matters where each is read once.
bool should_stream(const StageJob& job, const AreaMaker& maker, const Area& area) {
  constexpr int64_t most_streams = 16;
  if (maker.tap_count() > most_taps_to_list(job.context.lowered, job.step.axes, area.window[0].count))
    return true;
  // It also has four chains for a lone result, where the list has one.
  if (maker.nest.size() <= 1 && maker.nest[0].count <= job.context.lowered.vector_lanes() &&
      maker.nest[0].from <= 1 && area.window[0].count >= 16)
    return true;
  const bool is_along_row = has(job.step.axes, width);
  const Axis& axis = job.context.geometry.axis(is_along_row ? width : height);
  const int64_t length = job.to.size(channel) * (is_along_row ? 1 : job.to.size(width));
  return !job.context.lowered.has_indices() && area.window[is_along_row ? 0 : 1].count > most_streams &&
         length * traits(job.context.lowered.input_type).bytes >= 1024 && axis.stride >= axis.kernel;
}

// The loop whose turns make the fullest groups of four. Their results must have the same indices.
Loop take_four(LoopNest& nest) {
  const auto fullness = [](const Loop& loop) {
    return loop.index == 0 ? 8 * loop.count / round_up(loop.count, 4) : 0;
  };
  int64_t best = 1;
  for (int number = 0; number < nest.size(); ++number)
    best = std::max(best, fullness(nest[number]));
  return nest.take([&](const Loop& loop) { return fullness(loop) == best; });
}

}  // namespace

void run_listed_windows(const Context& context, Role role, LoopNest& nest, Area& area) {
  area.length = nest.take_contiguous().count;
  // Four vectors are taken at a time, from the length or from the innermost loop. That loop's
  // results must have the same indices.
  const bool is_long = area.length >= 4 * context.lowered.vector_lanes();
  Loop innermost =
      nest.take([&](const Loop& loop) { return loop.index == 0 && (is_long || loop.count >= 4); });
  if (innermost.count == 1)
    innermost = nest.take([](const Loop& loop) { return loop.index == 0; });
  const AreaFunction pass = context.find(Pass::windows, role);
  // Narrow pixels are faster as whole vectors, whose junk the next pixel overwrites. Only the last
  // few of a row have no room for that.
  const int64_t vector = context.lowered.vector_lanes();
  const int64_t length = area.length;
  if (length < vector && (2 * length != vector || vector <= 8) && innermost.to == length &&
      innermost.from >= length && area.readable > 0 && innermost.count * length >= 2 * vector &&
      innermost.count >= 8) {
    Loop roomy = innermost;
    innermost.count = (vector - 1) / length;
    roomy.count -= innermost.count;
    const Loop first = {1, area.from, area.to, area.index};
    area.length = vector;
    context.run(pass, area, roomy, nest);
    area.length = length;
    area.from = first.from + roomy.count * roomy.from;
    area.to = first.to + roomy.count * roomy.to;
    area.index = first.index;
    if (innermost.count < 4) {
      const Loop columns =
          std::exchange(innermost, nest.take([](const Loop& loop) { return loop.index == 0; }));
      nest.add(columns);
    }
  }
  // A last group of one or two results costs as much as a whole one. Where windows are long, it
  // pays to group those along another loop.
  constexpr int64_t long_window = 16;
  const int64_t left_over = innermost.count % 4;
  if (area.tap_count >= long_window && length < 4 * vector && divide_up(length, vector) % 2 == 1 &&
      innermost.count > 4 && innermost.count < 16 && (left_over == 1 || left_over == 2) &&
      nest[0].count > 1 && nest[0].index == 0) {
    const Loop first = {1, area.from, area.to, area.index};
    innermost.count -= left_over;
    context.run(pass, area, innermost, nest);
    area.from = first.from + innermost.count * innermost.from;
    area.to = first.to + innermost.count * innermost.to;
    area.index = first.index;
    const Loop columns = {left_over, innermost.from, innermost.to, 0};
    innermost = take_four(nest);
    nest.add(columns);
  }
  context.run(pass, area, innermost, nest);
}

void run_windows(const StageJob& job) {
  Context& context = job.context;
  Area area = job.blank_area();
  if (!gains_by_prefetching(context.lowered)) area.ahead = 0;
  const double divisor = job.divisor_without(context.geometry.is_forward ? job.step.axes : 0);
  const auto run_area = [&](const DividedSegment& z, const DividedSegment& y, const DividedSegment& x) {
    AreaMaker maker(job, area);
    const bool fills = can_fill(job, z, y, x);
    maker.keeps_repeats = !fills;
    maker.is_empty = z.taps == 0 || y.taps == 0 || x.taps == 0;
    if (!fills) maker.add_lanes();
    maker.add_axis(width, x);
    maker.add_axis(height, y);
    maker.add_axis(depth, z);
    maker.add_images();
    if (job.is_last()) area.divisor = divisor * z.factor * y.factor * x.factor;
    if (maker.is_empty && !context.geometry.is_forward) area.divisor = 1;  // which is quicker
    LoopNest& nest = maker.nest;
    if (fills) {
      area.length = job.to.size(channel);
      area.line.outputs = x.repeats;
      area.line.step = job.loop_over(width);
      area.tap_count = 0;
      context.run(context.find(Pass::fill, job.role), area, nest);
    } else if (should_stream(job, maker, area)) {
      area.tap_count = 0;
      // Its inner loop should be the long one.
      while (area.window[0].count == 1) std::rotate(area.window, area.window + 1, area.window + 3);
      area.length = nest.take_contiguous().count;
      if (!stream_in_groups(job, area, nest))
        context.run(context.find(Pass::stream, job.role), area, nest);
    } else {
      list_and_run(job, maker, area);
    }
  };
  context.for_each_window(job.step.axes, context.geometry.is_forward, job.tile, job.from.box,
                          run_area);
}

void run_spans(const StageJob& job) {
  Context& context = job.context;
  Area area = job.blank_area();
  Tap taps[most_listed_taps];
  const auto run_area = [&](const Segment& z, const Segment& y, const Segment& x) {
    AreaMaker maker(job, area);
    maker.add_axis(width, x);
    maker.add_axis(height, y);
    maker.add_axis(depth, z);
    maker.add_images();
    area.line.kernel = x.taps;
    area.window[0].count = std::min<int64_t>(x.taps, 1);
    maker.list_taps(taps);
    Loop innermost = maker.nest.take([](const Loop& loop) { return loop.count >= 4; });
    if (innermost.count == 1) innermost = maker.nest.take_innermost();
    context.run(context.find(Pass::spans, job.role), area, innermost, maker.nest);
  };
  context.for_each_window(job.step.axes, true, job.tile, job.from.box, run_area);
}

void run_halving(const StageJob& job) {
  Context& context = job.context;
  const Geometry& geometry = context.geometry;
  Area area = job.blank_area();
  area.line.inputs = job.from.size(width);
  area.line.outputs = job.to.size(width);
  area.line.start = geometry.first_tap_of(width, job.tile[width].begin) - job.from.box[width].begin;
  area.line.kernel = geometry.axis(width).kernel;
  area.line.stride = geometry.axis(width).stride;
  set_column_divisors(context, job.tile, 1, area);
  const double divisor = job.divisor_without(all_axes);
  Tap taps[most_listed_taps];
  const auto run_area = [&](const DividedSegment& z, const DividedSegment& y, const Segment&) {
    AreaMaker maker(job, area);
    area.window[0] = {};
    maker.add_axis(height, y);
    maker.add_axis(depth, z);
    maker.add_images();
    maker.list_taps(taps);
    area.divisor = divisor * z.factor * y.factor;
    context.run(context.find(Pass::halving, job.role), area, maker.nest);
  };
  context.for_each_window(only(depth) | only(height), true, job.tile, job.from.box, run_area);
}

}  // namespace pool
