#include "cpu/plan/loops.hpp"

#include "common/arithmetic.hpp"
#include "cpu/plan/coverage.hpp"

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

bool has_plain_rows(const Task& task) {
  return task.geometry.lanes() == 1 && (!task.input.is_direct || task.input.has_dense_pixels(1));
}

// Passes that walk along a line count codes from a block's start, up to two windows away.
bool can_slide(const Task& task, int number) {
  return has_unit_steps(task.geometry.axis(number)) && highest_code(task.geometry) < 0x1p30;
}

// What must come before the pooling steps.
void begin(const Task& task, Route& route) {
  const Geometry& geometry = task.geometry;
  if (!geometry.is_forward) {
    // Dividing first keeps a sum of large gradients from overflowing.
    if (!task.has_codes() && (varying_axes(geometry) != 0 || geometry.most_taps() > 1)) {
      route.add({Method::divide});
    }
  }
}

// Adds a step if the last one cannot write results. Only areas of windows divide unevenly, and only
// along the axes that they pool.
void end(const Task& task, Route& route) {
  const Step last = route.back();
  AxisSet uneven = task.geometry.is_forward ? varying_axes(task.geometry) : 0;
  if (last.method == Method::windows) uneven &= ~last.axes;
  const bool has_gaps = task.output.is_direct && !task.output.has_dense_pixels(1);
  if (uneven != 0) {
    route.add({Method::pick});
  } else if (last.method == Method::spans || (last.method == Method::scan && has_gaps)) {
    route.add({Method::windows});
  }
}

// Each element is converted once, and lies beside its neighbours, before any window reads it.
void copy_first_if_dear(const Task& task, Route& route) {
  const bool has_gaps = task.is_narrow() && task.input.is_direct &&
                        !task.input.has_dense_pixels(task.geometry.lanes());
  const bool is_short = task.geometry.most_taps() <= 1024;  // so that a window fits in scratch
  if (route.count == 0 && is_short && windows_overlap(task.geometry) &&
      (has_gaps || task.reducer().reading == Reading::any)) {
    route.add({Method::windows});
  }
}

// Rolling shares loads between four windows, and van Herk's method between all. The first takes
// (taps + 3) / 4 loads a result; the second 3, and a store.
constexpr int64_t shortest_roll = 4;
constexpr int64_t shortest_slide = 14;

Method method_at_stride_1(const Task& task, int number, int64_t length) {
  const int64_t taps = task.geometry.most_taps(number);
  // Sliding takes a vector for each position, however little is across the line.
  const int64_t waste = std::max<int64_t>(task.vector_lanes() / length, 1);
  if (taps >= shortest_slide * waste) return Method::slide;
  const bool rolls = length >= task.vector_lanes() && task.geometry.written()[number] >= 4 &&
                     is_common(in_role(task.reducer(), Role::first), task.routines->isa);
  // Windows at stride 1 fill their vectors across pixels, and rolling does not.
  const int64_t filled = round_up(length, task.vector_lanes());
  const bool is_ragged = 4 * filled > 5 * length;
  return rolls && taps >= (is_ragged ? 2 : 1) * shortest_roll ? Method::roll : Method::windows;
}

void add_outer_axis(const Task& task, Route& route, int number) {
  const Geometry& geometry = task.geometry;
  if (!pools(geometry, number)) return;
  if (can_slide(task, number)) {
    const Method method =
        method_at_stride_1(task, number, geometry.inputs[width] * geometry.lanes());
    if (method != Method::windows) return route.add({method, only(number)});
  }
  // A step costs about three taps, so two short axes share one.
  const int other = number == height ? depth : height;
  const int64_t taps = std::min<int64_t>(geometry.most_taps(number), 8);
  const int64_t other_taps = std::min<int64_t>(geometry.most_taps(other), 8);
  if (route.count > 0 && route.back().method == Method::windows &&
      route.back().axes == only(other) && taps * other_taps <= taps + other_taps + 3) {
    route.back().axes |= only(number);
  } else {
    route.add({Method::windows, only(number)});
  }
}

Method method_for_width(const Task& task, const Route& route) {
  const Geometry& geometry = task.geometry;
  const int64_t taps = geometry.most_taps(width);
  const int64_t vector = task.vector_lanes();
  const bool is_plain = route.count > 0 ? geometry.lanes() == 1 : has_plain_rows(task);
  if (can_slide(task, width)) {
    // Scanning costs about what the taps of two vectors do, whatever the window.
    if (is_plain && taps > 2 * vector && is_common(task.reducer(), task.routines->isa))
      return Method::scan;
    return method_at_stride_1(task, width, geometry.lanes());
  }
  // Spans end with a fold across lanes, which a shorter row cannot repay.
  if (is_plain && geometry.is_forward && geometry.axis(width).dilation == 1 && taps >= 4) {
    return Method::spans;
  }
  return Method::windows;
}

void add_width(const Task& task, Route& route) {
  if (pools(task.geometry, width)) route.add({method_for_width(task, route), only(width)});
}

// Rows that go straight to their place must be long enough to fill vectors there.
void add_line(const Task& task, Route& route) {
  const Geometry& geometry = task.geometry;
  if (route.count == 0) route.add({Method::windows});
  route.back().pads = true;
  const bool is_long = geometry.written()[width] * geometry.lanes() >= task.vector_lanes();
  const bool stays_padded = geometry.axis(width).stride > 1 || !is_long ||
                            (geometry.is_forward && varying_axes(geometry) != 0);
  route.add({Method::line, stays_padded ? AxisSet{0} : only(width), stays_padded});
  if (stays_padded) route.add({Method::pick, only(width)});
}

// Shrinking steps come early, and growing ones late.
void add_each_axis(const Task& task, Route& route, void (*add_last_axis)(const Task&, Route&)) {
  if (!task.geometry.is_forward) add_last_axis(task, route);
  add_outer_axis(task, route, task.geometry.is_forward ? depth : height);
  add_outer_axis(task, route, task.geometry.is_forward ? height : depth);
  if (task.geometry.is_forward) add_last_axis(task, route);
}

const char* const not_separable = "a maximum's gradient is not separable";
const char* const too_padded = "there is too much padding";
const char* const only_forward = "it only goes forward";
const char* const not_planar = "pixels have several lanes, or gaps between them";

const char* const not_compiled = "it is not compiled for these types";

bool is_compiled(const Task& task, Pass pass, Role role) {
  return std::ranges::all_of(
      std::array{task.recipe.reducer, task.recipe.nan_reducer}, [&](int reducer) {
        return reducer < 0 || task.routines->find(pass, reducer, role) != nullptr;
      });
}

bool routes_gradients(const Task& task) { return task.has_codes() && !task.geometry.is_forward; }

const char* const would_drift = "a sum would drift, going axis by axis";
bool drifts(const Task& task) {
  return task.geometry.is_forward && sums_in_f32(task.reducer()) &&
         drifts_axis_by_axis(task.geometry) && !windows_overlap(task.geometry);
}

// A run's codes are evenly spaced, which those of such windows are not.
const char* const same_starts = "several adaptive windows start at one position";
bool enlarges(const Geometry& geometry) {
  return std::ranges::any_of(
      geometry.axes, [](const Axis& axis) { return axis.adaptive && axis.output > axis.input; });
}

// Every result straight from its taps.
const char* direct(const Task& task, Route& route) {
  if (routes_gradients(task) && enlarges(task.geometry)) return same_starts;
  begin(task, route);
  if (task.geometry.is_forward) copy_first_if_dear(task, route);
  route.add({Method::windows, all_axes});
  return nullptr;
}

// One axis after another.
const char* separable(const Task& task, Route& route) {
  if (routes_gradients(task)) return not_separable;
  if (drifts(task)) return would_drift;
  begin(task, route);
  copy_first_if_dear(task, route);
  add_each_axis(task, route, add_width);
  if (route.count == 0 || (route.count == 1 && route.back().method == Method::windows)) {
    return "it would do what direct does";
  }
  end(task, route);
  return nullptr;
}

// The same, with padded rows, so that narrow pixels fill vectors at any stride and at the borders.
const char* lines(const Task& task, Route& route) {
  const Geometry& geometry = task.geometry;
  const Axis& axis = geometry.axis(width);
  if (routes_gradients(task)) return not_separable;
  if (drifts(task)) return would_drift;
  if (!task.is_narrow()) return "pixels are wide";
  if (axis.adaptive || !pools(geometry, width)) return "the width has no fixed window";
  if (!geometry.is_forward && axis.stride > 1) return "going backward, it needs a stride of 1";
  if (axis.span() > 4096) return "a padded row would not fit in scratch";
  if (axis.stride > 32) return "most of the results at stride 1 would be dropped";
  begin(task, route);
  if (task.reducer().reading == Reading::any) copy_first_if_dear(task, route);
  add_each_axis(task, route, add_line);
  return nullptr;
}

// Along each row of a window.
const char* spans(const Task& task, Route& route) {
  const Geometry& geometry = task.geometry;
  if (!geometry.is_forward) return only_forward;
  if (!has_plain_rows(task) || geometry.axis(width).dilation > 1) return not_planar;
  if (geometry.most_taps(width) < 4) return "the windows' rows are short";
  // Each row is a term of one chain of sums, which must stay short enough not to drift.
  if (geometry.most_taps() > 64.0 * static_cast<double>(geometry.most_taps(width)))
    return "windows have over 64 rows";
  route.add({Method::spans, all_axes});
  end(task, route);
  return nullptr;
}

const char* halving(const Task& task, Route& route) {
  const Geometry& geometry = task.geometry;
  const Axis& axis = geometry.axis(width);
  const int64_t stride = axis.kernel == 3 && axis.stride == 2 ? 2 : axis.kernel;
  if (!geometry.is_forward) return only_forward;
  if (axis.adaptive || axis.stride != stride || axis.dilation != 1 || axis.kernel > 4 ||
      axis.kernel < 2) {
    return "the width is not 2 or 3 at stride 2, or as long as a stride of 3 or 4";
  }
  if (!has_plain_rows(task) || (task.output.is_direct && !task.output.has_dense_pixels(1)))
    return not_planar;
  if (axis.pad_before > axis.kernel - stride || may_have_empty_windows(geometry) ||
      geometry.first_tap_of(width, axis.output - 2) + axis.kernel > axis.input ||
      geometry.first_tap_of(width, axis.output - 1) + axis.kernel - stride >= axis.input + 1) {
    return too_padded;
  }
  // A sum must not drift: 32 rows of 4 columns are 128 terms.
  if (geometry.most_taps() > 32.0 * static_cast<double>(geometry.most_taps(width)))
    return "windows have over 32 rows";
  route.add({Method::halving, all_axes});
  return is_compiled(task, Pass::halving, Role::whole) ? nullptr : not_compiled;
}

const char* stencil(const Task& task, Route& route) {
  const Geometry& geometry = task.geometry;
  const Axis& rows = geometry.axis(height);
  const Axis& columns = geometry.axis(width);
  if (!geometry.is_forward) return only_forward;
  if (!has_unit_steps(rows) || !has_unit_steps(columns) || rows.kernel != columns.kernel ||
      (rows.kernel != 3 && rows.kernel != 5)) {
    return "windows are not 3x3 or 5x5 at stride 1";
  }
  if (!task.has_dense_pixels()) return "there are gaps between pixels";
  const bool counts = geometry.divisor == Divisor::real_elements;
  if (may_have_empty_windows(geometry) ||
      (!counts && (varying_axes(geometry) & ~only(depth)) != 0)) {
    return too_padded;
  }
  // It takes its taps in order, so with codes it must come first.
  if (!task.has_codes()) add_outer_axis(task, route, depth);
  route.add({Method::stencil, only(height) | only(width)});
  const int number = route.count - 1;
  if (task.has_codes()) add_outer_axis(task, route, depth);
  return is_compiled(task, Pass::stencil, route.role(number)) ? nullptr : not_compiled;
}

const char* check_spreading(const Task& task) {
  const Geometry& geometry = task.geometry;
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
  if (!spread_pass_for(task, geometry.lanes(), axis.pad_before % 2 == 0, task.has_dense_pixels())
           .is_possible) {
    return "a maximum's windows overlap, and are not short";
  }
  return nullptr;
}

// Each row of the gradient at once, from the rows that share in it.
const char* spread(const Task& task, Route& route) {
  if (const char* const refusal = check_spreading(task)) return refusal;
  if (task.has_codes() && enlarges(task.geometry)) return same_starts;
  if (task.geometry.most_taps() > 64) return "over 64 windows hold one position";
  route.add({Method::spread, all_axes});
  return nullptr;
}

// Along the width first, which is then done once for all the rows of a window.
const char* spread_separable(const Task& task, Route& route) {
  if (routes_gradients(task)) return not_separable;
  if (const char* const refusal = check_spreading(task)) return refusal;
  add_each_axis(task, route, [](const Task&, Route& first) {
    first.add({Method::spread, only(width)});
  });
  return route.count == 1 ? "it would do what spread does" : nullptr;
}

// Its cost does not grow with the window.
const char* scatter(const Task& task, Route& route) {
  if (!routes_gradients(task)) return "it is for the gradient of a maximum";
  route.add({Method::scatter, all_axes});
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
    {"copied_scatter", scatter, Staging::copied},
    {"transposed_stencil", stencil, Staging::transposed},
    {"transposed_direct", direct, Staging::transposed},
    {"transposed_separable", separable, Staging::transposed},
}};

}  // namespace pool
