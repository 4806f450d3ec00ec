// What the tuned backward kernels share. Most gather: each source gradient is the sum of its shares
// of the windows that read it, and is stored once.
#pragma once

#include "common/arithmetic.hpp"
#include "cpu/kernels/elements.hpp"
#include "cpu/kernels/tuned/choose.hpp"

POOL_BEGIN_VECTOR_CODE

template <class T, bool IsMaximum, int Bytes>
struct Gradient {
  using Element = T;
  using Work = float;
  using Tag = hn::CappedTag<float, Bytes / sizeof(float)>;
  using Vector = hn::Vec<Tag>;
  template <int Other>
  using Resized = Gradient<T, IsMaximum, Other>;
  static constexpr int lanes = lanes_of<Tag>;
  static constexpr bool is_maximum = IsMaximum;

  // Adds the gradient in the lanes where `tap` won.
  POOL_INLINE static Vector add_where(Vector sum, Vector gradient, const uint8_t* winners,
                                      int tap) {
    return add_masked(ByteLanes<Tag>(winners).equal_to(tap), sum, gradient);
  }
};

// Returns visit(Type<the Gradient on full vectors>), or false if there is none.
template <class Visit>
POOL_INLINE bool with_gradient(const Problem& problem, const Visit& visit) {
  return visit_type(problem.source.type, [&]<class T>(T) POOL_INLINE_LAMBDA -> bool {
    if constexpr (std::is_same_v<T, float> || std::is_enum_v<T>) {
      return problem.is_extremum() ? visit(Type<Gradient<T, true, vector_bytes>>())
                                   : visit(Type<Gradient<T, false, vector_bytes>>());
    } else {
      return false;
    }
  });
}

// Whole periods in a distance that is not negative. The usual strides need no division.
POOL_INLINE int64_t periods_in(int64_t distance, int64_t stride) {
  return stride <= 2 ? distance >> (stride - 1) : distance / stride;
}

// The real positions in some periods. Period q is the `stride` positions from where window q
// starts.
POOL_INLINE Range positions_of(const Axis& axis, const Range& periods) {
  return intersection(
      {periods.begin * axis.stride - axis.pad_before, periods.end * axis.stride - axis.pad_before},
      {0, axis.input});
}

// The share of a mean's gradient that comes from one axis's divisor.
POOL_INLINE float weight_of(const Problem& problem, int number, const Axis& axis, int64_t output) {
  if (problem.is_extremum()) return 1;
  return 1 / static_cast<float>(problem.divisor_factor(number, window_of(axis, output)));
}

// The most vertical phases whose readers a kernel keeps at hand.
inline constexpr int most_phases = 12;

// The output rows, or columns, whose windows read one source row or column.
struct Readers {
  static constexpr int capacity = 64;

  // Places output rows at origin + slice * slice_step + row * row_step. If `pads_rows`, rows above
  // and below the output are taken to exist.
  void find_rows(const Problem& problem, const Images& images, int64_t slice, int64_t row,
                 int64_t origin, int64_t slice_step, int64_t row_step, bool pads_rows = false);
  void find_columns(const Problem& problem, const Images& images, int64_t column, int64_t step);

  int count;
  int64_t offsets[capacity];
  int32_t taps[capacity];  // a row's and a column's add up to the tap's number
  float weights[capacity];
};

// Whether a row has a few long periods of narrow pixels, which leaves nothing to gather side by
// side.
bool has_few_long_periods(const Images& images);

// Whether Readers can list the readers, and they are few enough for that to pay.
bool suits_gathering(const Problem& problem, const Images& images);

POOL_END_VECTOR_CODE
