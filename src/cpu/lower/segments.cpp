#include "cpu/lower/segments.hpp"

#include <numeric>

#include "common/arithmetic.hpp"

namespace pool {
namespace {

// The steps of a given length needed to cover a distance; 0 if that is not positive.
int64_t steps_to_cover(int64_t distance, int64_t step) {
  if (distance <= 0) return 0;
  return step == 1 ? distance : divide_up(distance, step);
}

}  // namespace

Range reach_of(const Axis& axis, int64_t output) {
  if (axis.adaptive) {
    const Window window = axis.window(output);
    return {window.first, window.first + window.count};
  }
  const int64_t start = output * axis.stride - axis.pad_before;
  return {start, start + axis.span()};
}

Range interior_of(const Axis& axis, bool is_forward, Range read) {
  if (axis.adaptive || size_of(read) == 0) return {};
  if (is_forward) {
    return {steps_to_cover(read.begin + axis.pad_before, axis.stride),
            steps_to_cover(read.end + axis.pad_before - axis.span() + 1, axis.stride)};
  }
  return {reach_of(axis, read.begin).end - axis.stride,
          reach_of(axis, read.end - 1).begin + axis.stride};
}

Segments::Segments(const Axis& axis, bool is_forward, Range written, Range read)
    : axis_(axis), is_forward_(is_forward), read_(read) {
  const int64_t period = is_forward ? 1 : axis.stride;
  const Range interior = intersection(interior_of(axis, is_forward, read), written);
  periods_ = period == 1 ? size_of(interior) : size_of(interior) / period;
  parts_ = {Range{interior.begin, interior.begin + (periods_ > 0 ? period : 0)},
            Range{written.begin, interior.begin},
            Range{interior.begin + periods_ * period, written.end}};
}

bool Segments::next(Segment& segment) {
  for (Range& part : parts_) {
    if (size_of(part) == 0) continue;
    segment = is_forward_ ? window_at(part.begin) : readers_at(part.begin);
    segment.repeats = std::min(segment.repeats, size_of(part));
    part.begin += segment.repeats;
    if (&part == parts_.data() && periods_ > 1) {
      segment.periods = periods_;
      (is_forward_ ? segment.read_step : segment.written_step) = axis_.stride;
    }
    if (segment.taps <= 1) segment.tap_step = segment.number_step = 0;
    if (segment.taps == 0) segment.read = read_.begin, segment.read_step = segment.first_number = 0;
    return true;
  }
  return false;
}

Segment Segments::window_at(int64_t output) const {
  const Range reach = reach_of(axis_, output);
  const auto taps_before = [&](int64_t position) {
    return steps_to_cover(std::min(position, reach.end) - reach.begin, axis_.dilation);
  };
  const int64_t skipped = taps_before(read_.begin);
  return {.written = output,
          .read = reach.begin + skipped * axis_.dilation,
          .taps = taps_before(read_.end) - skipped,
          .tap_step = axis_.dilation,
          .first_number = skipped,
          .number_step = 1};
}

Segment Segments::readers_at(int64_t input) const {
  if (axis_.dilation > 1) return dilated_readers_at(input);
  const Range readers = intersection(axis_.outputs_covering(input), read_);
  Segment segment{.written = input, .read = readers.begin, .taps = size_of(readers), .tap_step = 1};
  // The readers stay the same until a window begins or ends.
  int64_t change = readers.end < read_.end ? reach_of(axis_, readers.end).begin : INT64_MAX;
  if (segment.taps > 0) {
    const Range first = reach_of(axis_, readers.begin);
    change = std::min(change, first.end);
    segment.first_number = input - first.begin;
    if (segment.taps > 1)
      segment.number_step = first.begin - reach_of(axis_, readers.begin + 1).begin;
  }
  segment.repeats = change - input;
  return segment;
}

Segment Segments::dilated_readers_at(int64_t input) const {
  const Range covering = intersection(axis_.outputs_covering(input), read_);
  const int64_t common = std::gcd(axis_.stride, axis_.dilation);
  const int64_t step = axis_.dilation / common;
  const int64_t end = std::min(covering.end, covering.begin + step);
  for (int64_t output = covering.begin; output < end; ++output) {
    const int64_t distance = input - reach_of(axis_, output).begin;
    if (distance % axis_.dilation != 0) continue;
    return {.written = input,
            .read = output,
            .taps = divide_up(covering.end - output, step),
            .tap_step = step,
            .first_number = distance / axis_.dilation,
            .number_step = -axis_.stride / common};
  }
  return {.written = input, .taps = 0};
}

}  // namespace pool
