// A region is a box of results whose windows have the same taps. This turns one into loops and
// taps.
#pragma once

#include <utility>

#include "common/arithmetic.hpp"
#include "cpu/stages/context.hpp"

namespace pool {

// The most taps that a kernel gets in a list.
inline constexpr int64_t most_listed_taps = 512;

// Built from the inside out.
class Region {
 public:
  // Where nothing is read, loops join up wherever the results do.
  explicit Region(const StageJob& job, bool reads_nothing = false)
      : from(job.from.first), to(job.to.first), job_(job), reads_nothing_(reads_nothing) {}

  void add_channels() { add_loop(job_.loop_over(dimension::channel)); }

  void add_axis(int number, const Segment& segment) {
    const int64_t to_step = job_.to.strides[number];
    add_loop({segment.repeats, 0, to_step, job_.context.geometry.index_step(number)});
    add_axis_but_repeats(number, segment);
  }

  void add_axis_but_repeats(int number, const Segment& segment) {
    const int64_t from_step = job_.from.strides[number];
    const int64_t index_step = job_.context.geometry.index_step(number);
    from += job_.from.distance(number, segment.read);
    to += job_.to.distance(number, segment.written);
    index += segment.first_number * index_step;
    window[dimension::width - number] = {segment.taps, segment.tap_step * from_step, 0,
                                         segment.number_step * index_step};
    add_loop({segment.periods, segment.read_step * from_step,
              segment.written_step * job_.to.strides[number], 0});
  }

  void add_outer_dimensions(const Segment& z, const Segment& y) {
    add_axis(dimension::height, y);
    add_axis(dimension::depth, z);
    add_loop(job_.loop_over(dimension::image));
    add_loop(job_.loop_over(dimension::batch));
  }

  int64_t tap_count() const {
    return saturating_multiply(saturating_multiply(window[0].count, window[1].count),
                               window[2].count);
  }

  // Returns their count.
  int64_t list_taps(Tap* taps) {
    const int64_t count = tap_count();
    assert(count <= most_listed_taps);
    // Going forward all the taps' indices are fixed. Going backward they change along the loops.
    const int64_t first_index = job_.context.geometry.is_forward ? std::exchange(index, 0) : 0;
    const auto& [x, y, z] = window;
    for (int64_t plane = 0; count > 0 && plane < z.count; ++plane) {
      for (int64_t row = 0; row < y.count; ++row) {
        int64_t offset = plane * z.from + row * y.from;
        int64_t tap_index = first_index + plane * z.index + row * y.index;
        for (int64_t column = 0; column < x.count; ++column, offset += x.from, tap_index += x.index)
          *taps++ = {offset, static_cast<int32_t>(tap_index)};
      }
    }
    return count;
  }

  void place(Sweep& sweep) const { sweep.from = from, sweep.to = to, sweep.index = index; }

  LoopNest nest;
  Loop window[3];  // the taps, innermost first
  int64_t from;
  int64_t to;
  int64_t index = 0;

 private:
  void add_loop(const Loop& loop) {
    nest.add(reads_nothing_ ? Loop{loop.count, loop.to, loop.to, 0} : loop);
  }

  const StageJob& job_;
  bool reads_nothing_;
};

// Calls visit(z, y, x, divisor) for the regions of a forward stage along some of its axes. If it
// writes results and the depth is already pooled, planes that divide alike go together. The divisor
// leaves out the factors of the axes in `left_out`.
template <class Visit>
void for_each_divided_region(const StageJob& job, AxisSet axes, AxisSet left_out,
                             const Visit& visit) {
  using dimension::depth;
  const Geometry& geometry = job.context.geometry;
  const double divisor = job.divisor_without(axes | left_out | only(depth));
  const auto visit_planes = [&](DividedSegment z, const DividedSegment& y,
                                const DividedSegment& x) {
    if (writes_states(job.role)) return visit(z, y, x, 1.0);
    if (has(axes, depth)) return visit(z, y, x, divisor * z.factor * y.factor * x.factor);
    for (const int64_t end = z.written + z.periods; z.written < end;
         z.read = z.written += z.periods) {
      const double factor = has(left_out, depth) ? 1 : geometry.divisor_factor(depth, z.written);
      for (z.periods = 1; z.written + z.periods < end; ++z.periods) {
        if (!has(left_out, depth) &&
            geometry.divisor_factor(depth, z.written + z.periods) != factor)
          break;
      }
      visit(z, y, x, divisor * factor * y.factor * x.factor);
    }
  };
  job.context.for_each_region(axes, true, job.tile, job.from.box, visit_planes);
}

}  // namespace pool
