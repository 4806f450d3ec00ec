#include "cpu/exec/tiles.hpp"

#include <cmath>
#include <optional>

#include "cpu/base/float_environment.hpp"
#include "cpu/base/large_scratch.hpp"
#include "cpu/exec/epilogue.hpp"
#include "cpu/exec/indices.hpp"
#include "cpu/exec/join.hpp"
#include "cpu/exec/overflow.hpp"
#include "cpu/exec/pack.hpp"
#include "cpu/exec/roots.hpp"
#include "cpu/exec/split_window.hpp"
#include "cpu/stages/tap_list.hpp"

namespace pool {
namespace {

using namespace dimension;

View view_in_tensor(const Tensor& tensor, const void* data, const Access& access, const Box& box) {
  View view = {const_cast<void*>(data), nullptr, box, access.strides};
  view.first = tensor.layout.offset + offset_of(box, access.strides);
  return view;
}

// So that it has the same offsets as the values beside it.
void* shifted_indices(const void* indices, DataType type, int64_t shift) {
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(indices) + shift * traits(type).bytes);
}

class TileRunner {
 public:
  explicit TileRunner(TileContext& context)
      : context_(context),
        problem_(context.problem),
        lowered_(context.lowered),
        geometry_(context.geometry),
        pipeline_(context.schedule.pipeline),
        scratch_(context.scratch),
        reads_stored_indices_(pipeline_.stages()[0].algorithm->reads_stored_indices()),
        packs_input_(packs_input(lowered_, pipeline_)),
        packs_output_(packs_output(lowered_) || context.schedule.tiling.has_pieces),
        index_type_(lowered_.index_type == DataType::u8 ? DataType::u8 : DataType::s32) {}

  void run(const Box& tile) {
    Box read = tile;
    for (const int number : spatial) read[number] = geometry_.read_by(number, tile[number]);
    const View sink = sink_for(tile);
    if (context_.schedule.tiling.has_pieces) {
      add_up_pieces(read, tile, sink);
    } else {
      reduce(source_for(read), tile, sink);
    }
    const bool writes_indices = geometry_.is_forward && lowered_.has_indices();
    if (packs_output_) {
      if (writes_indices) store_window_indices(context_, tile, sink.indices);
      run_epilogue(context_, tile, sink.values, sink.values != context_.at(results().values));
    }
    const Tensor& output = problem_.output();
    const Tensor& indices = problem_.indices;
    clear_padded_channels(
        context_, {output.layout, output.type, context_.buffers.output, !problem_.is_forward()},
        tile);
    if (writes_indices)
      clear_padded_channels(context_,
                            {indices.layout, indices.type, context_.buffers.indices, false}, tile);
  }

 private:
  Buffer results() const { return scratch_.written[pipeline_.count - 1]; }

  void* indices_in_tensor(const Tensor& values) const {
    return shifted_indices(context_.buffers.indices, index_type_,
                           problem_.indices.layout.offset - values.layout.offset);
  }

  // What may be read around a box of the input.
  void find_readable(View& view) const {
    const Access& access = lowered_.input;
    int64_t begin = problem_.input().layout.offset;
    int64_t extent = 1;
    for (int number = 0; number < count; ++number) {
      if (number >= access.first_gapless) {
        extent += (geometry_.read()[number] - 1) * access.strides[number];
      } else if (view.size(number) > 1) {
        return;
      } else {
        begin += view.box[number].begin * access.strides[number];
      }
    }
    view.readable.begin = begin;
    view.readable.end = begin + extent;
  }

  View source_for(const Box& read) {
    const Tensor& input = problem_.input();
    View view = view_in_tensor(input, context_.buffers.input, lowered_.input, read);
    if (!packs_input_) {
      if (lowered_.has_indices()) view.indices = indices_in_tensor(input);
      find_readable(view);
      view.prefetch_distance = lowered_.prefetch_distance;
      return view;
    }
    const DataType type = geometry_.is_forward ? lowered_.input_type : lowered_.reducer().work;
    const bool is_usable = lowered_.input.is_direct && type == input.type &&
                           is_contiguous(sizes_of(read), view.strides);
    const int64_t first = view.first;
    const Sizes sizes = packed_sizes(geometry_, sizes_of(read));
    Box packed = read;
    for (const int number : {height, width}) {
      if (sizes[number] > size_of(read[number]) && !is_usable) packed[number] = {0, sizes[number]};
    }
    view = context_.dense_view(scratch_.input, packed);
    view.first =
        view.distance(height, read[height].begin) + view.distance(width, read[width].begin);
    view.box = read;
    if (view.readable.end == 0) return view;
    const Stored stored = {input.layout, input.type, const_cast<void*>(context_.buffers.input),
                           problem_.is_forward()};
    if (is_usable) {
      view.values = static_cast<std::byte*>(stored.data) + first * traits(type).bytes;
    } else if (type == DataType::f64 && input.type != type) {
      void* const floats = context_.at(scratch_.spare_input);
      load_box(context_, stored, packed, DataType::f32, floats);
      context_.epilogue_kernels.to_doubles(DataType::f32, floats, static_cast<double*>(view.values),
                                           view.readable.end);
    } else {
      load_box(context_, stored, packed, type, view.values);
    }
    if (lowered_.matches_indices() && !reads_stored_indices_) {
      load_window_indices(context_, read, view.indices);
    }
    return view;
  }

  View sink_for(const Box& tile) const {
    const Tensor& output = problem_.output();
    View view = view_in_tensor(output, context_.buffers.output, lowered_.output, tile);
    if (lowered_.has_indices()) view.indices = indices_in_tensor(output);
    if (!packs_output_) return view;
    const Epilogue& epilogue = lowered_.numerics.epilogue;
    const bool finishes_in_place =
        epilogue.type == output.type && lowered_.numerics.second.joining != Joining::words &&
        (!epilogue.is_needed || (output.type == DataType::f32 && !epilogue.works_in_f64));
    const bool is_usable = lowered_.output.is_direct && finishes_in_place &&
                           is_contiguous(sizes_of(tile), view.strides);
    void* const in_tensor =
        static_cast<std::byte*>(view.values) + view.first * traits(output.type).bytes;
    view = context_.dense_view(results(), tile);
    if (is_usable) view.values = in_tensor;
    return view;
  }

  // The elements that scratch was laid out for.
  [[maybe_unused]] int64_t most_after(int number) const {
    const Tiling& tiling = context_.schedule.tiling;
    Sizes sizes = tiling.piece;
    for (const Stage& stage : pipeline_.stages().first(number + 1))
      sizes = sizes_after(geometry_, stage, sizes, tiling.tile);
    return volume_of(sizes);
  }

  // Where a stage that is not the last writes.
  View view_after(int number, const View& from, const Box& tile) const {
    const Stage& stage = pipeline_.stages()[number];
    Box box = from.box;
    for (const int axis : spatial) {
      if (has(stage.axes, axis)) box[axis] = tile[axis];
    }
    const Range real_columns = box[width];
    if (stage.pads) {
      const int64_t first = geometry_.first_tap_of(width, tile[width].begin);
      box[width] = {first, first + padded_width(geometry_, size_of(tile[width]))};
    }
    assert(volume_of(sizes_of(box)) <= most_after(number));
    View view = context_.dense_view(scratch_.written[number], box);
    view.real_columns = intersection(real_columns, box[width]);
    view.readable.end += scratch_margin / traits(lowered_.reducer().work).bytes;
    return view;
  }

  // NaN is rare, so a tile first runs on the reducer that skips it. If the first stage, which reads
  // all the input, met one, the tile starts again on the reducer that keeps it. On Arm, what
  // the first reducer gets wrong is a signalling NaN that is to be skipped.
  void run_pipeline(const View& source, const Box& tile, const View& sink) {
    const bool has_other = lowered_.numerics.nan_reducer >= 0 && !context_.is_dry;
    const bool tries = !has_other || (!context_.is_redoing && can_notice_nan(lowered_.isa));
    if (tries && run_stages(source, tile, sink, has_other)) return;
    // The two reducers may pad rows with different starts.
    context_.reducer = lowered_.numerics.nan_reducer;
    context_.padded_sizes = {};
    run_stages(source, tile, sink, false);
    context_.reducer = lowered_.numerics.reducer;
    context_.padded_sizes = {};
  }

  // False if it stopped for a NaN.
  bool run_stages(View from, const Box& tile, const View& sink, bool stops_for_nan) {
    if (context_.schedule.window_blocks > 1)
      return !run_split_window(context_, from, tile, sink) || !stops_for_nan;
    if (stops_for_nan) take_flags(invalid_flag);
    for (int number = 0; number < pipeline_.count; ++number) {
      const View to = number + 1 == pipeline_.count ? sink : view_after(number, from, tile);
      const Stage& stage = pipeline_.stages()[number];
      StageJob job = {context_, stage, pipeline_.role(number), from,
                      to,       tile,  scratch_.stages[number]};
      std::optional<View> stored_indices;
      if (reads_stored_indices_)
        job.stored_indices =
            &stored_indices.emplace(load_indices(context_, from.box, from.indices));
      stage.algorithm->run(job);
      if (stops_for_nan && number == 0 && take_flags(invalid_flag) != 0) return false;
      from = to;
    }
    return true;
  }

  void reduce(const View& source, const Box& tile, const View& sink) {
    const Numerics& numerics = lowered_.numerics;
    if (lowered_.takes_roots()) return reduce_to_roots(source, tile, sink);
    const bool mends = numerics.scaled_reducer >= 0 && !context_.is_dry;
    if (mends) take_flags(range_flags);
    if (lowered_.runs_twice()) {
      context_.constants = &numerics.second.constants;
      run_pipeline(source, tile, context_.dense_view({scratch_.other_results, 0}, tile));
      context_.constants = &numerics.constants;
    }
    run_pipeline(source, tile, sink);
    if (lowered_.joins())
      join_sums(context_, tile, sink.values, context_.at(scratch_.other_results));
    if (mends && may_have_raised(overflow_flag)) mend_overflows(context_, source, tile, sink);
  }

  void reduce_to_roots(const View& source, const Box& tile, const View& sink) {
    struct Powers final : Rerun {
      Powers(TileRunner& runner, const View& source, const Box& tile)
          : runner(runner), source(source), tile(tile) {}
      void* sum_into(const View& sums) const {
        const FlushToZero flushing(runner.lowered_.numerics.norm.least_sure_root > 0);
        runner.run_pipeline(source, tile, sums);
        return sums.values;
      }
      void* sum_powers() override {
        return sum_into(runner.context_.dense_view({runner.scratch_.other_results, 0}, tile));
      }
      TileRunner& runner;
      const View& source;
      const Box& tile;
    } powers(*this, source, tile);
    take_flags(range_flags);
    take_roots(context_, tile, powers.sum_into(sink), powers);
  }

  void add_up_pieces(const Box& read, const Box& tile, const View& sink) {
    const View part = context_.dense_view({scratch_.other_results, 0}, tile);
    clear(context_, lowered_.reducer().work, sink);
    for_each_piece(read, context_.schedule.tiling.piece, [&](const Box& piece) {
      run_pipeline(source_for(piece), tile, part);
      context_.epilogue_kernels.add(lowered_.reducer().work, part.values, sink.values,
                                    part.readable.end);
    });
  }

  TileContext& context_;
  const Problem& problem_;
  const Lowered& lowered_;
  const Geometry& geometry_;
  const Pipeline& pipeline_;
  const ScratchLayout& scratch_;
  const bool reads_stored_indices_;
  const bool packs_input_;
  const bool packs_output_;
  const DataType index_type_;
};

void run_items(TileContext& context, int64_t begin, int64_t end) {
  TileRunner runner(context);
  const Tiling& tiling = context.schedule.tiling;
  const Sizes& whole = context.geometry.written();
  Sizes corner = {};
  int64_t rest = begin;
  for (int number = channel; rest > 0; rest /= tiling.counts[number--]) {
    corner[number] = rest % tiling.counts[number] * tiling.tile[number];
  }
  for (int64_t item = begin; item < end; ++item) {
    Box tile;
    for (int number = 0; number < count; ++number) {
      tile[number] = {corner[number],
                      std::min(corner[number] + tiling.tile[number], whole[number])};
    }
    runner.run(tile);
    for (int number = channel; number >= 0; --number) {
      corner[number] = tile[number].end < whole[number] ? tile[number].end : 0;
      if (corner[number] != 0) break;
    }
  }
}

template <class Body>
void with_scratch(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                  const Body& body) {
  alignas(64) std::byte stack[scratch_bytes];
  std::optional<LargeScratch> large;
  if (schedule.tiling.scratch.bytes > scratch_bytes) large.emplace();
  TileContext context(problem, schedule, buffers, large ? large->data() : stack);
  body(context);
}

}  // namespace

bool can_notice_nan(Isa isa) {
  static const bool can = [&] {
    constexpr int reducer = number_of(catalogue::extremum(DataType::f32, Fold::max));
    const Constants constants;
    const Tap tap = {0, 0};
    const float nan = isa == Isa::neon ? std::numeric_limits<float>::signaling_NaN() : NAN;
    float result = 0;
    DirectArguments arguments;
    arguments.from_values = &nan, arguments.to_values = &result, arguments.constants = &constants;
    arguments.taps = &tap, arguments.tap_count = 1;
    take_flags(invalid_flag);
    direct_kernel.find(isa, reducer, Role::whole)(arguments);
    return take_flags(invalid_flag) != 0;
  }();
  return can;
}

void record_tile(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                 int64_t item, void* scratch, void* tables, CallObserver& observer) {
  TileContext context(problem, schedule, buffers, static_cast<std::byte*>(scratch));
  context.tables_start = static_cast<std::byte*>(tables);
  context.observer = &observer;
  context.is_dry = true;
  run_items(context, item, item + 1);
}

void redo_tile(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               int64_t item, std::byte* scratch) {
  TileContext context(problem, schedule, buffers, scratch);
  context.is_redoing = true;
  run_items(context, item, item + 1);
}

void run_tiles(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               int64_t begin, int64_t end) {
  with_scratch(problem, schedule, buffers,
               [&](TileContext& context) { run_items(context, begin, end); });
}

void run_boxes(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               std::span<const Box> boxes) {
  with_scratch(problem, schedule, buffers, [&](TileContext& context) {
    TileRunner runner(context);
    for (const Box& box : boxes) runner.run(box);
  });
}

}  // namespace pool
