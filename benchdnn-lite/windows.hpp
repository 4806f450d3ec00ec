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

// How the windows of one axis lie on its runs.
struct Runs {
  static constexpr int64_t none = -1;

  struct Window {
    int64_t tail_start = none;
    int64_t head_end = none;
  };

  explicit Runs(const Axis& axis)
      : step(axis.dilation + 1), continues(axis.input), windows(axis.output) {
    const auto place_in_run = [&](int64_t input) { return input / step % axis.kernel; };
    for (int64_t input = 0; input < axis.input; ++input)
      continues[input] = place_in_run(input) != 0;
    for (int64_t output = 0; output < axis.output; ++output) {
      const Taps taps(axis, output);
      if (taps.count == 0) continue;
      // A window within one run reaches its start or end, since only the input's ends clip it.
      const int64_t place = place_in_run(taps.first);
      if (place != 0) windows[output].tail_start = taps.first;
      if (place == 0 || place + taps.count > axis.kernel) windows[output].head_end = taps.last;
    }
  }

  int64_t step;
  std::vector<char> continues;  // whether an input is in the same run as the one a step before
  std::vector<Window> windows;
};

template <class Cell>
class Windows {
 public:
  using Plane = std::vector<Cell>;

  explicit Windows(const Shape& shape)
      : axes_(shape.axes), runs_{Runs(axes_[0]), Runs(axes_[1]), Runs(axes_[2])} {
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

  using LinePass = void (Windows::*)(const Runs&, Line from, Line to);

  void along(int axis, int64_t new_extent, Extents& extents, Plane& plane, LinePass pass) {
    const int64_t old_extent = extents[axis];
    if (old_extent == 1 && new_extent == 1 && axes_[axis].padding == 0) return;  // changes nothing
    int64_t pitch = 1;
    for (int inner = axis + 1; inner < 3; ++inner) pitch *= extents[inner];
    const int64_t slabs = std::ssize(plane) / (old_extent * pitch);
    Plane result(slabs * new_extent * pitch);
    for (int64_t slab = 0; slab < slabs; ++slab) {
      for (int64_t lane = 0; lane < pitch; ++lane) {
        (this->*pass)(runs_[axis], {&plane[slab * old_extent * pitch + lane], pitch},
                      {&result[slab * new_extent * pitch + lane], pitch});
      }
    }
    plane = std::move(result);
    extents[axis] = new_extent;
  }

  // Running sums within each run: one from its start on, the other from its end back.
  static void accumulate(const Runs& runs, Plane& onward, Plane& backward) {
    const int64_t step = runs.step;
    for (int64_t input = step; input < std::ssize(onward); ++input) {
      if (runs.continues[input]) onward[input] = onward[input] + onward[input - step];
    }
    for (int64_t input = std::ssize(backward) - 1; input >= step; --input) {
      if (runs.continues[input]) backward[input - step] = backward[input - step] + backward[input];
    }
  }

  void gather_line(const Runs& runs, Line from, Line to) {
    heads_.resize(runs.continues.size());
    for (int64_t input = 0; input < std::ssize(heads_); ++input) heads_[input] = from[input];
    tails_ = heads_;
    accumulate(runs, heads_, tails_);
    for (int64_t output = 0; output < std::ssize(runs.windows); ++output) {
      const auto [start, end] = runs.windows[output];
      if (start != Runs::none) to[output] = tails_[start];
      if (end != Runs::none) to[output] = to[output] + heads_[end];
    }
  }

  void scatter_line(const Runs& runs, Line from, Line to) {
    heads_.assign(runs.continues.size(), {});
    tails_ = heads_;
    for (int64_t output = 0; output < std::ssize(runs.windows); ++output) {
      const auto [start, end] = runs.windows[output];
      if (start != Runs::none) tails_[start] = tails_[start] + from[output];
      if (end != Runs::none) heads_[end] = heads_[end] + from[output];
    }
    accumulate(runs, tails_, heads_);
    for (int64_t input = 0; input < std::ssize(heads_); ++input)
      to[input] = tails_[input] + heads_[input];
  }

  std::array<Axis, 3> axes_;
  std::array<Runs, 3> runs_;
  std::array<int, 3> order_ = {0, 1, 2};
  Plane heads_;
  Plane tails_;
};

}  // namespace bench
