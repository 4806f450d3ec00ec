// Cuts an axis into segments: groups of written positions whose taps are alike.
#pragma once

#include "cpu/lower/geometry.hpp"

namespace pool {

// Position `written + i * written_step + j` has `taps` taps, `tap_step` apart from position
// `read + i * read_step`, for each i below `periods` and j below `repeats`. The number of the first
// tap in its kernel is `first_number + j`, and the others follow `number_step` apart.
struct Segment {
  int64_t written = 0;
  int64_t read = 0;
  int64_t periods = 1;
  int64_t written_step = 1;
  int64_t read_step = 1;
  int64_t repeats = 1;
  int64_t taps = 1;
  int64_t tap_step = 0;
  int64_t first_number = 0;
  int64_t number_step = 0;
};

// The positions from an output's first tap to its last, real or not.
Range reach_of(const Axis& axis, int64_t output);

// The written positions that lose no tap to the ends of `read`.
Range interior_of(const Axis& axis, bool is_forward, Range read);

class Segments {
 public:
  // Taps outside `read` are left out. Going backward, a position's taps are the outputs whose
  // windows hold it.
  Segments(const Axis& axis, bool is_forward, Range written, Range read);

  // False once every written position has had its segment. The interior comes first: it is most of
  // the work, and leaves the borders in the cache.
  bool next(Segment& segment);

 private:
  [[gnu::always_inline]] inline Segment window_at(int64_t output) const;
  [[gnu::always_inline]] inline Segment readers_at(int64_t input) const;
  Segment dilated_readers_at(int64_t input) const;

  const Axis& axis_;
  bool is_forward_;
  Range read_;
  int64_t periods_ = 0;
  // What is left of the interior's first period, and of the borders before and after it.
  std::array<Range, 3> parts_;
};

}  // namespace pool
