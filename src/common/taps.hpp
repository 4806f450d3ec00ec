// The elements under one output, one at a time, for code that follows the definition.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/problem.hpp"

namespace pool {

using Windows = std::array<Window, 3>;

inline Windows windows_of(const Problem& problem, const Dims& output) {
  return {problem.axes[0].window(output[2]), problem.axes[1].window(output[3]),
          problem.axes[2].window(output[4])};
}

inline bool is_empty(const Windows& windows) {
  return std::ranges::any_of(windows, [](const Window& window) { return window.count == 0; });
}

inline double divisor_of(const Problem& problem, const Windows& windows) {
  double divisor = 1;
  for (int axis = 0; axis < 3; ++axis) {
    divisor *= static_cast<double>(problem.divisor_factor(axis, windows[axis]));
  }
  return divisor;
}

// Calls visit(position, stored value as a `Value`) for the real elements of a window, in row-major
// order.
template <class Value = double, class Visit>
void for_each_tap(const Problem& problem, const void* data, const Dims& output,
                  const Windows& windows, const Visit& visit) {
  const Tensor& source = problem.source;
  Dims input = output;
  for (int64_t d = 0; d < windows[0].count; ++d) {
    input[2] = windows[0].first + d * problem.axes[0].dilation;
    for (int64_t h = 0; h < windows[1].count; ++h) {
      input[3] = windows[1].first + h * problem.axes[1].dilation;
      for (int64_t w = 0; w < windows[2].count; ++w) {
        input[4] = windows[2].first + w * problem.axes[2].dilation;
        const int64_t offset = source.layout.offset_of(input);
        Value value;
        if constexpr (std::is_same_v<Value, Integer>) {
          value = load_integer(source.type, data, offset);
        } else {
          value = load_element(source.type, data, offset);
        }
        visit(input, source.is_boolean ? std::min<Value>(value, 1) : value);
      }
    }
  }
}

// Keeps what each addition rounds away, so that the error does not grow with the count of terms.
class CompensatedSum {
 public:
  void add(double term) {
    const double next = sum_ + term;
    lost_ += std::abs(sum_) >= std::abs(term) ? (sum_ - next) + term : (term - next) + sum_;
    sum_ = next;
  }
  double total() const { return std::isfinite(sum_) ? sum_ + lost_ : sum_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

}  // namespace pool
