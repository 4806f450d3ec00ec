#include "cpu/run/tiles.hpp"

#include <cmath>
#include <optional>

#include "cpu/float_environment.hpp"
#include "cpu/run/finish.hpp"
#include "cpu/run/indices.hpp"
#include "cpu/run/join.hpp"
#include "cpu/run/large_scratch.hpp"
#include "cpu/run/move.hpp"
#include "cpu/run/overflow.hpp"
#include "cpu/run/shared_window.hpp"

namespace pool {
namespace {

using namespace dimension;

void run_step(const Job& job) {
  switch (job.step.method) {
    case Method::windows: return run_windows(job);
    case Method::spans: return run_spans(job);
    case Method::roll:
    case Method::slide:
    case Method::scan: return run_along_line(job);
    case Method::line: return run_line(job);
    case Method::pick:
    case Method::divide: return run_pick(job);
    case Method::halving: return run_halving(job);
    case Method::stencil: return run_stencil(job);
    case Method::spread: return run_spread(job);
    case Method::scatter: return run_scatter(job);
  }
}

// A maximum that skips a NaN raises the invalid flag, except under some emulators.
bool can_notice_nan(const Routines& routines) {
  static const bool can = [&] {
    constexpr int reducer = number_of(catalogue::extremum(DataType::f32, Fold::max));
    const Constants constants;
    const Tap tap = {0, 0};
    const float nan = NAN;
    float result = 0;
    Area area;
    area.from_values = &nan, area.to_values = &result, area.constants = &constants;
    area.taps = &tap, area.tap_count = 1;
    take_flags(invalid_flag);
    routines.find(Pass::windows, reducer, Role::whole)(area);
    return take_flags(invalid_flag) != 0;
  }();
  return can;
}

Place place_in_tensor(const Tensor& tensor, const void* data, const Access& access,
                      const Box& box) {
  Place place = {const_cast<void*>(data), nullptr, box, access.strides};
  place.first = tensor.layout.offset + offset_of(box, access.strides);
  return place;
}

// So that it has the same offsets as the values beside it.
void* shifted_codes(const void* codes, DataType type, int64_t shift) {
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(codes) + shift * traits(type).bytes);
}

class TileRunner {
 public:
  explicit TileRunner(Context& context)
      : context_(context),
        problem_(context.problem),
        task_(context.task),
        geometry_(context.geometry),
        route_(context.schedule.route),
        scratch_(context.scratch),
        staged_sizes_(staged_sizes(geometry_, context.schedule.tiling.piece)),
        stages_input_(stages_input(task_, route_)),
        stages_output_(stages_output(task_) || context.schedule.tiling.has_pieces),
        code_type_(task_.index_type == DataType::u8 ? DataType::u8 : DataType::s32) {}

  void run(const Box& tile) {
    Box read = tile;
    for (const int number : spatial) read[number] = geometry_.read_by(number, tile[number]);
    const Place sink = sink_for(tile);
    if (context_.schedule.tiling.has_pieces) {
      add_up_pieces(read, tile, sink);
    } else {
      reduce(source_for(read), tile, sink);
    }
    const bool writes_codes = geometry_.is_forward && task_.has_codes();
    if (stages_output_) {
      if (writes_codes) store_codes(context_, tile, sink.codes);
      finish(context_, tile, sink.values, sink.values != context_.at(results().values));
    }
    const Tensor& output = problem_.output();
    const Tensor& indices = problem_.indices;
    clear_padded_lanes(
        context_, {output.layout, output.type, context_.buffers.output, !problem_.is_forward()},
        tile);
    if (writes_codes)
      clear_padded_lanes(context_, {indices.layout, indices.type, context_.buffers.indices, false},
                         tile);
  }

 private:
  Buffer results() const { return scratch_.steps[route_.count - 1]; }

  void* codes_in_tensor(const Tensor& values) const {
    return shifted_codes(context_.buffers.indices, code_type_,
                         problem_.indices.layout.offset - values.layout.offset);
  }

  // What may be read around a box of the input.
  void find_readable(Place& place) const {
    const Access& access = task_.input;
    int64_t begin = problem_.input().layout.offset;
    int64_t extent = 1;
    for (int number = 0; number < count; ++number) {
      if (number >= access.first_gapless) {
        extent += (geometry_.read()[number] - 1) * access.strides[number];
      } else if (place.size(number) > 1) {
        return;
      } else {
        begin += place.box[number].begin * access.strides[number];
      }
    }
    place.readable_from = begin;
    place.readable = begin + extent;
  }

  Place source_for(const Box& read) {
    const Tensor& input = problem_.input();
    Place place = place_in_tensor(input, context_.buffers.input, task_.input, read);
    if (!stages_input_) {
      if (task_.has_codes()) place.codes = codes_in_tensor(input);
      find_readable(place);
      return place;
    }
    const DataType type = geometry_.is_forward ? task_.input_type : task_.reducer().work;
    const bool is_usable =
        task_.input.is_direct && type == input.type && is_contiguous(sizes_of(read), place.strides);
    const int64_t first = place.first;
    Box staged = read;
    for (const int number : {height, width}) {
      if (staged_sizes_[number] == geometry_.read()[number] && geometry_.is_forward && !is_usable)
        staged[number] = {0, staged_sizes_[number]};
    }
    place = context_.dense_place(scratch_.input, staged);
    place.first =
        place.distance(height, read[height].begin) + place.distance(width, read[width].begin);
    place.box = read;
    if (place.readable == 0) return place;
    const Stored stored = {input.layout, input.type, const_cast<void*>(context_.buffers.input),
                           problem_.is_forward()};
    if (is_usable) {
      place.values = static_cast<std::byte*>(stored.data) + first * traits(type).bytes;
    } else if (type == DataType::f64 && input.type != type) {
      void* const floats = context_.at(scratch_.spare_input);
      load_box(context_, stored, staged, DataType::f32, floats);
      context_.stages.to_doubles(DataType::f32, floats, static_cast<double*>(place.values),
                                 place.readable);
    } else {
      load_box(context_, stored, staged, type, place.values);
    }
    if (!geometry_.is_forward && task_.has_codes() && !route_.uses(Method::scatter)) {
      load_codes(context_, read, place.codes);
    }
    return place;
  }

  Place sink_for(const Box& tile) const {
    const Tensor& output = problem_.output();
    Place place = place_in_tensor(output, context_.buffers.output, task_.output, tile);
    if (task_.has_codes()) place.codes = codes_in_tensor(output);
    if (!stages_output_) return place;
    const Finishing& finishing = task_.recipe.finishing;
    const bool finishes_in_place =
        finishing.type == output.type && task_.recipe.second.joining != Joining::words &&
        (!finishing.is_needed || (output.type == DataType::f32 && !finishing.works_in_f64));
    const bool is_usable =
        task_.output.is_direct && finishes_in_place && is_contiguous(sizes_of(tile), place.strides);
    void* const in_tensor =
        static_cast<std::byte*>(place.values) + place.first * traits(output.type).bytes;
    place = context_.dense_place(results(), tile);
    if (is_usable) place.values = in_tensor;
    return place;
  }

  // The elements that scratch was laid out for.
  [[maybe_unused]] int64_t most_after(int number) const {
    const Tiling& tiling = context_.schedule.tiling;
    Sizes sizes = tiling.piece;
    for (const Step& step : route_.steps().first(number + 1))
      sizes = sizes_after(geometry_, step, sizes, tiling.tile);
    return volume_of(sizes);
  }

  // Where a step that is not the last writes.
  Place place_after(int number, const Place& from, const Box& tile) const {
    const Step& step = route_.steps()[number];
    Box box = from.box;
    for (const int axis : spatial) {
      if (has(step.axes, axis)) box[axis] = tile[axis];
    }
    const Range real_columns = box[width];
    if (step.pads) {
      const int64_t first = geometry_.first_tap_of(width, tile[width].begin);
      box[width] = {first, first + reach_of(geometry_, size_of(tile[width]))};
    }
    assert(volume_of(sizes_of(box)) <= most_after(number));
    Place place = context_.dense_place(scratch_.steps[number], box);
    place.real_columns = intersection(real_columns, box[width]);
    place.readable += scratch_margin / traits(task_.reducer().work).bytes;
    return place;
  }

  // NaN is rare, so a tile first runs on the reducer that skips it. If the first step, which reads
  // all the input, met one, the tile starts again on the reducer that keeps it.
  void run_route(const Place& source, const Box& tile, const Place& sink) {
    const bool keeps_nan = task_.recipe.nan_reducer >= 0;
    context_.reducer = task_.recipe.reducer;
    if ((!keeps_nan || can_notice_nan(*task_.routines)) && run_steps(source, tile, sink, keeps_nan))
      return;
    // The two reducers may pad rows with different starts.
    context_.reducer = task_.recipe.nan_reducer;
    context_.padded_sizes = {};
    run_steps(source, tile, sink, false);
    context_.padded_sizes = {};
  }

  // False if it stopped for a NaN.
  bool run_steps(Place from, const Box& tile, const Place& sink, bool stops_for_nan) {
    if (context_.schedule.shares_window)
      return !run_shared_window(context_, from, tile, sink) || !stops_for_nan;
    if (stops_for_nan) take_flags(invalid_flag);
    for (int number = 0; number < route_.count; ++number) {
      const Place to = number + 1 == route_.count ? sink : place_after(number, from, tile);
      run_step({context_, route_.steps()[number], route_.role(number), from, to, tile});
      if (stops_for_nan && number == 0 && take_flags(invalid_flag) != 0) return false;
      from = to;
    }
    return true;
  }

  void reduce(const Place& source, const Box& tile, const Place& sink) {
    const Recipe& recipe = task_.recipe;
    const bool mends = recipe.overflow_reducer >= 0 && context_.recording == nullptr;
    if (mends || recipe.finishing.least_sure_root > 0) take_flags(range_flags);
    if (task_.runs_twice()) {
      context_.constants = &recipe.second.constants;
      run_route(source, tile, context_.dense_place({scratch_.piece_results, 0}, tile));
      context_.constants = &recipe.constants;
    }
    run_route(source, tile, sink);
    if (task_.joins()) join_sums(context_, tile, sink.values, context_.at(scratch_.piece_results));
    if (mends && may_have_raised(overflow_flag)) mend_overflows(context_, source, tile, sink);
  }

  void add_up_pieces(const Box& read, const Box& tile, const Place& sink) {
    const Place part = context_.dense_place({scratch_.piece_results, 0}, tile);
    clear_place(context_, sink, task_.reducer().work);
    for_each_piece(read, context_.schedule.tiling.piece, [&](const Box& piece) {
      run_route(source_for(piece), tile, part);
      context_.stages.add(task_.reducer().work, part.values, sink.values, part.readable);
    });
  }

  Context& context_;
  const Problem& problem_;
  const Task& task_;
  const Geometry& geometry_;
  const Route& route_;
  const Scratch& scratch_;
  const Sizes staged_sizes_;
  const bool stages_input_;
  const bool stages_output_;
  const DataType code_type_;
};

void run_items(Context& context, int64_t begin, int64_t end) {
  TileRunner runner(context);
  const Tiling& tiling = context.schedule.tiling;
  const Sizes& whole = context.geometry.written();
  Sizes corner = {};
  int64_t rest = begin;
  for (int number = lane; rest > 0; rest /= tiling.counts[number--]) {
    corner[number] = rest % tiling.counts[number] * tiling.tile[number];
  }
  for (int64_t item = begin; item < end; ++item) {
    Box tile;
    for (int number = 0; number < count; ++number) {
      tile[number] = {corner[number],
                      std::min(corner[number] + tiling.tile[number], whole[number])};
    }
    runner.run(tile);
    for (int number = lane; number >= 0; --number) {
      corner[number] = tile[number].end < whole[number] ? tile[number].end : 0;
      if (corner[number] != 0) break;
    }
  }
}

}  // namespace

void record_tile(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                 int64_t item, void* scratch, void* tables, Recording& recording) {
  Context context(problem, schedule, buffers, static_cast<std::byte*>(scratch));
  context.tables_start = static_cast<std::byte*>(tables);
  context.recording = &recording;
  run_items(context, item, item + 1);
}

void run_tile(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
              int64_t item, std::byte* scratch) {
  Context context(problem, schedule, buffers, scratch);
  run_items(context, item, item + 1);
}

void run_tiles(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
               int64_t begin, int64_t end) {
  alignas(64) std::byte stack[scratch_bytes];
  std::optional<LargeScratch> large;
  if (schedule.tiling.scratch.bytes > scratch_bytes) large.emplace();
  Context context(problem, schedule, buffers, large ? large->data() : stack);
  run_items(context, begin, end);
}

}  // namespace pool
