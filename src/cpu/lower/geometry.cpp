#include "cpu/lower/geometry.hpp"

#include "common/arithmetic.hpp"
#include "cpu/base/tensor_view.hpp"

namespace pool {
namespace {

Axis simplified(Axis axis) {
  if (axis.adaptive && axis.input > 0 && axis.output > 0 && axis.input % axis.output == 0) {
    axis.adaptive = false;
    axis.kernel = axis.stride = axis.input / axis.output;
  }
  if (axis.kernel == 1) axis.dilation = 1;
  // A lone window overlaps no other, whatever its stride.
  if (axis.output == 1 && !axis.adaptive) axis.stride = axis.span();
  return axis;
}

bool is_one_whole_window(const Axis& axis) {
  return !axis.adaptive && axis.output == 1 && axis.kernel == axis.input && axis.pad_before == 0 &&
         axis.dilation == 1;
}

// Overlapping windows keep their own axis, along which they can share work.
bool can_absorb(const Axis& outer, const Axis& inner) {
  const int64_t reach = outer.input + outer.pad_before + std::abs(outer.pad_after);
  return is_one_whole_window(inner) && !outer.adaptive && outer.dilation == 1 &&
         outer.kernel <= outer.stride &&
         saturating_multiply(std::max(reach, outer.output * (outer.stride / 2 + 1)), inner.input) <
             max_extent / 8;
}

Axis absorbed(Axis axis, int64_t size) {
  for (int64_t* length :
       {&axis.input, &axis.kernel, &axis.stride, &axis.pad_before, &axis.pad_after}) {
    *length *= size;
  }
  return axis;
}

void fold_axes(const Problem& problem, Geometry& geometry) {
  const Dims& strides = problem.source.layout.strides;
  geometry.source_axes = geometry.destination_axes = {-1, -1, -1};
  int next = 2;
  for (int number = 2; number >= 0; --number) {
    const Axis axis = simplified(problem.axes[number]);
    if (is_identity(axis) && axis.input == 1) continue;
    const int last = next + 1;
    if (last < 3 && can_absorb(axis, geometry.axes[last]) &&
        strides[2 + number] == saturating_multiply(strides[2 + geometry.source_axes[last]],
                                                   geometry.axes[last].input)) {
      geometry.axes[last] = absorbed(axis, geometry.axes[last].input);
      geometry.destination_axes[last] = number;
      continue;
    }
    geometry.axes[next] = axis;
    geometry.source_axes[next] = geometry.destination_axes[next] = number;
    --next;
  }
}

void choose_divisor(const Problem& problem, Geometry& geometry) {
  const bool divides =
      problem.reduction == Reduction::mean || problem.reduction == Reduction::root_mean_square;
  const bool is_fixed = divides && problem.divisor == Divisor::fixed;
  geometry.divide_by(divides ? problem.divisor : Divisor::fixed,
                     is_fixed ? static_cast<double>(problem.fixed_divisor) : 1);
}

// Tap numbers are window indices as they are. A flat index is the window index plus that of tap 0.
void choose_indices(const Problem& problem, Geometry& geometry) {
  if (!problem.has_indices()) return;
  const bool numbers_taps = problem.index_kind == IndexKind::tap;
  int64_t step = 1;
  for (int number = 2; number >= 0; --number) {
    const Axis& axis = geometry.axes[number];
    geometry.index_steps[number] = numbers_taps ? step : saturating_multiply(step, axis.dilation);
    step = saturating_multiply(step, numbers_taps ? axis.kernel : axis.input);
  }
}

int64_t longest_window(const Axis& axis) {
  return axis.adaptive ? std::min(axis.input, axis.input / std::max<int64_t>(axis.output, 1) + 2)
                       : axis.kernel;
}

}  // namespace

Geometry geometry_of(const Problem& problem, int64_t pixel_channels) {
  const Dims& sizes = problem.source.layout.sizes;
  Geometry geometry{};
  geometry.is_forward = problem.is_forward();
  geometry.channels = sizes[1];
  fold_axes(problem, geometry);
  const auto& [depth, height, width] = geometry.axes;
  const int64_t images = divide_up(sizes[1], pixel_channels);
  geometry.inputs = {sizes[0], images, depth.input, height.input, width.input, pixel_channels};
  geometry.outputs = {sizes[0], images, depth.output, height.output, width.output, pixel_channels};
  choose_divisor(problem, geometry);
  choose_indices(problem, geometry);
  return geometry;
}

double Geometry::count_taps(int number, int64_t output) const {
  const Axis& along = axis(number);
  if (divisor == Divisor::fixed) return 1;
  if (divisor == Divisor::whole_kernel && !along.adaptive) return static_cast<double>(along.kernel);
  const Window window = along.window(output);
  const int64_t padded_count = divisor == Divisor::padded_window ? window.padded_count : 0;
  // An empty window's sum is 0, and stays so.
  return static_cast<double>(std::max({window.count, padded_count, int64_t{1}}));
}

void Geometry::divide_by(Divisor kind, double constant) {
  divisor = kind;
  constant_divisor = constant;
  for (const int number : dimension::spatial) {
    const Axis& along = axis(number);
    const auto whole = static_cast<double>(along.kernel);
    const double first = count_taps(number, 0);
    const bool is_even =
        kind == Divisor::fixed || along.output == 1 ||
        (!along.adaptive && first == whole && count_taps(number, along.output - 1) == whole);
    evens[number - dimension::depth] = is_even          ? Range{0, along.output}
                                       : along.adaptive ? Range{}
                                                        : along.interior();
    even_factors[number - dimension::depth] = is_even ? first : whole;
  }
}

Range Geometry::read_by(int number, Range positions) const {
  const Axis& along = axis(number);
  const int64_t last = positions.end - 1;
  if (size_of(positions) == written()[number] && is_identity(along)) return positions;
  if (!is_forward) {
    return {along.outputs_covering(positions.begin).begin, along.outputs_covering(last).end};
  }
  if (along.adaptive) {
    const Window window = along.window(last);
    return {along.window(positions.begin).first, window.first + window.count};
  }
  return intersection(
      {first_tap_of(number, positions.begin), first_tap_of(number, last) + along.span()},
      {0, along.input});
}

int64_t Geometry::most_read_by(int number, int64_t positions) const {
  const Axis& along = axis(number);
  int64_t most = 0;
  if (along.adaptive) {
    const double ratio =
        static_cast<double>(read()[number]) / static_cast<double>(written()[number]);
    most = static_cast<int64_t>(ratio * static_cast<double>(positions)) + 3;
  } else if (is_forward) {
    most = (positions - 1) * along.stride + along.span();
  } else {
    most = divide_up(positions + along.span() - 1, along.stride);
  }
  return std::min(most, read()[number]);
}

int64_t Geometry::most_taps(int number) const {
  const Axis& along = axis(number);
  if (is_forward) return std::min(longest_window(along), divide_up(along.input, along.dilation));
  if (along.adaptive) return along.output <= along.input ? 2 : most_read_by(number, 1);
  return std::min(along.kernel, most_read_by(number, 1));
}

double Geometry::most_taps() const {
  double taps = 1;
  for (const int number : dimension::spatial) taps *= static_cast<double>(most_taps(number));
  return taps;
}

int64_t Geometry::first_tap_of(int number, int64_t position) const {
  const Axis& along = axis(number);
  return is_forward ? position * along.stride - along.pad_before
                    : position + along.pad_before - (along.span() - 1);
}

bool can_mirror(const Geometry& geometry) {
  return !geometry.is_forward && std::ranges::all_of(dimension::spatial, [&](int number) {
    const Axis& axis = geometry.axis(number);
    return axis.stride == 1 && !axis.adaptive && !geometry.divisor_varies(number);
  });
}

double mirror(Geometry& geometry) {
  double divisor = geometry.constant_divisor;
  for (const int number : dimension::spatial) divisor *= geometry.divisor_factor(number, 0);
  for (Axis& axis : geometry.axes) {
    std::swap(axis.input, axis.output);
    axis.pad_before = axis.span() - 1 - axis.pad_before;
  }
  std::swap(geometry.inputs, geometry.outputs);
  geometry.is_forward = true;
  geometry.divide_by(Divisor::fixed, 1);
  return divisor;
}

bool is_identity(const Axis& axis) {
  return !axis.adaptive && axis.kernel == 1 && axis.pad_before == 0 && axis.input == axis.output &&
         (axis.stride == 1 || axis.output == 1);
}

bool may_have_empty_windows(const Geometry& geometry) {
  return std::ranges::any_of(geometry.axes, [](const Axis& axis) {
    return axis.dilation > axis.input || axis.window(0).count == 0 ||
           axis.window(axis.output - 1).count == 0;
  });
}

bool has_unit_steps(const Axis& axis) {
  return !axis.adaptive && axis.stride == 1 && axis.dilation == 1;
}

bool enlarges(const Geometry& geometry) {
  return std::ranges::any_of(
      geometry.axes, [](const Axis& axis) { return axis.adaptive && axis.output > axis.input; });
}

bool windows_overlap(const Geometry& geometry) {
  return std::ranges::any_of(geometry.axes,
                             [](const Axis& axis) { return axis.kernel > axis.stride; });
}

double span_of(const Geometry& geometry) {
  double span = 1;
  for (const int number : dimension::spatial)
    span *= static_cast<double>(geometry.most_read_by(number, 1));
  return span;
}

// Long windows are summed in parts of 32 taps, and up to 64 parts are chained.
bool drifts_axis_by_axis(const Geometry& geometry) {
  int64_t additions = 0;
  for (const int number : dimension::spatial) {
    const int64_t taps = geometry.most_taps(number);
    additions += std::min({taps, 36 + taps / 32, int64_t{100}});
  }
  return additions > most_chained_additions;
}

double highest_index(const Geometry& geometry) {
  double index = 0;
  for (const int number : dimension::spatial) {
    index += static_cast<double>(longest_window(geometry.axis(number)) - 1) *
             static_cast<double>(geometry.index_step(number));
  }
  return index;
}

std::optional<Strides> strides_of(const Geometry& geometry, const Layout& layout, bool is_source) {
  const int64_t pixel_channels = geometry.pixel_channels();
  const bool is_blocked = layout.block_count != 0 && layout.block_sizes[0] > 1;
  if ((is_blocked || pixel_channels > 1) && natural_channels(layout) != pixel_channels)
    return std::nullopt;
  const Sizes& sizes = is_source ? geometry.inputs : geometry.outputs;
  const auto& axes = is_source ? geometry.source_axes : geometry.destination_axes;
  Strides strides;
  strides[dimension::channel] = 1;
  for (int number = dimension::width; number >= 0; --number) {
    // A dimension of size 1 gets the stride that it would have if the tensor were dense.
    if (sizes[number] <= 1) {
      strides[number] = saturating_multiply(strides[number + 1], sizes[number + 1]);
    } else {
      strides[number] = layout.strides[number < dimension::depth ? number : 2 + axes[number - 2]];
    }
  }
  return strides;
}

}  // namespace pool
