// The geometry of pooling along one spatial axis.
#pragma once

#include <cstdint>

namespace pool {

// The part of one output's window that holds real elements: `count` positions from `first`,
// `dilation` apart.
struct Window {
  int64_t first = 0;
  int64_t count = 0;
  int64_t first_tap = 0;     // taps that fell in the padding before `first`
  int64_t padded_count = 0;  // taps on real elements or declared padding
};

// Outputs `begin` up to, but not including, `end`.
struct Range {
  int64_t begin = 0;
  int64_t end = 0;
};

// Tap k of output o reads position o * stride - pad_before + k * dilation. If `adaptive`, output o
// covers [floor(o * input / output), ceil((o + 1) * input / output)) and the rest keep their
// defaults.
struct Axis {
  int64_t input = 1;
  int64_t output = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;  // 1 is dense
  int64_t pad_before = 0;
  int64_t pad_after = 0;  // may be negative; only Divisor::padded_window reads it
  bool adaptive = false;

  // These expect an axis that passed validate().
  int64_t span() const;
  Window window(int64_t output_position) const;
  // The outputs whose span covers an input position. With dilation, some of them step over it.
  Range outputs_covering(int64_t input_position) const;
  // The outputs of a fixed window whose taps are all real.
  Range interior() const;
};

// Checks signs and overflow, not the output size: each convention has its own rule for that.
// `name` is the axis's name in messages.
void validate(const Axis& axis, const char* name);

}  // namespace pool
