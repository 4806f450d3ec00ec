#include "cpu/kernels/tuned/gradients.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Calls visit(output, tap) for each window that has a tap on `position`.
template <class Visit>
POOL_INLINE void for_each_reader(const Axis& axis, int64_t position, bool is_unbounded,
                                 const Visit& visit) {
  const int64_t padded = position + axis.pad_before;
  int64_t output = periods_in(padded, axis.stride);
  for (int64_t tap = padded - output * axis.stride; tap < axis.kernel;
       tap += axis.stride, output -= axis.dilation) {
    if (is_unbounded || contains({0, axis.output}, output)) visit(output, tap);
  }
}

}  // namespace

bool has_few_long_periods(const Images& images) {
  const Axis& x = images.axes[2];
  return x.output < 4 && x.stride > 3 && images.lanes * sizeof(float) < 4 * vector_bytes;
}

bool suits_gathering(const Problem& problem, const Images& images) {
  if (has_few_long_periods(images) && (problem.is_extremum() || images.axes[2].stride > 8))
    return false;
  int64_t counts[3];
  for (int number = 0; number < 3; ++number) {
    const Axis& axis = images.axes[number];
    if (axis.stride > 1 && axis.dilation > 1) return false;
    counts[number] = divide_up(axis.kernel, axis.stride);
  }
  // The general kernel spreads a mean one axis at a time, which wins where windows overlap much.
  constexpr int64_t most_shares = 60;
  const int64_t rows = counts[0] * counts[1];
  if (!problem.is_extremum() && rows > 3 && counts[2] > 3 && rows * counts[2] > most_shares)
    return false;
  return rows <= Readers::capacity && counts[2] <= Readers::capacity;
}

void Readers::find_rows(const Problem& problem, const Images& images, int64_t slice, int64_t row,
                        int64_t origin, int64_t slice_step, int64_t row_step, bool pads_rows) {
  const Axis y = images.axes[1];
  const int64_t width = images.axes[2].kernel;
  int found = 0;
  for_each_reader(images.axes[0], slice, false, [&](int64_t output_slice, int64_t slice_tap) {
    const float slice_weight = weight_of(problem, 0, images.axes[0], output_slice);
    for_each_reader(y, row, pads_rows, [&](int64_t output_row, int64_t row_tap) {
      offsets[found] = origin + output_slice * slice_step + output_row * row_step;
      taps[found] = (slice_tap * y.kernel + row_tap) * width;
      weights[found++] = pads_rows ? 1 : slice_weight * weight_of(problem, 1, y, output_row);
    });
  });
  count = found;
}

void Readers::find_columns(const Problem& problem, const Images& images, int64_t column,
                           int64_t step) {
  int found = 0;
  for_each_reader(images.axes[2], column, false, [&](int64_t output, int64_t tap) {
    offsets[found] = output * step;
    taps[found] = tap;
    weights[found++] = weight_of(problem, 2, images.axes[2], output);
  });
  count = found;
}

POOL_END_VECTOR_CODE
