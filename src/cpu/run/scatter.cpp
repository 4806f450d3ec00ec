// The gradient of a maximum, one output at a time: the tile is cleared, and each gradient is added
// to its winner. An index that names no element of its window, within the tile, is passed over.
#include <cstring>

#include "cpu/run/indices.hpp"
#include "cpu/run/move.hpp"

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
using Windows = std::array<const Run*, 3>;

// An index's distance from the window's first is split into one part for each axis.
template <class AnyIndex, int Rank>
class DividingFinder {
 public:
  using Index = AnyIndex;

  DividingFinder(const Geometry& geometry, const Strides& strides, const Windows& windows) {
    constexpr bool numbers_taps = sizeof(Index) < 8;
    uint64_t step = 1;
    for (int axis = 2; axis >= 3 - Rank; --axis) {
      const Run& run = *windows[axis];
      const Axis& along = geometry.axes[axis];
      const int64_t dilation = std::max<int64_t>(run.tap_step, 1);
      Part& part = parts_[axis];
      part.step = step;
      part.reciprocal = step >> 31 != 0 ? 0 : (uint64_t{1} << 63) / step + 1;
      part.end = numbers_taps ? run.taps : (run.taps - 1) * dilation + 1;
      part.stride = numbers_taps ? dilation * strides[depth + axis] : strides[depth + axis];
      part.dilation = numbers_taps ? 1 : dilation;
      is_dilated_ |= part.dilation > 1;
      if (numbers_taps) first_code_ += run.first_number * static_cast<int64_t>(step);
      step *= numbers_taps ? along.kernel : along.input;
    }
  }

  // Whether the winner is in the tile, and its offset from its window's first element there.
  bool find(Index index, int64_t first_index, int64_t& found) const {
    uint64_t rest = static_cast<uint64_t>(index) - (sizeof(Index) < 8 ? first_code_ : first_index);
    bool is_inside = rest >> 31 == 0;
    uint64_t offset = 0;
#pragma GCC unroll 3
    for (int axis = 3 - Rank; axis < 3; ++axis) {
      const Part& part = parts_[axis];
      const auto digit =
          axis == 2 ? rest : static_cast<uint64_t>(__uint128_t{2 * rest} * part.reciprocal >> 64);
      rest -= digit * part.step;
      is_inside &= digit < part.end;
      if (is_dilated_) [[unlikely]]
        is_inside &= digit % part.dilation == 0;
      offset += digit * part.stride;
    }
    found = static_cast<int64_t>(offset);
    return is_inside;
  }

 private:
  struct Part {
    uint64_t step, reciprocal, end, stride, dilation;
  };

  Part parts_[3] = {};
  int64_t first_code_ = 0;
  bool is_dilated_ = false;
};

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

struct Scattering {
  const void* gradients;
  const void* indices;
  void* targets;
  // The loops that have more than one turn, innermost first.
  Offsets steps[count] = {};
  int64_t turns[count] = {1, 1};
  int size = 0;
};

template <class T, class Finder>
[[gnu::noinline]] void scatter_loops(const Scattering& all, const Finder& any_finder, int level,
                                     Offsets at) {
  if (level >= 2) {
    for (int64_t left = all.turns[level]; left > 0; --left, at += all.steps[level]) {
      scatter_loops<T>(all, any_finder, level - 1, at);
    }
    return;
  }
  const Finder finder = any_finder;
  const auto* const gradients = all.gradients;
  const auto* const indices = all.indices;
  auto* const targets = static_cast<std::byte*>(all.targets);
  const Offsets step = all.steps[0];
  for (int64_t rows = all.turns[1]; rows > 0; --rows, at += all.steps[1]) {
    using Index = typename Finder::Index;
    const auto* gradient = static_cast<const std::byte*>(gradients) + at.gradient * sizeof(T);
    const auto* index = static_cast<const std::byte*>(indices) + at.index * sizeof(Index);
    uintptr_t window = reinterpret_cast<uintptr_t>(targets) + at.target * sizeof(T);
    int64_t number = at.number;
    for (int64_t left = all.turns[0]; left > 0; --left) {
      if (int64_t offset = 0; finder.find(load<Index>(index), number, offset)) [[likely]] {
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
void scatter_area(const Job& job, const Scattering& all, const Windows& windows, Offsets first) {
  const DividingFinder<Index, Rank> finder(job.context.geometry, job.to.strides, windows);
  scatter_loops<T>(all, finder, all.size - 1, first);
}

using AreaScatter = void (*)(const Job&, const Scattering&, const Windows&, Offsets);

template <class T, class Index>
AreaScatter for_rank(const Geometry& geometry) {
  if (geometry.source_axes[0] >= 0) return scatter_area<T, Index, 3>;
  return geometry.source_axes[1] >= 0 ? scatter_area<T, Index, 2> : scatter_area<T, Index, 1>;
}

template <class T>
AreaScatter for_indices(const Task& task) {
  if (task.index_type == DataType::s64) return for_rank<T, int64_t>(task.geometry);
  if (task.index_type == DataType::s32) return for_rank<T, int32_t>(task.geometry);
  return for_rank<T, uint8_t>(task.geometry);
}

void scatter(const Job& job, const Place& indices, AreaScatter scatter_one) {
  const Place& from = job.from;
  const Place& to = job.to;
  const Strides numbers = index_steps(job.context);
  job.context.for_each_window(
      all_axes, true, from.box, to.box, [&](const Run& z, const Run& y, const Run& x) {
        if (z.taps == 0 || y.taps == 0 || x.taps == 0) return;
        const Windows windows = {&z, &y, &x};
        Scattering all = {from.values, indices.values, to.values};
        Offsets first = {from.first, indices.first, to.first, 0};
        for (int number = lane; number >= 0; --number) {
          Run run = {.written = from.box[number].begin,
                     .read = from.box[number].begin,
                     .periods = from.size(number)};
          if (number >= depth && number < lane) run = *windows[number - depth];
          first += {from.distance(number, run.written), indices.distance(number, run.written),
                    to.distance(number, run.read), run.read * numbers[number]};
          if (run.periods == 1) continue;
          all.turns[all.size] = run.periods;
          all.steps[all.size++] = {from.strides[number], indices.strides[number],
                                   run.read_step * to.strides[number],
                                   run.read_step * numbers[number]};
        }
        // Neighbouring windows often have one winner, and adding to it twice in a row is slow.
        const Axis& columns = job.context.geometry.axis(width);
        const int images = from.size(lane) == 1 && from.size(image) >= 4
                               ? all.size - (from.size(batch) > 1 ? 2 : 1)
                               : 0;
        if (images > 0 && (columns.kernel > 2 * columns.stride || all.turns[0] < 8)) {
          std::rotate(all.steps, all.steps + images, all.steps + images + 1);
          std::rotate(all.turns, all.turns + images, all.turns + images + 1);
        }
        scatter_one(job, all, windows, first);
      });
}

}  // namespace

void run_scatter(const Job& whole) {
  const Task& task = whole.context.task;
  clear_place(whole.context, whole.to, task.reducer().work);
  Place from = whole.from;
  from.box[lane] = intersection(from.box[lane], {0, scattered_lanes(task.geometry)});
  if (volume_of(sizes_of(from.box)) == 0) return;
  const Place indices = load_indices(whole.context, whole.from.box, from.codes);
  const Job job = {whole.context, whole.step, whole.role, from, whole.to, whole.tile};
  if (from.size(lane) == whole.from.size(lane) && scatter_by_rows(job, indices)) return;
  const bool is_f32 = task.reducer().work == DataType::f32;
  scatter(job, indices, is_f32 ? for_indices<float>(task) : for_indices<double>(task));
}

}  // namespace pool
