// Folds the windows of one plane, an axis at a time. Time and memory follow the sizes of the input
// and the output, whatever the window and the padding are.
//
// A Cell has an associative and commutative +, and Cell{} adds nothing. The elements that windows
// step through are cut into runs of a kernel's length, so that every window is the tail of one run
// and the head of the next. Nothing is subtracted, so no precision is lost.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "parser/problem.hpp"

namespace bench {

// The taps of a window that hit the input, along one axis.
struct Taps {
  Taps(const Axis& axis, int64_t output) {
    const int64_t step = axis.dilation + 1;
    const int64_t start = output * axis.stride - axis.padding;
    first = start >= 0 ? start : (start % step + step) % step;
    const int64_t end = std::min(start + axis.span(), axis.input);
    count = first < end ? (end - 1 - first) / step + 1 : 0;
    last = first + (count - 1) * step;
  }

  int64_t first;
  int64_t last;
  int64_t count;
};

template <class Cell>
class Windows {
 public:
  using Plane = std::vector<Cell>;

  explicit Windows(const Shape& shape) : axes_(shape.axes) {
    // Shrinking first keeps every plane on the way within the size of the input or the output.
    std::ranges::sort(order_, {}, [&](int axis) {
      return static_cast<double>(axes_[axis].output) / static_cast<double>(axes_[axis].input);
    });
  }

  // Replaces the input's cells by the sum over each window.
  void gather(Plane& plane) {
    Extents extents = {axes_[0].input, axes_[1].input, axes_[2].input};
    for (const int axis : order_) {
      along(axis, axes_[axis].output, extents, plane, &Windows::gather_line);
    }
  }

  // Replaces the output's cells by the sum, for each input, over the windows that hold it.
  void scatter(Plane& plane) {
    Extents extents = {axes_[0].output, axes_[1].output, axes_[2].output};
    for (const int axis : {order_[2], order_[1], order_[0]}) {
      along(axis, axes_[axis].input, extents, plane, &Windows::scatter_line);
    }
  }

 private:
  using Extents = std::array<int64_t, 3>;

  struct Line {
    Cell* start;
    int64_t pitch;

    Cell& operator[](int64_t index) const { return start[index * pitch]; }
  };

  using LinePass = void (Windows::*)(const Axis&, Line from, Line to);

  void along(int axis, int64_t new_extent, Extents& extents, Plane& plane, LinePass pass) {
    const int64_t old_extent = extents[axis];
    if (old_extent == 1 && new_extent == 1 && axes_[axis].padding == 0) return;
    int64_t pitch = 1;
    for (int inner = axis + 1; inner < 3; ++inner) pitch *= extents[inner];
    const int64_t slabs = std::ssize(plane) / (old_extent * pitch);
    Plane result(slabs * new_extent * pitch);
    for (int64_t slab = 0; slab < slabs; ++slab) {
      for (int64_t lane = 0; lane < pitch; ++lane) {
        (this->*pass)(axes_[axis], {&plane[slab * old_extent * pitch + lane], pitch},
                      {&result[slab * new_extent * pitch + lane], pitch});
      }
    }
    plane = std::move(result);
    extents[axis] = new_extent;
  }

  static int64_t place_in_run(const Axis& axis, int64_t input) {
    return input / (axis.dilation + 1) % axis.kernel;
  }

  // Calls the first with the start of a window's tail, and the second with the end of its head.
  // A window within one run reaches that run's start or end, since only the input's ends clip it.
  template <class UseTail, class UseHead>
  static void split(const Axis& axis, int64_t output, UseTail use_tail, UseHead use_head) {
    const Taps taps(axis, output);
    if (taps.count == 0) return;
    const int64_t place = place_in_run(axis, taps.first);
    if (place != 0) use_tail(taps.first);
    if (place == 0 || place + taps.count > axis.kernel) use_head(taps.last);
  }

  // Running sums within each run: one from its start on, the other from its end back.
  static void accumulate(const Axis& axis, Plane& onward, Plane& backward) {
    const int64_t step = axis.dilation + 1;
    for (int64_t input = step; input < axis.input; ++input) {
      if (place_in_run(axis, input) != 0) onward[input] = onward[input] + onward[input - step];
    }
    for (int64_t input = axis.input - 1; input >= step; --input) {
      if (place_in_run(axis, input) == 0) continue;
      backward[input - step] = backward[input - step] + backward[input];
    }
  }

  void gather_line(const Axis& axis, Line from, Line to) {
    heads_.resize(axis.input);
    for (int64_t input = 0; input < axis.input; ++input) heads_[input] = from[input];
    tails_ = heads_;
    accumulate(axis, heads_, tails_);
    for (int64_t output = 0; output < axis.output; ++output) {
      split(
          axis, output, [&](int64_t first) { to[output] = tails_[first]; },
          [&](int64_t last) { to[output] = to[output] + heads_[last]; });
    }
  }

  void scatter_line(const Axis& axis, Line from, Line to) {
    heads_.assign(axis.input, {});
    tails_.assign(axis.input, {});
    for (int64_t output = 0; output < axis.output; ++output) {
      split(
          axis, output, [&](int64_t first) { tails_[first] = tails_[first] + from[output]; },
          [&](int64_t last) { heads_[last] = heads_[last] + from[output]; });
    }
    accumulate(axis, tails_, heads_);
    for (int64_t input = 0; input < axis.input; ++input) to[input] = tails_[input] + heads_[input];
  }

  std::array<Axis, 3> axes_;
  std::array<int, 3> order_ = {0, 1, 2};
  Plane heads_;
  Plane tails_;
};

}  // namespace bench
