// The inner loops of strided unpooling.
#pragma once

#include <array>
#include <cstring>

#include "common/arithmetic.hpp"

namespace pool::unpooling {

struct Span {
  int64_t size = 1;
  int64_t stride = 0;
};
// The spatial axes, fastest first, with those that continue each other merged.
using Spans = std::array<Span, 3>;

// From the number of a pixel to its offset, for spans of which the first `Count` are above 1.
template <int Count>
class PixelOffsets {
 public:
  // Dividing by multiplication is exact up to here.
  static constexpr int64_t max_pixels = Count == 1 ? max_extent : UINT32_MAX;

  explicit PixelOffsets(const Spans& spans) : stride_(spans[0].stride) {
    uint64_t pixels = 1;
    for (int span = 1; span < Count; ++span) {
      pixels *= spans[span - 1].size;
      reciprocals_[span] = UINT64_MAX / pixels + 1;
      jumps_[span] = spans[span].stride - spans[span - 1].size * spans[span - 1].stride;
    }
  }

  // The terms may wrap around, but not their sum.
  int64_t operator()(uint64_t pixel) const {
    uint64_t offset = pixel * stride_;
    for (int span = 1; span < Count; ++span) {
      offset += static_cast<uint64_t>(__uint128_t{pixel} * reciprocals_[span] >> 64) * jumps_[span];
    }
    return static_cast<int64_t>(offset);
  }

 private:
  uint64_t stride_;
  std::array<uint64_t, Count> reciprocals_{};
  std::array<uint64_t, Count> jumps_{};
};

template <class T>
T load(const char* base, int64_t offset) {
  T value;
  std::memcpy(&value, base + offset * int64_t{sizeof(T)}, sizeof(T));
  return value;
}

// The top bit is set unless the index is from `first` to `first + last`. For numbers and vectors.
template <class Bits>
Bits miss(Bits index, uint64_t first, uint64_t last) {
  const Bits pixel = index - first;
  return pixel | (last - pixel);
}

// Vectors of 16 bytes, which every target has, keep up with the outer caches.
inline uint64_t misses_in_run(const char* indices, int64_t count, uint64_t first, uint64_t last) {
  using Pair [[gnu::vector_size(16)]] = uint64_t;
  Pair pairs{};
  int64_t done = 0;
  for (; done + 8 <= count; done += 8) {
    const auto pair = [&](int number) {
      return miss(load<Pair>(indices + done * sizeof first, number), first, last);
    };
    pairs |= (pair(0) | pair(1)) | (pair(2) | pair(3));
  }
  uint64_t misses = pairs[0] | pairs[1];
  for (; done < count; ++done) misses |= miss(load<uint64_t>(indices, done), first, last);
  return misses;
}

// Writes the zero point over runs of whole elements. Sizes and strides here are in bytes.
class Filler {
 public:
  Filler(int64_t zero_point, int element_bytes)
      : is_one_byte_(zero_point == 0 || element_bytes == 1) {
    if (zero_point == 0) return;
    // Targets are little-endian.
    for (size_t at = 0; at < pattern_.size(); at += element_bytes) {
      std::memcpy(&pattern_[at], &zero_point, element_bytes);
    }
  }

  void fill(char* start, int64_t bytes, const Span runs) const {
    // Below this, the call of memset costs more than its wider stores save.
    constexpr int64_t long_run_bytes = 256;
    if (bytes < long_run_bytes || !is_one_byte_)
      return fill_by<sizeof pattern_>(start, bytes, runs);
    for (int64_t run = 0; run < runs.size; ++run)
      std::memset(start + run * runs.stride, pattern_[0], bytes);
  }

 private:
  // The last step of a run overlaps the one before it.
  template <int Step>
  void fill_by(char* start, int64_t bytes, const Span runs) const {
    if constexpr (Step > 1) {
      if (bytes < Step) return fill_by<Step / 2>(start, bytes, runs);
    }
    const auto pattern = pattern_;
    for (int64_t run = 0; run < runs.size; ++run) {
      char* const to = start + run * runs.stride;
      std::memcpy(to, pattern.data(), Step);
      for (int64_t at = Step; at < bytes - Step; at += Step)
        std::memcpy(to + at, pattern.data(), Step);
      std::memcpy(to + bytes - Step, pattern.data(), Step);
    }
  }

  std::array<char, 32> pattern_{};
  bool is_one_byte_;
};

// The channels of a pixel, and the steps from one to the next in the input, output and indices.
struct Lanes {
  int64_t count;
  int64_t from;
  int64_t to;
  int64_t index;
};

// One row of the input, and the planes that it goes to.
struct Row {
  const char* input;
  const char* indices;
  char* output;
  int64_t first_index;
  Span pixels;
  Lanes lanes;
};

struct Progress {
  int64_t done;    // pixels of the row
  int64_t needed;  // the pixel of the output that stopped it short
};

// Places a row from pixel `done` on, until an index is at or past `cleared`. Returning to have more
// cleared keeps calls out of the loop, and its state in registers.
template <class Element, int SpanCount>
[[gnu::always_inline]] inline Progress place(const Row row, const PixelOffsets<SpanCount> offsets,
                                             int64_t done, int64_t cleared) {
#pragma GCC unroll 2
  for (; done < row.pixels.size; ++done) {
    const char* const input = row.input + done * row.pixels.stride * sizeof(Element);
    const char* const indices = row.indices + done * row.pixels.stride * sizeof(int64_t);
    int64_t pixel = 0;
    const auto place_lane = [&](int64_t lane) __attribute__((always_inline)) {
      pixel =
          load<int64_t>(indices, lane * row.lanes.from) - row.first_index - lane * row.lanes.index;
      if (pixel >= cleared) [[unlikely]]
        return false;
      const auto value = load<Element>(input, lane * row.lanes.from);
      std::memcpy(row.output + lane * row.lanes.to * sizeof value + offsets(pixel) * sizeof value,
                  &value, sizeof value);
      return true;
    };
    int64_t lane = 0;
    for (; lane + 4 <= row.lanes.count; lane += 4) {
      if (!place_lane(lane) || !place_lane(lane + 1) || !place_lane(lane + 2) ||
          !place_lane(lane + 3))
        return {done, pixel};
    }
    for (; lane < row.lanes.count; ++lane) {
      if (!place_lane(lane)) return {done, pixel};
    }
  }
  return {done, 0};
}

template <class Element, int SpanCount>
Progress place_strided_lanes(const Row& row, const PixelOffsets<SpanCount>& offsets, int64_t done,
                             int64_t cleared) {
  return place<Element>(row, offsets, done, cleared);
}

// The usual cases have their steps as constants.
template <class Element, int SpanCount>
Progress place_packed_lanes(const Row& row, const PixelOffsets<SpanCount>& offsets, int64_t done,
                            int64_t cleared) {
  const auto place_lanes = [&](int64_t count) __attribute__((always_inline)) {
    return place<Element>({row.input, row.indices, row.output, 0, row.pixels, {count, 1, 1, 0}},
                          offsets, done, cleared);
  };
  return row.lanes.count == 3 ? place_lanes(3) : place_lanes(row.lanes.count);
}

template <class Element, int SpanCount>
Progress place_pixels(const Row& row, const PixelOffsets<SpanCount>& offsets, int64_t done,
                      int64_t cleared) {
  return place<Element>(
      {row.input, row.indices, row.output, row.first_index, row.pixels, {1, 0, 0, 0}}, offsets,
      done, cleared);
}

}  // namespace pool::unpooling
