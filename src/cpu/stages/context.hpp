// What the steps of one thread's tiles share.
#pragma once

#include <cassert>
#include <cstddef>

#include "cpu/plan/schedule.hpp"
#include "cpu/kernels/interface/epilogue.hpp"
#include "cpu/lower/segments.hpp"
#include "cpu/base/loop_nest.hpp"

namespace pool {

inline bool operator==(Range first, Range second) {
  return first.begin == second.begin && first.end == second.end;
}

// A box of values, and perhaps their indices, in a tensor or in scratch.
struct View {
  void* values = nullptr;
  void* indices = nullptr;
  Box box;
  Strides strides;
  int64_t first = 0;     // the offset of the box's first element
  int64_t readable = 0;  // see Area
  int64_t readable_from = 0;
  Range real_columns = {};  // of padded rows

  int64_t size(int number) const { return size_of(box[number]); }
  // From the box's first element.
  int64_t distance(int number, int64_t position) const {
    return (position - box[number].begin) * strides[number];
  }
};

// A run of written positions, and the factor that it gives their divisors going forward.
struct DividedSegment : Segment {
  double factor = 1;
};

// Most tiles have the same runs as the one before, along most axes.
class SegmentCache {
 public:
  template <class Visit>
  void for_each(const Geometry& geometry, int number, bool is_forward, Range written, Range read,
                const Visit& visit) {
    if (count_ <= capacity && written == written_ && read == read_ && is_forward == is_forward_) {
      for (int64_t done = 0; done < count_; ++done) visit(runs_[done]);
      return;
    }
    written_ = written, read_ = read, is_forward_ = is_forward, count_ = 0;
    Segments runs(geometry.axis(number), is_forward, written, read);
    for (;; ++count_) {
      DividedSegment& run = runs_[std::min(count_, capacity)];
      if (!runs.next(run)) return;
      run.factor = is_forward ? geometry.divisor_factor(number, run.written) : 1;
      visit(run);
    }
  }

  SegmentCache() {}  // NOLINT(modernize-use-equals-default): the union has no default

 private:
  static constexpr int64_t capacity = 16;

  union {
    DividedSegment runs_[capacity + 1];
  };
  int64_t count_ = capacity + 1;
  Range written_;
  Range read_;
  bool is_forward_ = false;
};

struct Context {
  Context(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
          std::byte* scratch_start)
      : problem(problem), schedule(schedule), buffers(buffers), scratch_start(scratch_start) {}

  const Problem& problem;
  const Schedule& schedule;
  const Buffers& buffers;
  std::byte* scratch_start;
  std::byte* tables_start = nullptr;  // where a recording keeps them
  Replay* replay = nullptr;

  const Lowered& lowered = schedule.lowered;
  const Geometry& geometry = lowered.geometry;
  const ScratchLayout& scratch = schedule.tiling.scratch;
  const EpilogueKernels& epilogue_kernels = *lowered.routines->epilogue_kernels;
  int reducer = lowered.numerics.reducer;
  const Constants* constants = &lowered.numerics.constants;

  SegmentCache runs[3];
  // What the tables of divisors, and the padding of rows, were last made for.
  Box divided_box = {};
  Sizes padded_sizes = {};
  Range padded_columns = {};

  void* at(int32_t offset) const { return scratch_start + offset; }
  void* table_at(int32_t offset) const {
    return replay == nullptr ? at(offset) : tables_start + (offset - scratch.tables.begin);
  }
  AreaFunction find(Pass pass, Role role) const { return lowered.routines->find(pass, reducer, role); }

  // Runs a kernel on an area, with `innermost` and then the nest as its loops.
  void run(AreaFunction pass, Area& area, const Loop& innermost, const LoopNest& nest) const;
  void run(AreaFunction pass, Area& area, LoopNest& nest) const {
    run(pass, area, nest.take_innermost(), nest);
  }

  View dense_view(Buffer buffer, const Box& box) const {
    const Sizes sizes = sizes_of(box);
    return {at(buffer.values), at(buffer.indices), box, dense_strides(sizes), 0, volume_of(sizes)};
  }

  // Calls visit(depth's run, height's run, width's run). Other axes have one run that copies.
  template <class Visit>
  void for_each_window(AxisSet axes, bool is_forward, const Box& written, const Box& read,
                       const Visit& visit) {
    const auto along = [&](int number, const auto& next) {
      if (has(axes, number)) {
        return runs[number - dimension::depth].for_each(geometry, number, is_forward,
                                                        written[number], read[number], next);
      }
      DividedSegment whole;
      whole.written = whole.read = read[number].begin;
      whole.periods = size_of(read[number]);
      if (whole.periods > 0) next(whole);
    };
    along(dimension::depth, [&](const DividedSegment& z) {
      along(dimension::height, [&](const DividedSegment& y) {
        along(dimension::width, [&](const DividedSegment& x) { visit(z, y, x); });
      });
    });
  }
};

// One step of one tile.
struct StageJob {
  Context& context;
  const Stage& step;
  Role role;
  const View& from;
  const View& to;
  const Box& tile;

  bool is_last() const { return role == Role::whole || role == Role::last; }
  // With what does not depend on the method, at the places' first elements.
  Area blank_area() const;
  // What all results are divided by, but for the factors of these axes. The others must be even.
  double divisor_without(AxisSet axes) const;
  // A loop over a dimension that the step leaves alone.
  Loop loop_over(int number) const {
    return {to.size(number), from.strides[number], to.strides[number], 0};
  }
};

// The methods. See Method.
void run_windows(const StageJob& job);
void run_spans(const StageJob& job);
void run_halving(const StageJob& job);
void run_along_line(const StageJob& job);
void run_line(const StageJob& job);
void run_pick(const StageJob& job);
void run_stencil(const StageJob& job);
void run_spread(const StageJob& job);
void run_scatter(const StageJob& job);
// Its quicker way, for a tile that has been cleared. False if the tile is not of that kind.
bool scatter_by_rows(const StageJob& job, const View& indices);

// Pass::stream's quicker way for narrow pixels. False if the area is not of that kind.
bool stream_in_groups(const StageJob& job, const Area& area, const LoopNest& nest);

// Runs Pass::windows over a nest, with the area's list of taps.
void run_listed_windows(const Context& context, Role role, LoopNest& nest, Area& area);

// Gives an area's line the width's factors for a box of outputs.
void set_column_divisors(Context& context, const Box& outputs, int64_t packing, Area& area);

}  // namespace pool
