// A problem's windows in their simplest form.
#pragma once

#include <optional>

#include "common/problem.hpp"
#include "cpu/base/box.hpp"

namespace pool {

// Axes that do nothing are dropped, and windows that are contiguous over two axes have one. What
// is left moves to the width's side. None of this changes the row-major number of any element.
struct Geometry {
  // False if outputs are read and inputs written.
  bool is_forward;
  Sizes inputs;
  Sizes outputs;
  int64_t channels;
  std::array<Axis, 3> axes;  // `pad_before` may be negative here
  // Whose stride each axis takes in the problem's source and destination; -1 if it does nothing.
  std::array<int, 3> source_axes;
  std::array<int, 3> destination_axes;
  // A window is divided by `constant_divisor` and by a factor for each axis, which is 1 if
  // `divisor` is `fixed`.
  Divisor divisor;
  double constant_divisor;
  // The outputs that share the commonest factor, along each axis.
  std::array<Range, 3> evens;
  std::array<double, 3> even_factors;
  // The window index of a tap is the sum of its number on each axis times these.
  std::array<int64_t, 3> index_steps;

  [[gnu::always_inline]] const Axis& axis(int number) const {
    return axes[number - dimension::depth];
  }
  [[gnu::always_inline]] const Sizes& read() const { return is_forward ? inputs : outputs; }
  [[gnu::always_inline]] const Sizes& written() const { return is_forward ? outputs : inputs; }
  [[gnu::always_inline]] int64_t pixel_channels() const { return inputs[dimension::channel]; }
  int64_t index_step(int number) const { return index_steps[number - dimension::depth]; }

  void divide_by(Divisor kind, double constant);
  Range even_outputs(int number) const { return evens[number - dimension::depth]; }
  double even_factor(int number) const { return even_factors[number - dimension::depth]; }
  double divisor_factor(int number, int64_t output) const {
    const Range even = even_outputs(number);
    return output >= even.begin && output < even.end ? even_factor(number)
                                                     : count_taps(number, output);
  }
  double count_taps(int number, int64_t output) const;
  bool divisor_varies(int number, Range positions) const {
    const Range even = even_outputs(number);
    return size_of(positions) > 1 && (positions.begin < even.begin || positions.end > even.end);
  }
  bool divisor_varies(int number) const { return divisor_varies(number, {0, outputs[number]}); }

  // What some written positions read, and at most how many positions that is.
  Range read_by(int number, Range positions) const;
  int64_t most_read_by(int number, int64_t positions) const;
  // The most real taps that one written position has along an axis, and along all of them.
  int64_t most_taps(int number) const;
  double most_taps() const;

  // Where the first tap of a written position would be without clipping. Going backward, this needs
  // a stride of 1.
  int64_t first_tap_of(int number, int64_t position) const;
};

// For a problem whose source has a view.
Geometry geometry_of(const Problem& problem, int64_t pixel_channels);

// At stride 1 and with one divisor, the gradient of a mean is a sum over mirrored windows.
bool can_mirror(const Geometry& geometry);
// Returns that divisor.
double mirror(Geometry& geometry);

// Whether each output is the input at the same position.
bool is_identity(const Axis& axis);
// May also be true where all windows happen to have a real element.
bool may_have_empty_windows(const Geometry& geometry);
bool has_unit_steps(const Axis& axis);
// Whether an adaptive axis has more outputs than inputs, so that several windows start together.
bool enlarges(const Geometry& geometry);
bool windows_overlap(const Geometry& geometry);
// The elements of one channel in the box that one result reads.
double span_of(const Geometry& geometry);
// Each addition in a chain may lose 2^-24 of an f32 sum, and a mean must stay within 1e-5. This
// leaves room for the division, and for merging lanes.
inline constexpr int64_t most_chained_additions = 136;
// Whether sums that go one axis after another would chain more than that, however each is cut.
bool drifts_axis_by_axis(const Geometry& geometry);
// The largest index, which may be beyond any integer type.
double highest_index(const Geometry& geometry);

// Where a tensor with a view keeps the geometry's elements, if its channels lie side by side.
std::optional<Strides> strides_of(const Geometry& geometry, const Layout& layout, bool is_source);

}  // namespace pool
