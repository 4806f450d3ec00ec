// One pooling operation, fully described. Every front end translates into this.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "common/element.hpp"
#include "common/post_ops.hpp"
#include "common/tensor.hpp"
#include "common/window.hpp"

namespace pool {

enum class Direction : uint8_t { forward, backward };

enum class Reduction : uint8_t {
  max,
  min,
  sum,
  mean,
  root_mean_square,
  lp,  // (sum of |x|^power)^(1 / power); for an infinite power, the extreme magnitude
};

// What mean and root_mean_square divide by.
enum class Divisor : uint8_t {
  whole_kernel,
  padded_window,  // the window clipped to the declared padding
  real_elements,
  fixed,  // Problem::fixed_divisor
};

// What max and min do with NaN. When it propagates, the index names the last NaN.
enum class NanRule : uint8_t { skip, propagate };

// How the winner of a max or min is numbered. Where no element beats `extremum_start`, `tap` is 0
// and the others name the first real element, or are -1 in an empty window.
enum class IndexKind : uint8_t {
  none,
  tap,                  // row-major within the kernel, padding counted; u8 or s32
  plane,                // row-major within one channel's plane; s64
  tensor,               // row-major within the logical tensor; s64
  tensor_column_major,  // as `tensor`, with the spatial axes reversed; s64
};

// Tensors have rank 5 (see with_three_spatial_axes). Going backward, `source` and `destination`
// are the gradients of those tensors, so `source` is written, and `indices` is read.
struct Problem {
  Direction direction = Direction::forward;
  Reduction reduction = Reduction::max;
  std::array<Axis, 3> axes;  // depth, height, width
  Tensor source;
  Tensor destination;
  Tensor indices;  // has the destination's sizes; unused if `index_kind` is none
  IndexKind index_kind = IndexKind::none;

  Divisor divisor = Divisor::real_elements;
  int64_t fixed_divisor = 1;
  double power = 2;
  // Only with lp. The result is (sum of |x|^power * whole taps / real taps)^(1 / power), rounded
  // once; the ratio is the product of `shortfall_factor` over the axes. A window with no real
  // element still gives `empty_value`.
  bool scales_to_whole_kernel = false;
  NanRule nan_rule = NanRule::skip;
  // Only with sum and mean, going forward. A NaN adds nothing, and is taken off any divisor but a
  // fixed one.
  bool sum_skips_nan = false;
  // Whether a mean of floats is found even where its sum overflows. oneDNN's is not.
  bool mends_overflow = false;
  // Max takes an element only if its stored value is strictly above this and all before it; min
  // likewise below. If none is taken, this is the result.
  double extremum_start = -std::numeric_limits<double>::infinity();
  double empty_value = 0;  // the result of a window with no real element
  Ties ties = Ties::to_even;
  std::vector<PostOp> post_ops;  // forward only; operands have rank 5 too

  [[gnu::always_inline]] bool is_forward() const { return direction == Direction::forward; }
  [[gnu::always_inline]] bool is_extremum() const {
    return reduction == Reduction::max || reduction == Reduction::min;
  }
  [[gnu::always_inline]] bool is_norm() const {
    return reduction == Reduction::root_mean_square || reduction == Reduction::lp;
  }
  [[gnu::always_inline]] bool has_indices() const { return index_kind != IndexKind::none; }
  [[gnu::always_inline]] const Tensor& input() const { return is_forward() ? source : destination; }
  [[gnu::always_inline]] const Tensor& output() const {
    return is_forward() ? destination : source;
  }
  bool is_quantized() const;

  // The divisor of a window is the product of this over the three axes. It is 1 for reductions
  // that do not divide.
  [[gnu::always_inline]] int64_t divisor_factor(int axis, const Window& window) const {
    if (reduction != Reduction::mean && reduction != Reduction::root_mean_square) return 1;
    switch (divisor) {
      case Divisor::whole_kernel: return axes[axis].adaptive ? window.count : axes[axis].kernel;
      // Negative padding can clip a window that has real elements to nothing.
      case Divisor::padded_window: return std::max(window.padded_count, window.count);
      case Divisor::real_elements: return window.count;
      case Divisor::fixed: break;
    }
    return axis == 2 ? fixed_divisor : 1;
  }

  // Whole taps over real taps along one axis of a window that is not empty, if that is asked for.
  [[gnu::always_inline]] double shortfall_factor(int axis, const Window& window) const {
    if (!scales_to_whole_kernel || axes[axis].adaptive) return 1;
    return static_cast<double>(axes[axis].kernel) / static_cast<double>(window.count);
  }
};

// Refuses whatever could not be executed safely. It does not check the output size against a
// convention's formula: any output size is well defined.
void validate(const Problem& problem);

}  // namespace pool
