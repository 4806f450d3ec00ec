// The view that all tuned kernels share: tensors of one type and layout, as dense images of
// depth x height x width pixels with `lanes` channels each (see dense_lanes).
#pragma once

#include <algorithm>

#include "cpu/kernel.hpp"
#include "cpu/kernels/general/post_ops.hpp"
#include "cpu/kernels/tuned/loops.hpp"

POOL_BEGIN_VECTOR_CODE

struct Images {
  int64_t count = 0;
  int64_t lanes = 0;
  int64_t groups = 0;            // images in one batch entry
  int64_t last_group_lanes = 0;  // its other lanes are padding
  int64_t source_size = 0;       // elements in one image
  int64_t destination_size = 0;
  int64_t taps = 0;          // in a whole window
  std::array<Axis, 3> axes;  // with the same windows as the problem's, in the handiest form
  Range interior[3];
  bool needs_finishing = false;  // see finish_output
  bool outgrows_cache = false;   // so that prefetching pays
  PostOpPlan post_ops;
};

// Fills `images` and the schedule's cost if the problem is one for the tuned kernels: a maximum or
// mean that is not quantized, whose windows are fixed and never empty, with taps as its only
// indices.
bool describe(const Problem& problem, Images& images, Schedule& schedule);

// Where windows tile the height exactly, sees all images as one tall one, so that small ones cost
// no set-up.
void stack_images(Images& images);

// Where each window is one contiguous stretch of the source, sees it as an image with one output
// pixel. Only the counts and sizes are then kept true. Returns false for any other problem, and for
// short windows that are not whole images.
bool split_into_windows(Images& images);

// What the first window divides by.
int64_t first_divisor(const Problem& problem);

// Applies post-ops to, and zeroes the padded lanes of, whole pixels that were just written.
// `first` counts elements from the start of the image.
void finish_output(const Problem& problem, const Images& images, const Buffers& buffers,
                   int64_t image, int64_t first, int64_t count);

// A slice's rows in groups that stay cached for their borders and finishing. Where there are too
// few rows to occupy many threads, each is a band and is cut into segments.
struct Bands {
  int64_t images;  // taken together; more than one only if each is a single band
  int64_t image_groups;
  int64_t rows;
  int64_t count;
  int64_t segment_length;  // in steps
  int64_t segments;
};

// For slices of `rows` rows with `steps` steps each, where a step touches `step_elements`.
Bands cut_into_bands(const Images& images, int64_t slices, int64_t rows, int64_t steps,
                     int64_t step_elements, bool groups_images);

template <class T>
POOL_INLINE const T* input_of(const Problem& problem, const Buffers& buffers) {
  return static_cast<const T*>(buffers.input) + problem.input().layout.offset;
}

template <class T>
POOL_INLINE T* output_of(const Problem& problem, const Buffers& buffers) {
  return static_cast<T*>(buffers.output) + problem.output().layout.offset;
}

POOL_INLINE uint8_t* taps_of(const Problem& problem, const Buffers& buffers) {
  if (!problem.has_indices()) return nullptr;
  return static_cast<uint8_t*>(buffers.indices) + problem.indices.layout.offset;
}

POOL_INLINE bool contains(const Range& range, int64_t position) {
  return position >= range.begin && position < range.end;
}

// Never ends before it begins.
POOL_INLINE Range intersection(const Range& first, const Range& second) {
  const int64_t begin = std::max(first.begin, second.begin);
  return {begin, std::max(begin, std::min(first.end, second.end))};
}

// Calls visit(position) for the positions of `all` that are not in `part`.
template <class Visit>
POOL_INLINE void for_each_outside(const Range& part, const Range& all, const Visit& visit) {
  for (int64_t position = all.begin; position < all.end; ++position) {
    if (position == part.begin) position = part.end;
    if (position < all.end) visit(position);
  }
}

// Axis::window, without a call unless the axis is dilated.
POOL_INLINE Window window_of(const Axis& axis, int64_t output) {
  if (axis.dilation != 1) [[unlikely]]
    return axis.window(output);
  const int64_t start = output * axis.stride - axis.pad_before;
  const int64_t first = std::max<int64_t>(start, 0);
  return {first, std::min(start + axis.kernel, axis.input) - first, first - start,
          std::min(axis.kernel, axis.input + axis.pad_after - start)};
}

// Counts through items that are numbered like the digits of a number, without dividing each time.
template <int Digits>
struct Odometer {
  // The first digit never wraps, so its size is only for the reader.
  POOL_INLINE Odometer(int64_t item, const int64_t (&digit_sizes)[Digits]) {
    for (int digit = Digits - 1; digit > 0; --digit) {
      sizes[digit] = digit_sizes[digit];
      if (item == 0) continue;
      digits[digit] = item % sizes[digit];
      item /= sizes[digit];
    }
    digits[0] = item;
  }

  // Adds to one digit, at most as much as makes it carry.
  POOL_INLINE void advance(int digit = Digits - 1, int64_t steps = 1) {
    digits[digit] += steps;
    for (; digit > 0 && digits[digit] == sizes[digit]; --digit) {
      digits[digit] = 0;
      ++digits[digit - 1];
    }
  }

  int64_t digits[Digits] = {};
  int64_t sizes[Digits] = {};
};

// The source rows in the windows of one output row, in row-major order.
struct WindowRows {
  static constexpr int capacity = 128;

  POOL_INLINE void find(const Problem& problem, int64_t lanes, const Window& depth,
                        const Window& height) {
    const auto& [z, y, x] = problem.axes;
    const int64_t row_size = x.input * lanes;
    first = (depth.first * y.input + height.first) * row_size;
    divisor = problem.divisor_factor(0, depth) * problem.divisor_factor(1, height);
    count = 0;
    for (int64_t slice = 0; slice < depth.count; ++slice) {
      for (int64_t row = 0; row < height.count; ++row, ++count) {
        offsets[count] = (slice * z.dilation * y.input + row * y.dilation) * row_size;
        taps[count] = ((depth.first_tap + slice) * y.kernel + height.first_tap + row) * x.kernel;
      }
    }
  }

  POOL_INLINE static bool can_hold(const Problem& problem) {
    const auto& [z, y, x] = problem.axes;
    return std::min(z.kernel, z.input) * std::min(y.kernel, y.input) <= capacity;
  }

  int64_t first;    // elements from the start of the image
  int64_t divisor;  // the factors of depth and height
  int count;
  int64_t offsets[capacity];  // from `first`
  int32_t taps[capacity];     // of each row's first column, padding counted
};

POOL_END_VECTOR_CODE
