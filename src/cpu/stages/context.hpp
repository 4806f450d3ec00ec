// What the stages of one thread's tiles share.
#pragma once

#include <cassert>
#include <cstddef>

#include "cpu/kernels/interface/epilogue.hpp"
#include "cpu/lower/segments.hpp"
#include "cpu/stages/stage.hpp"

namespace pool {

// A box of values, and perhaps their indices, in a tensor or in scratch.
struct View {
  void* values = nullptr;
  void* indices = nullptr;
  Box box;
  Strides strides;
  int64_t first = 0;        // the offset of the box's first element
  Range readable = {};      // see Operands
  Range real_columns = {};  // of padded rows
  int64_t prefetch_distance = 0;

  int64_t size(int number) const { return size_of(box[number]); }
  // From the box's first element.
  int64_t distance(int number, int64_t position) const {
    return (position - box[number].begin) * strides[number];
  }
};

// Where the wishes of a stage were granted, in bytes from the start of scratch.
struct StageScratch {
  int32_t work = -1;
  int32_t row_table = 0;
  int32_t column_table = 0;
  int32_t rows_at_once = 0;
};

// Takes the calls of kernels, which are then not made.
class CallObserver {
 public:
  // Returns where a list of the next call may be found later.
  virtual const void* keep(const void* list, size_t bytes) = 0;
  virtual void add(AnyKernelFunction kernel, const Operands& arguments, size_t bytes) = 0;

 protected:
  ~CallObserver() = default;
};
inline constexpr size_t most_argument_bytes = 512;

// A segment of written positions, and the factor that it gives their divisors going forward.
struct DividedSegment : Segment {
  double factor = 1;
};

// Most tiles have the same segments as the one before, along most axes.
class SegmentCache {
 public:
  template <class Visit>
  void for_each(const Geometry& geometry, int number, bool is_forward, Range written, Range read,
                const Visit& visit) {
    if (count_ <= capacity && written == written_ && read == read_ && is_forward == is_forward_) {
      for (int64_t done = 0; done < count_; ++done) visit(segments_[done]);
      return;
    }
    written_ = written, read_ = read, is_forward_ = is_forward, count_ = 0;
    Segments segments(geometry.axis(number), is_forward, written, read);
    for (;; ++count_) {
      DividedSegment& segment = segments_[std::min(count_, capacity)];
      if (!segments.next(segment)) return;
      segment.factor = is_forward ? geometry.divisor_factor(number, segment.written) : 1;
      visit(segment);
    }
  }

  SegmentCache() {}  // NOLINT(modernize-use-equals-default): the union has no default

 private:
  static constexpr int64_t capacity = 16;

  union {
    DividedSegment segments_[capacity + 1];
  };
  int64_t count_ = capacity + 1;
  Range written_;
  Range read_;
  bool is_forward_ = false;
};

struct Context {
  Context(const Lowered& lowered, const Pipeline& pipeline, int64_t tile_count,
          std::byte* scratch_start)
      : lowered(lowered),
        pipeline(pipeline),
        tile_count(tile_count),
        scratch_start(scratch_start) {}

  const Lowered& lowered;
  const Pipeline& pipeline;
  const int64_t tile_count;
  std::byte* const scratch_start;
  const Geometry& geometry = lowered.geometry;
  const EpilogueKernels& epilogue_kernels = *lowered.epilogue_kernels;

  int reducer = lowered.numerics.reducer;
  const Constants* constants = &lowered.numerics.constants;
  // A choice that changes the order of a sum looks at these, and not at a slice's.
  Sizes tile_sizes = {};
  CallObserver* observer = nullptr;
  // In a dry run no address is real, but for those of the tables.
  bool is_dry = false;
  std::byte* tables_start = scratch_start;

  SegmentCache segments[3];
  // What the tables of divisors, and the padding of rows, were last made for.
  Box divided_box = {};
  Sizes padded_sizes = {};
  Range padded_columns = {};

  void* at(int32_t offset) const { return scratch_start + offset; }
  void* table_at(int32_t offset) const { return tables_start + offset; }

  bool is_offered(const AnyKernel& kernel, Role role) const {
    return kernel.is_offered(lowered.isa, reducer, role);
  }
  template <class Arguments>
  KernelFunction<Arguments> find(const Kernel<Arguments>& kernel, Role role) const {
    return {kernel.find(lowered.isa, reducer, role)};
  }

  template <class Arguments>
  void call(KernelFunction<Arguments> kernel, const Arguments& arguments) const {
    observer == nullptr ? kernel.untyped(arguments) : show_to_observer(kernel, arguments);
  }

  // Calls a kernel with `innermost` and then the nest as its loops.
  template <class Arguments>
  void run(KernelFunction<Arguments> kernel, Arguments& arguments, const Loop& innermost,
           const LoopNest& nest) const {
    constexpr int inner_loops = 3;
    arguments.loops[0] = innermost;
    for (int number = 0; number < inner_loops; ++number) arguments.loops[number + 1] = nest[number];
    if (nest.size() <= inner_loops) return call(kernel, arguments);
    Arguments moved = arguments;
    const auto call_at = [&](int64_t from, int64_t to, int64_t index) {
      moved.from = arguments.from + from, moved.to = arguments.to + to,
      moved.index = arguments.index + index;
      call(kernel, moved);
    };
    nest.for_each(call_at, inner_loops);
  }
  template <class Arguments>
  void run(KernelFunction<Arguments> kernel, Arguments& arguments, LoopNest& nest) const {
    run(kernel, arguments, nest.take_innermost(), nest);
  }

  // Calls visit(z, y, x) with the segments of each region. Other axes have one segment that copies.
  template <class Visit>
  void for_each_region(AxisSet axes, bool is_forward, const Box& written, const Box& read,
                       const Visit& visit) {
    const auto along = [&](int number, const auto& next) {
      if (has(axes, number)) {
        return segments[number - dimension::depth].for_each(geometry, number, is_forward,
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

 private:
  template <class Arguments>
  [[gnu::noinline]] void show_to_observer(KernelFunction<Arguments> kernel,
                                          const Arguments& given) const {
    static_assert(sizeof(Arguments) <= most_argument_bytes);
    Arguments arguments = given;
    arguments.for_each_list([&]<class T>(const T*& list, int64_t first, int64_t end) {
      if (list == nullptr) return;
      const auto* kept =
          static_cast<const T*>(observer->keep(list + first, (end - first) * sizeof(T)));
      list = kept - first;
    });
    observer->add(kernel.untyped, arguments, sizeof(Arguments));
  }
};

// One stage of one tile.
struct StageJob {
  Context& context;
  const Stage& stage;
  Role role;
  const View& from;
  const View& to;
  const Box& tile;
  StageScratch scratch = {};

  // From the views' first elements, with no loops yet.
  void set_operands(Sweep& sweep) const;
  template <class Arguments>
  Arguments arguments() const {
    Arguments made;
    set_operands(made);
    return made;
  }
  // What all results are divided by, but for the factors of these axes. The others must be even.
  double divisor_without(AxisSet axes) const;
  // A loop over a dimension that the stage leaves alone.
  Loop loop_over(int number) const {
    return {to.size(number), from.strides[number], to.strides[number], 0};
  }
  // An axis at stride 1.
  Line line_along(int number) const;

  // Where `reads_stored_indices`: those of `from`, as this view's values.
  const View* stored_indices = nullptr;
};

}  // namespace pool
