// Method::spread: lists the gradients' rows that share in each written row, and weighs the columns.
// Away from the borders rows repeat, so one period of them is listed.
#include "common/arithmetic.hpp"
#include "cpu/stages/context.hpp"

namespace pool {
namespace {

using namespace dimension;

// Written positions along an axis, and the loop that repeats them.
struct Segment {
  Range positions;
  Loop periods;
};

// The interior, then the borders.
std::array<Segment, 3> segments_of(const StageJob& job, int number) {
  const Range written = job.to.box[number];
  if (!has(job.step.axes, number)) {
    const Range even = intersection(job.context.geometry.even_outputs(number), written);
    const Segment interior = {{even.begin, std::min(even.begin + 1, even.end)},
                              {size_of(even), job.from.strides[number], job.to.strides[number], 0}};
    return {interior, {{written.begin, even.begin}, {}}, {{even.end, written.end}, {}}};
  }
  const Axis& axis = job.context.geometry.axis(number);
  const Range read = intersection(job.context.geometry.even_outputs(number), job.from.box[number]);
  const Range interior = intersection(interior_of(axis, false, read), written);
  const int64_t periods = axis.stride == 1 ? size_of(interior) : size_of(interior) / axis.stride;
  if (periods < 2) return {Segment{written, {}}};
  return {Segment{{interior.begin, interior.begin + axis.stride},
                  {periods, job.from.strides[number], axis.stride * job.to.strides[number], 0}},
          {{written.begin, interior.begin}, {}},
          {{interior.begin + periods * axis.stride, written.end}, {}}};
}

// Calls visit(written position, the run of its readers).
template <class Visit>
void for_each_position(const StageJob& job, int number, Range positions, const Visit& visit) {
  const Axis& axis = job.context.geometry.axis(number);
  if (!has(job.step.axes, number) || is_identity(axis)) {
    for (Segment run = {.read = positions.begin}; run.read < positions.end; ++run.read)
      visit(run.read, run);
    return;
  }
  Segments runs(axis, false, positions, job.from.box[number]);
  for (Segment run; runs.next(run);) {
    const int64_t first_number = run.first_number;
    for (int64_t period = 0; period < run.periods; ++period, run.read += run.read_step) {
      for (int64_t repeat = 0; repeat < run.repeats; ++repeat) {
        run.first_number = first_number + repeat;
        visit(run.written + period * run.written_step + repeat, run);
      }
    }
  }
}

// Runs the kernel whenever it is full.
class RowList {
 public:
  RowList(const StageJob& job, AreaFunction pass, Area& area, LoopNest nest)
      : job_(job), pass_(pass), area_(area), nest_(nest) {
    innermost_ = nest_.take([](const Loop& loop) { return loop.count >= 4; });
  }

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

  void run() {
    if (row_count_ == 0) return;
    area_.rows = rows_;
    area_.shares = shares_;
    area_.row_count = row_count_;
    area_.from = job_.from.first;
    area_.to = job_.to.first;
    job_.context.run(pass_, area_, innermost_, nest_);
    row_count_ = share_count_ = 0;
  }

 private:
  static constexpr int32_t most_rows = 32;
  static constexpr int32_t most_shares = 128;

  const StageJob& job_;
  AreaFunction pass_;
  Area& area_;
  LoopNest nest_;
  Loop innermost_;
  GatherRow rows_[most_rows];
  RowShare shares_[most_shares];
  int32_t row_count_ = 0;
  int32_t share_count_ = 0;
};

template <class T>
void weigh_columns(const Geometry& geometry, Range columns, Range even, int64_t entries,
                   void* table) {
  T* const weights = static_cast<T*>(table);
  // Vectors reach into the margins, where a subnormal would slow them down.
  constexpr int64_t margin = scratch_margin / sizeof(T);
  std::fill_n(weights - margin, size_of(columns) * entries + 2 * margin, T{1});
  for (const Range border : {Range{columns.begin, even.begin}, Range{even.end, columns.end}}) {
    for (int64_t column = border.begin; column < border.end; ++column) {
      const auto weight =
          static_cast<T>(geometry.even_factor(width) / geometry.divisor_factor(width, column));
      std::fill_n(weights + (column - columns.begin) * entries, entries, weight);
    }
  }
}

void set_column_weights(const StageJob& job, Line& line) {
  Context& context = job.context;
  const Range columns = job.from.box[width];
  const Range even = intersection(context.geometry.even_outputs(width), columns);
  if (even == columns) return;
  // A vector of weights may start before the first.
  void* const table = context.table_at(context.scratch.column_divisors + scratch_margin);
  line.even = {even.begin - columns.begin, even.end - columns.begin};
  line.column_weights = table;
  const Range entries = {0, line.packing > 1 ? job.to.size(channel) : 1};
  Box& known = context.divided_box;
  if (known[width] == columns && known[channel] == entries) return;
  known[width] = columns, known[channel] = entries;
  const bool is_wide = context.lowered.reducer().work == DataType::f64;
  (is_wide ? weigh_columns<double> : weigh_columns<float>)(context.geometry, columns, even,
                                                           entries.end, table);
}

}  // namespace

void run_spread(const StageJob& job) {
  Context& context = job.context;
  const Axis& axis = context.geometry.axis(width);
  Area area = job.blank_area();
  area.length = job.to.size(channel);
  Line& line = area.line;
  line.inputs = job.from.size(width);
  line.outputs = job.to.size(width);
  line.start = job.tile[width].begin + axis.pad_before - job.from.box[width].begin * axis.stride;
  line.kernel = axis.kernel;
  line.stride = axis.stride;
  line.step = job.loop_over(width);
  const SpreadPass how =
      spread_pass_for(context.lowered, area.length, line.start % 2 == 0,
                      line.step.from == area.length && line.step.to == area.length);
  line.packing = how.is_packed ? 2 : 1;
  if (!context.lowered.has_indices()) set_column_weights(job, line);
  const AreaFunction pass =
      context.find(how.is_short ? Pass::spread_short : Pass::spread, Role::whole);

  const std::array<Segment, 3> planes = segments_of(job, depth);
  const std::array<Segment, 3> rows = segments_of(job, height);
  // Both borders are repeated alike, so they share a list.
  for (const std::span<const Segment> z :
       {std::span(planes).first(1), std::span(planes).subspan(1, 2)}) {
    for (const std::span<const Segment> y :
         {std::span(rows).first(1), std::span(rows).subspan(1, 2)}) {
      if (size_of(z.front().positions) + size_of(z.back().positions) == 0) break;
      LoopNest nest;
      for (const Loop& loop :
           {y[0].periods, z[0].periods, job.loop_over(image), job.loop_over(batch)})
        nest.add(loop);
      RowList list(job, pass, area, nest);
      for (const Segment& some_planes : z) {
        for_each_position(job, depth, some_planes.positions,
                          [&](int64_t plane, const Segment& plane_readers) {
                            for (const Segment& some_rows : y) {
                              if (size_of(some_rows.positions) == 0) continue;
                              for_each_position(job, height, some_rows.positions,
                                                [&](int64_t row, const Segment& row_readers) {
                                                  list.add(plane, plane_readers, row, row_readers);
                                                });
                            }
                          });
      }
      list.run();
    }
  }
}

}  // namespace pool
