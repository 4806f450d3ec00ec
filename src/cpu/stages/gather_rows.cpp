#include "cpu/stages/gather_rows.hpp"

namespace pool {
namespace {

using namespace dimension;

// Written positions along an axis, and the loop that repeats them.
struct Repeated {
  Range positions;
  Loop periods;
};

// The interior, then the borders.
std::array<Repeated, 3> parts_of(const StageJob& job, int number) {
  const Range written = job.to.box[number];
  if (!has(job.stage.axes, number)) {
    const Range even = intersection(job.context.geometry.even_outputs(number), written);
    const Repeated interior = {
        {even.begin, std::min(even.begin + 1, even.end)},
        {size_of(even), job.from.strides[number], job.to.strides[number], 0}};
    return {interior, {{written.begin, even.begin}, {}}, {{even.end, written.end}, {}}};
  }
  const Axis& axis = job.context.geometry.axis(number);
  const Range read = intersection(job.context.geometry.even_outputs(number), job.from.box[number]);
  const Range interior = intersection(interior_of(axis, false, read), written);
  const int64_t periods = axis.stride == 1 ? size_of(interior) : size_of(interior) / axis.stride;
  if (periods < 2) return {Repeated{written, {}}};
  return {Repeated{{interior.begin, interior.begin + axis.stride},
                   {periods, job.from.strides[number], axis.stride * job.to.strides[number], 0}},
          {{written.begin, interior.begin}, {}},
          {{interior.begin + periods * axis.stride, written.end}, {}}};
}

// Calls visit(written position, the segment of its readers).
template <class Visit>
void for_each_position(const StageJob& job, int number, Range positions, const Visit& visit) {
  const Axis& axis = job.context.geometry.axis(number);
  if (!has(job.stage.axes, number) || is_identity(axis)) {
    for (Segment segment = {.read = positions.begin}; segment.read < positions.end; ++segment.read)
      visit(segment.read, segment);
    return;
  }
  Segments segments(axis, false, positions, job.from.box[number]);
  for (Segment segment; segments.next(segment);) {
    const int64_t first_number = segment.first_number;
    for (int64_t period = 0; period < segment.periods;
         ++period, segment.read += segment.read_step) {
      for (int64_t repeat = 0; repeat < segment.repeats; ++repeat) {
        segment.first_number = first_number + repeat;
        visit(segment.written + period * segment.written_step + repeat, segment);
      }
    }
  }
}

// Runs the kernel whenever it is full.
class RowList {
 public:
  RowList(const StageJob& job, KernelFunction<GatherArguments> kernel, GatherArguments& arguments,
          LoopNest nest)
      : job_(job), kernel_(kernel), arguments_(arguments), nest_(nest) {
    innermost_ = nest_.take([](const Loop& loop) { return loop.count >= 4; });
  }

  void add_box(Range planes, Range rows) {
    if (size_of(rows) == 0) return;
    for_each_position(job_, depth, planes, [&](int64_t plane, const Segment& z) {
      for_each_position(job_, height, rows,
                        [&](int64_t row, const Segment& y) { add(plane, z, row, y); });
    });
  }

  void run() {
    if (row_count_ == 0) return;
    arguments_.rows = rows_;
    arguments_.shares = shares_;
    arguments_.row_count = row_count_;
    job_.context.run(kernel_, arguments_, innermost_, nest_);
    row_count_ = share_count_ = 0;
  }

 private:
  static constexpr int32_t most_rows = 32;
  static constexpr int32_t most_shares = 128;

  void add(int64_t plane, const Segment& z, int64_t row, const Segment& y) {
    const Geometry& geometry = job_.context.geometry;
    if (row_count_ == most_rows || share_count_ + z.taps * y.taps > most_shares) run();
    GatherRow& entry = rows_[row_count_++];
    entry = {job_.to.distance(depth, plane) + job_.to.distance(height, row), 0, 0, share_count_, 0};
    for (int64_t z_tap = 0; z_tap < z.taps; ++z_tap) {
      const int64_t z_read = z.read + z_tap * z.tap_step;
      const int64_t index = (z.first_number + z_tap * z.number_step) * geometry.index_step(depth);
      const double divisor = geometry.constant_divisor * geometry.even_factor(width) *
                             geometry.divisor_factor(depth, z_read);
      for (int64_t y_tap = 0; y_tap < y.taps; ++y_tap, ++entry.count) {
        const int64_t y_read = y.read + y_tap * y.tap_step;
        const int64_t tap = y.first_number + y_tap * y.number_step;
        const double weight = 1 / (divisor * geometry.divisor_factor(height, y_read));
        entry.highest = job_.from.distance(depth, z_read) + job_.from.distance(height, y_read);
        if (entry.count == 0) entry.lowest = entry.highest;
        shares_[share_count_++] = {entry.highest, weight, static_cast<float>(weight),
                                   static_cast<int32_t>(index + tap * geometry.index_step(height))};
      }
    }
  }

  const StageJob& job_;
  KernelFunction<GatherArguments> kernel_;
  GatherArguments& arguments_;
  LoopNest nest_;
  Loop innermost_;
  GatherRow rows_[most_rows];
  RowShare shares_[most_shares];
  int32_t row_count_ = 0;
  int32_t share_count_ = 0;
};

}  // namespace

void gather_rows(const StageJob& job, KernelFunction<GatherArguments> kernel,
                 GatherArguments& arguments) {
  using Parts = std::span<const Repeated>;
  const std::array<Repeated, 3> planes = parts_of(job, depth);
  const std::array<Repeated, 3> rows = parts_of(job, height);
  // Both borders are repeated alike, so they share a list.
  for (const Parts z : {Parts(planes).first(1), Parts(planes).subspan(1)}) {
    if (size_of(z.front().positions) + size_of(z.back().positions) == 0) continue;
    for (const Parts y : {Parts(rows).first(1), Parts(rows).subspan(1)}) {
      LoopNest nest;
      for (const Loop& loop :
           {y[0].periods, z[0].periods, job.loop_over(image), job.loop_over(batch)})
        nest.add(loop);
      RowList list(job, kernel, arguments, nest);
      for (const Repeated& some_planes : z) {
        for (const Repeated& some_rows : y)
          list.add_box(some_planes.positions, some_rows.positions);
      }
      list.run();
    }
  }
}

}  // namespace pool
