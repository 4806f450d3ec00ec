// Scattering for any indices, by scalar code.
#include <cstring>

#include "cpu/stages/scatter.hpp"

namespace pool {
namespace {

using namespace dimension;

template <class T>
T load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

// The segments of depth, height and width.
using Windows = std::array<const Segment*, 3>;

// A position in the gradients, in their indices, in the tile, and in the indices' numbering.
struct Offsets {
  int64_t gradient = 0;
  int64_t index = 0;
  int64_t target = 0;
  int64_t number = 0;

  void operator+=(const Offsets& step) {
    gradient += step.gradient, index += step.index, target += step.target, number += step.number;
  }
};

// An index's distance from its window's first is split into one digit for each axis.
struct Numbering {
  struct Digit {
    uint64_t step, reciprocal, end, stride, dilation;
  };

  Digit digits[3] = {};
  int64_t first_index = 0;
  bool is_dilated = false;
};

// One region. Its operands are the gradients, their stored indices and the tile.
struct Scattering : Operands {
  Numbering numbering;
  Offsets first;
  // The loops that have more than one turn, innermost first.
  Offsets steps[dimension::count] = {};
  int64_t turns[dimension::count] = {1, 1};
  int size = 0;
};

Numbering numbering_of(const StageJob& job, const Windows& windows) {
  const bool numbers_taps = job.context.lowered.index_type != DataType::s64;
  Numbering numbering;
  uint64_t step = 1;
  for (int axis = 2; axis >= 0; --axis) {
    const Segment& segment = *windows[axis];
    const Axis& along = job.context.geometry.axes[axis];
    const int64_t dilation = std::max<int64_t>(segment.tap_step, 1);
    const int64_t stride = job.to.strides[depth + axis];
    Numbering::Digit& digit = numbering.digits[axis];
    digit.step = step;
    digit.reciprocal = step >> 31 != 0 ? 0 : (uint64_t{1} << 63) / step + 1;
    digit.end = numbers_taps ? segment.taps : (segment.taps - 1) * dilation + 1;
    digit.stride = numbers_taps ? dilation * stride : stride;
    digit.dilation = numbers_taps ? 1 : dilation;
    numbering.is_dilated |= digit.dilation > 1;
    if (numbers_taps) numbering.first_index += segment.first_number * static_cast<int64_t>(step);
    step *= numbers_taps ? along.kernel : along.input;
  }
  return numbering;
}

// Whether the argmax is in the tile, and its offset from its window's first element there.
template <int Rank>
[[gnu::always_inline]] inline bool find_argmax(const Numbering& numbering, uint64_t distance,
                                               int64_t& found) {
  bool is_inside = distance >> 31 == 0;
  uint64_t offset = 0;
#pragma GCC unroll 3
  for (int axis = 3 - Rank; axis < 3; ++axis) {
    const Numbering::Digit& digit = numbering.digits[axis];
    const auto value =
        axis == 2 ? distance
                  : static_cast<uint64_t>(__uint128_t{2 * distance} * digit.reciprocal >> 64);
    distance -= value * digit.step;
    is_inside &= value < digit.end;
    if (numbering.is_dilated) [[unlikely]]
      is_inside &= value % digit.dilation == 0;
    offset += value * digit.stride;
  }
  found = static_cast<int64_t>(offset);
  return is_inside;
}

template <class T, class Index, int Rank>
[[gnu::noinline]] void scatter_loops(const Scattering& all, int level, Offsets at) {
  if (level >= 2) {
    for (int64_t left = all.turns[level]; left > 0; --left, at += all.steps[level]) {
      scatter_loops<T, Index, Rank>(all, level - 1, at);
    }
    return;
  }
  // Copies, which no store can change.
  const Numbering numbering = all.numbering;
  const void* const gradients = all.from_values;
  const void* const indices = all.from_indices;
  void* const targets = all.to_values;
  const Offsets step = all.steps[0];
  for (int64_t rows = all.turns[1]; rows > 0; --rows, at += all.steps[1]) {
    const auto* gradient = static_cast<const std::byte*>(gradients) + at.gradient * sizeof(T);
    const auto* index = static_cast<const std::byte*>(indices) + at.index * sizeof(Index);
    uintptr_t window = reinterpret_cast<uintptr_t>(targets) + at.target * sizeof(T);
    int64_t number = at.number;
    for (int64_t left = all.turns[0]; left > 0; --left) {
      const uint64_t distance = static_cast<uint64_t>(load<Index>(index)) -
                                (sizeof(Index) < 8 ? numbering.first_index : number);
      if (int64_t offset = 0; find_argmax<Rank>(numbering, distance, offset)) [[likely]] {
        void* const target = reinterpret_cast<void*>(window + offset * sizeof(T));
        const T sum = load<T>(target) + load<T>(gradient);
        std::memcpy(target, &sum, sizeof(T));
      }
      gradient += step.gradient * sizeof(T), index += step.index * sizeof(Index);
      window += step.target * sizeof(T), number += step.number;
    }
  }
}

template <class T, class Index, int Rank>
void scatter(const Operands& operands) {
  const auto& all = static_cast<const Scattering&>(operands);
  scatter_loops<T, Index, Rank>(all, all.size - 1, all.first);
}

template <class T, class Index>
AnyKernelFunction for_rank(const Geometry& geometry) {
  if (geometry.source_axes[0] >= 0) return scatter<T, Index, 3>;
  return geometry.source_axes[1] >= 0 ? scatter<T, Index, 2> : scatter<T, Index, 1>;
}

template <class T>
AnyKernelFunction for_indices(const Lowered& lowered) {
  if (lowered.index_type == DataType::s64) return for_rank<T, int64_t>(lowered.geometry);
  if (lowered.index_type == DataType::s32) return for_rank<T, int32_t>(lowered.geometry);
  return for_rank<T, uint8_t>(lowered.geometry);
}

}  // namespace

void scatter_by_regions(const StageJob& job) {
  const Lowered& lowered = job.context.lowered;
  const KernelFunction<Scattering> kernel = {lowered.reducer().work == DataType::f32
                                                 ? for_indices<float>(lowered)
                                                 : for_indices<double>(lowered)};
  const View& indices = *job.stored_indices;
  const View& from = job.from;
  const View& to = job.to;
  const Strides numbers = lowered.flat_index_steps();
  job.context.for_each_region(
      all_axes, true, from.box, to.box, [&](const Segment& z, const Segment& y, const Segment& x) {
        if (z.taps == 0 || y.taps == 0 || x.taps == 0) return;
        const Windows windows = {&z, &y, &x};
        Scattering all;
        all.from_values = from.values, all.from_indices = indices.values, all.to_values = to.values;
        all.numbering = numbering_of(job, windows);
        all.first = {from.first, indices.first, to.first, 0};
        for (int number = channel; number >= 0; --number) {
          Segment segment = {.written = from.box[number].begin,
                             .read = from.box[number].begin,
                             .periods = from.size(number)};
          if (number >= depth && number < channel) segment = *windows[number - depth];
          all.first +=
              {from.distance(number, segment.written), indices.distance(number, segment.written),
               to.distance(number, segment.read), segment.read * numbers[number]};
          if (segment.periods == 1) continue;
          all.turns[all.size] = segment.periods;
          all.steps[all.size++] = {from.strides[number], indices.strides[number],
                                   segment.read_step * to.strides[number],
                                   segment.read_step * numbers[number]};
        }
        // Neighbouring windows often have one argmax, and adding to it twice in a row is slow.
        const Axis& columns = job.context.geometry.axis(width);
        const int images = from.size(channel) == 1 && from.size(image) >= 4
                               ? all.size - (from.size(batch) > 1 ? 2 : 1)
                               : 0;
        if (images > 0 && (columns.kernel > 2 * columns.stride || all.turns[0] < 8)) {
          std::rotate(all.steps, all.steps + images, all.steps + images + 1);
          std::rotate(all.turns, all.turns + images, all.turns + images + 1);
        }
        job.context.call(kernel, all);
      });
}

}  // namespace pool
