// The gradient of a maximum, one output at a time: the tile is cleared, and each gradient is added
// to its argmax. An index that names no element of its window, within the tile, is passed over.
#include <cstring>

#include "cpu/exec/indices.hpp"
#include "cpu/exec/pack.hpp"
#include "cpu/exec/replay.hpp"

namespace pool {
namespace {

using namespace dimension;

template <class T>
T load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

// The runs of depth, height and width.
using Windows = std::array<const Segment*, 3>;

using Offsets = Scattering::Offsets;
using Numbering = Scattering::Numbering;

Numbering numbering_of(const StageJob& job, const Windows& windows) {
  const bool numbers_taps = job.context.lowered.index_type != DataType::s64;
  Numbering numbering;
  uint64_t step = 1;
  for (int axis = 2; axis >= 0; --axis) {
    const Segment& run = *windows[axis];
    const Axis& along = job.context.geometry.axes[axis];
    const int64_t dilation = std::max<int64_t>(run.tap_step, 1);
    const int64_t stride = job.to.strides[depth + axis];
    Numbering::Digit& digit = numbering.digits[axis];
    digit.step = step;
    digit.reciprocal = step >> 31 != 0 ? 0 : (uint64_t{1} << 63) / step + 1;
    digit.end = numbers_taps ? run.taps : (run.taps - 1) * dilation + 1;
    digit.stride = numbers_taps ? dilation * stride : stride;
    digit.dilation = numbers_taps ? 1 : dilation;
    numbering.is_dilated |= digit.dilation > 1;
    if (numbers_taps) numbering.first_index += run.first_number * static_cast<int64_t>(step);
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
[[gnu::noinline]] void scatter_loops(const Scattering& all, const Scattering::Tensors& tensors,
                                     int level, Offsets at) {
  if (level >= 2) {
    for (int64_t left = all.turns[level]; left > 0; --left, at += all.steps[level]) {
      scatter_loops<T, Index, Rank>(all, tensors, level - 1, at);
    }
    return;
  }
  // Copies, which no store can change.
  const Numbering numbering = all.numbering;
  const auto [gradients, indices, targets] = tensors;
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

using Loops = decltype(Scattering::loops);

template <class T, class Index>
Loops for_rank(const Geometry& geometry) {
  if (geometry.source_axes[0] >= 0) return scatter_loops<T, Index, 3>;
  return geometry.source_axes[1] >= 0 ? scatter_loops<T, Index, 2> : scatter_loops<T, Index, 1>;
}

template <class T>
Loops for_indices(const Lowered& lowered) {
  if (lowered.index_type == DataType::s64) return for_rank<T, int64_t>(lowered.geometry);
  if (lowered.index_type == DataType::s32) return for_rank<T, int32_t>(lowered.geometry);
  return for_rank<T, uint8_t>(lowered.geometry);
}

void scatter(const StageJob& job, const View& indices, Loops loops) {
  const View& from = job.from;
  const View& to = job.to;
  const Strides numbers = flat_index_steps(job.context);
  job.context.for_each_window(
      all_axes, true, from.box, to.box, [&](const Segment& z, const Segment& y, const Segment& x) {
        if (z.taps == 0 || y.taps == 0 || x.taps == 0) return;
        const Windows windows = {&z, &y, &x};
        Scattering all = {.loops = loops,
                          .numbering = numbering_of(job, windows),
                          .first = {from.first, indices.first, to.first, 0}};
        for (int number = channel; number >= 0; --number) {
          Segment run = {.written = from.box[number].begin,
                     .read = from.box[number].begin,
                     .periods = from.size(number)};
          if (number >= depth && number < channel) run = *windows[number - depth];
          all.first += {from.distance(number, run.written), indices.distance(number, run.written),
                        to.distance(number, run.read), run.read * numbers[number]};
          if (run.periods == 1) continue;
          all.turns[all.size] = run.periods;
          all.steps[all.size++] = {from.strides[number], indices.strides[number],
                                   run.read_step * to.strides[number],
                                   run.read_step * numbers[number]};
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
        if (job.context.replay != nullptr) return job.context.replay->add(all);
        all.run({from.values, indices.values, to.values});
      });
}

}  // namespace

// Decoding indices one by one loses a nanosecond on each.
bool is_small_scatter(const Schedule& schedule) {
  return schedule.items == 1 && volume_of(schedule.lowered.geometry.outputs) <= 400;
}

void run_scatter(const StageJob& whole) {
  const Lowered& lowered = whole.context.lowered;
  clear_view(whole.context, whole.to, lowered.reducer().work);
  View from = whole.from;
  from.box[channel] = intersection(from.box[channel], {0, scattered_channels(lowered.geometry)});
  if (volume_of(sizes_of(from.box)) == 0) return;
  const View indices = load_indices(whole.context, whole.from.box, from.indices);
  const StageJob job = {whole.context, whole.step, whole.role, from, whole.to, whole.tile};
  const bool may_decode =
      from.size(channel) == whole.from.size(channel) && !is_small_scatter(whole.context.schedule);
  if (may_decode && scatter_by_rows(job, indices)) return;
  const bool is_f32 = lowered.reducer().work == DataType::f32;
  scatter(job, indices, is_f32 ? for_indices<float>(lowered) : for_indices<double>(lowered));
}

}  // namespace pool
