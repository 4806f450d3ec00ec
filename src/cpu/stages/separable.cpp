#include "cpu/stages/separable.hpp"

#include "common/arithmetic.hpp"
#include "cpu/kernels/interface/catalogue.hpp"

namespace pool {
namespace {

using namespace dimension;

bool pools(const Geometry& geometry, int number) { return !is_identity(geometry.axis(number)); }

AxisSet varying_axes(const Geometry& geometry) {
  AxisSet axes = 0;
  for (const int number : spatial) {
    if (geometry.divisor_varies(number)) axes |= only(number);
  }
  return axes;
}

bool has_unit_steps(const Axis& axis) {
  return !axis.adaptive && axis.stride == 1 && axis.dilation == 1;
}

bool has_plain_rows(const Lowered& lowered) {
  return lowered.geometry.pixel_channels() == 1 && (!lowered.input.is_direct || lowered.input.has_dense_pixels(1));
}

// Kernels that walk along a line count indices from a block's start, up to two windows away.
bool can_slide(const Lowered& lowered, int number) {
  return has_unit_steps(lowered.geometry.axis(number)) && highest_index(lowered.geometry) < 0x1p30;
}

// What must come before the pooling steps.
void begin(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (!geometry.is_forward) {
    // Dividing first keeps a sum of large gradients from overflowing.
    if (!lowered.has_indices() && (varying_axes(geometry) != 0 || geometry.most_taps() > 1)) {
      pipeline.add({Method::divide});
    }
  }
}

// Adds a step if the last one cannot write results. Only areas of windows divide unevenly, and only
// along the axes that they pool.
void end(const Lowered& lowered, Pipeline& pipeline) {
  const Stage last = pipeline.back();
  AxisSet uneven = lowered.geometry.is_forward ? varying_axes(lowered.geometry) : 0;
  if (last.method == Method::windows) uneven &= ~last.axes;
  const bool has_gaps = lowered.output.is_direct && !lowered.output.has_dense_pixels(1);
  if (uneven != 0) {
    pipeline.add({Method::pick});
  } else if (last.method == Method::spans || (last.method == Method::scan && has_gaps)) {
    pipeline.add({Method::windows});
  }
}

// Each element is converted once, and lies beside its neighbours, before any window reads it.
void copy_first_if_dear(const Lowered& lowered, Pipeline& pipeline) {
  const bool has_gaps = lowered.is_narrow() && lowered.input.is_direct &&
                        !lowered.input.has_dense_pixels(lowered.geometry.pixel_channels());
  const bool is_short = lowered.geometry.most_taps() <= 1024;  // so that a window fits in scratch
  if (pipeline.count == 0 && is_short && windows_overlap(lowered.geometry) &&
      (has_gaps || lowered.reducer().reading == Reading::any)) {
    pipeline.add({Method::windows});
  }
}

// Rolling shares loads between four windows, and van Herk's method between all. The first takes
// (taps + 3) / 4 loads a result; the second 3, and a store.
constexpr int64_t shortest_roll = 4;
constexpr int64_t shortest_slide = 14;

Method method_at_stride_1(const Lowered& lowered, int number, int64_t length) {
  const int64_t taps = lowered.geometry.most_taps(number);
  // Sliding takes a vector for each position, however little is across the line.
  const int64_t waste = std::max<int64_t>(lowered.vector_lanes() / length, 1);
  if (taps >= shortest_slide * waste) return Method::slide;
  const bool rolls = length >= lowered.vector_lanes() && lowered.geometry.written()[number] >= 4 &&
                     is_common(in_role(lowered.reducer(), Role::first), lowered.routines->isa);
  // Windows at stride 1 fill their vectors across pixels, and rolling does not.
  const int64_t filled = round_up(length, lowered.vector_lanes());
  const bool is_ragged = 4 * filled > 5 * length;
  return rolls && taps >= (is_ragged ? 2 : 1) * shortest_roll ? Method::roll : Method::windows;
}

void add_outer_axis(const Lowered& lowered, Pipeline& pipeline, int number) {
  const Geometry& geometry = lowered.geometry;
  if (!pools(geometry, number)) return;
  if (can_slide(lowered, number)) {
    const Method method =
        method_at_stride_1(lowered, number, geometry.inputs[width] * geometry.pixel_channels());
    if (method != Method::windows) return pipeline.add({method, only(number)});
  }
  // A step costs about three taps, so two short axes share one.
  const int other = number == height ? depth : height;
  const int64_t taps = std::min<int64_t>(geometry.most_taps(number), 8);
  const int64_t other_taps = std::min<int64_t>(geometry.most_taps(other), 8);
  if (pipeline.count > 0 && pipeline.back().method == Method::windows &&
      pipeline.back().axes == only(other) && taps * other_taps <= taps + other_taps + 3) {
    pipeline.back().axes |= only(number);
  } else {
    pipeline.add({Method::windows, only(number)});
  }
}

Method method_for_width(const Lowered& lowered, const Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const int64_t taps = geometry.most_taps(width);
  const int64_t vector = lowered.vector_lanes();
  const bool is_plain = pipeline.count > 0 ? geometry.pixel_channels() == 1 : has_plain_rows(lowered);
  if (can_slide(lowered, width)) {
    // Scanning costs about what the taps of two vectors do, whatever the window.
    if (is_plain && taps > 2 * vector && is_common(lowered.reducer(), lowered.routines->isa))
      return Method::scan;
    return method_at_stride_1(lowered, width, geometry.pixel_channels());
  }
  // Spans end with a fold across lanes, which a shorter row cannot repay.
  if (is_plain && geometry.is_forward && geometry.axis(width).dilation == 1 && taps >= 4) {
    return Method::spans;
  }
  return Method::windows;
}

void add_width(const Lowered& lowered, Pipeline& pipeline) {
  if (pools(lowered.geometry, width)) pipeline.add({method_for_width(lowered, pipeline), only(width)});
}

// Rows that go straight to their place must be long enough to fill vectors there.
void add_line(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (pipeline.count == 0) pipeline.add({Method::windows});
  pipeline.back().pads = true;
  const bool is_long = geometry.written()[width] * geometry.pixel_channels() >= lowered.vector_lanes();
  const bool stays_padded = geometry.axis(width).stride > 1 || !is_long ||
                            (geometry.is_forward && varying_axes(geometry) != 0);
  pipeline.add({Method::line, stays_padded ? AxisSet{0} : only(width), stays_padded});
  if (stays_padded) pipeline.add({Method::pick, only(width)});
}

// Shrinking steps come early, and growing ones late.
void add_each_axis(const Lowered& lowered, Pipeline& pipeline, void (*add_last_axis)(const Lowered&, Pipeline&)) {
  if (!lowered.geometry.is_forward) add_last_axis(lowered, pipeline);
  add_outer_axis(lowered, pipeline, lowered.geometry.is_forward ? depth : height);
  add_outer_axis(lowered, pipeline, lowered.geometry.is_forward ? height : depth);
  if (lowered.geometry.is_forward) add_last_axis(lowered, pipeline);
}

const char* const not_separable = "a maximum's gradient is not separable";
const char* const too_padded = "there is too much padding";
const char* const only_forward = "it only goes forward";
const char* const not_planar = "pixels have several lanes, or gaps between them";

const char* const not_compiled = "it is not compiled for these types";

bool is_compiled(const Lowered& lowered, Pass pass, Role role) {
  return std::ranges::all_of(
      std::array{lowered.numerics.reducer, lowered.numerics.nan_reducer}, [&](int reducer) {
        return reducer < 0 || lowered.routines->find(pass, reducer, role) != nullptr;
      });
}

bool routes_gradients(const Lowered& lowered) { return lowered.has_indices() && !lowered.geometry.is_forward; }

const char* const would_drift = "a sum would drift, going axis by axis";
bool drifts(const Lowered& lowered) {
  return lowered.geometry.is_forward && sums_in_f32(lowered.reducer()) &&
         drifts_axis_by_axis(lowered.geometry) && !windows_overlap(lowered.geometry);
}

// A run's indices are evenly spaced, which those of such windows are not.
const char* const same_starts = "several adaptive windows start at one position";
bool enlarges(const Geometry& geometry) {
  return std::ranges::any_of(
      geometry.axes, [](const Axis& axis) { return axis.adaptive && axis.output > axis.input; });
}

// Every result straight from its taps.
const char* direct(const Lowered& lowered, Pipeline& pipeline) {
  if (routes_gradients(lowered) && enlarges(lowered.geometry)) return same_starts;
  begin(lowered, pipeline);
  if (lowered.geometry.is_forward) copy_first_if_dear(lowered, pipeline);
  pipeline.add({Method::windows, all_axes});
  return nullptr;
}

// One axis after another.
const char* separable(const Lowered& lowered, Pipeline& pipeline) {
  if (routes_gradients(lowered)) return not_separable;
  if (drifts(lowered)) return would_drift;
  begin(lowered, pipeline);
  copy_first_if_dear(lowered, pipeline);
  add_each_axis(lowered, pipeline, add_width);
  if (pipeline.count == 0 || (pipeline.count == 1 && pipeline.back().method == Method::windows)) {
    return "it would do what direct does";
  }
  end(lowered, pipeline);
  return nullptr;
}

// The same, with padded rows, so that narrow pixels fill vectors at any stride and at the borders.
const char* lines(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  if (routes_gradients(lowered)) return not_separable;
  if (drifts(lowered)) return would_drift;
  if (!lowered.is_narrow()) return "pixels are wide";
  if (axis.adaptive || !pools(geometry, width)) return "the width has no fixed window";
  if (!geometry.is_forward && axis.stride > 1) return "going backward, it needs a stride of 1";
  if (axis.span() > 4096) return "a padded row would not fit in scratch";
  if (axis.stride > 32) return "most of the results at stride 1 would be dropped";
  begin(lowered, pipeline);
  if (lowered.reducer().reading == Reading::any) copy_first_if_dear(lowered, pipeline);
  add_each_axis(lowered, pipeline, add_line);
  return nullptr;
}

// Along each row of a window.
const char* spans(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (!geometry.is_forward) return only_forward;
  if (!has_plain_rows(lowered) || geometry.axis(width).dilation > 1) return not_planar;
  if (geometry.most_taps(width) < 4) return "the windows' rows are short";
  // Each row is a term of one chain of sums, which must stay short enough not to drift.
  if (geometry.most_taps() > 64.0 * static_cast<double>(geometry.most_taps(width)))
    return "windows have over 64 rows";
  pipeline.add({Method::spans, all_axes});
  end(lowered, pipeline);
  return nullptr;
}

const char* halving(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  const int64_t stride = axis.kernel == 3 && axis.stride == 2 ? 2 : axis.kernel;
  if (!geometry.is_forward) return only_forward;
  if (axis.adaptive || axis.stride != stride || axis.dilation != 1 || axis.kernel > 4 ||
      axis.kernel < 2) {
    return "the width is not 2 or 3 at stride 2, or as long as a stride of 3 or 4";
  }
  if (!has_plain_rows(lowered) || (lowered.output.is_direct && !lowered.output.has_dense_pixels(1)))
    return not_planar;
  if (axis.pad_before > axis.kernel - stride || may_have_empty_windows(geometry) ||
      geometry.first_tap_of(width, axis.output - 2) + axis.kernel > axis.input ||
      geometry.first_tap_of(width, axis.output - 1) + axis.kernel - stride >= axis.input + 1) {
    return too_padded;
  }
  // A sum must not drift: 32 rows of 4 columns are 128 terms.
  if (geometry.most_taps() > 32.0 * static_cast<double>(geometry.most_taps(width)))
    return "windows have over 32 rows";
  pipeline.add({Method::halving, all_axes});
  return is_compiled(lowered, Pass::halving, Role::whole) ? nullptr : not_compiled;
}

const char* stencil(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const Axis& rows = geometry.axis(height);
  const Axis& columns = geometry.axis(width);
  if (!geometry.is_forward) return only_forward;
  if (!has_unit_steps(rows) || !has_unit_steps(columns) || rows.kernel != columns.kernel ||
      (rows.kernel != 3 && rows.kernel != 5)) {
    return "windows are not 3x3 or 5x5 at stride 1";
  }
  if (!lowered.has_dense_pixels()) return "there are gaps between pixels";
  const bool counts = geometry.divisor == Divisor::real_elements;
  if (may_have_empty_windows(geometry) ||
      (!counts && (varying_axes(geometry) & ~only(depth)) != 0)) {
    return too_padded;
  }
  // It takes its taps in order, so with indices it must come first.
  if (!lowered.has_indices()) add_outer_axis(lowered, pipeline, depth);
  pipeline.add({Method::stencil, only(height) | only(width)});
  const int number = pipeline.count - 1;
  if (lowered.has_indices()) add_outer_axis(lowered, pipeline, depth);
  return is_compiled(lowered, Pass::stencil, pipeline.role(number)) ? nullptr : not_compiled;
}

const char* check_spreading(const Lowered& lowered) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  if (geometry.is_forward) return "it only goes backward";
  if (axis.adaptive || axis.dilation > 1) return "the width is adaptive or dilated";
  // Its work grows with the windows that hold a position, here and in all. Other loops' does not.
  if (geometry.most_taps(width) > 16) return "over 16 windows of a row hold one position";
  const int64_t unread =
      axis.input + axis.pad_before - (axis.output - 1) * axis.stride - axis.kernel;
  if (axis.pad_before >= axis.kernel || -unread >= axis.kernel || unread > axis.stride ||
      axis.kernel > 2 * axis.input + 2) {
    return too_padded;
  }
  if (!spread_pass_for(lowered, geometry.pixel_channels(), axis.pad_before % 2 == 0, lowered.has_dense_pixels())
           .is_possible) {
    return "a maximum's windows overlap, and are not short";
  }
  return nullptr;
}

// Each row of the gradient at once, from the rows that share in it.
const char* spread(const Lowered& lowered, Pipeline& pipeline) {
  if (const char* const refusal = check_spreading(lowered)) return refusal;
  if (lowered.has_indices() && enlarges(lowered.geometry)) return same_starts;
  if (lowered.geometry.most_taps() > 64) return "over 64 windows hold one position";
  pipeline.add({Method::spread, all_axes});
  return nullptr;
}

// Along the width first, which is then done once for all the rows of a window.
const char* spread_separable(const Lowered& lowered, Pipeline& pipeline) {
  if (routes_gradients(lowered)) return not_separable;
  if (const char* const refusal = check_spreading(lowered)) return refusal;
  add_each_axis(lowered, pipeline, [](const Lowered&, Pipeline& first) {
    first.add({Method::spread, only(width)});
  });
  return pipeline.count == 1 ? "it would do what spread does" : nullptr;
}

// Its cost does not grow with the window.
const char* scatter(const Lowered& lowered, Pipeline& pipeline) {
  if (!routes_gradients(lowered)) return "it is for the gradient of a maximum";
  pipeline.add({Method::scatter, all_axes});
  return nullptr;
}

}  // namespace

constinit const std::array<Loop, loop_count> loops = {{
    {"direct", direct},
    {"separable", separable},
    {"lines", lines},
    {"spans", spans},
    {"halving", halving},
    {"stencil", stencil},
    {"spread", spread},
    {"spread_separable", spread_separable},
    {"scatter", scatter},
    {"copied_scatter", scatter, Packing::copied},
    {"transposed_stencil", stencil, Packing::transposed},
    {"transposed_direct", direct, Packing::transposed},
    {"transposed_separable", separable, Packing::transposed},
}};

}  // namespace pool
