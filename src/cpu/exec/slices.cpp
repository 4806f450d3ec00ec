#include "cpu/exec/slices.hpp"

#include "cpu/exec/tiles.hpp"

namespace pool {
namespace {

// A box, and the numbers of its results.
struct Slab {
  // Of its `count` parts along a dimension, keeps the one with a result, and returns which.
  int64_t narrow_to(int64_t result, int number, int64_t size, int64_t count) {
    const int64_t each = size_of(results) / size_of(box[number]);
    const int64_t part = std::min((result - results.begin) / (each * size), count - 1);
    box[number].begin += part * size;
    if (part + 1 < count) box[number].end = box[number].begin + size;
    results.begin += part * size * each;
    results.end = results.begin + size_of(box[number]) * each;
    return part;
  }
  void narrow_to(int64_t result, Slicing slicing) {
    narrow_to(result, slicing.dimension, slicing.size,
              std::max<int64_t>(size_of(box[slicing.dimension]) / slicing.size, 1));
  }

  Box box;
  Range results;
};

struct Tile : Slab {
  // The one with a result; for the end of all, the last.
  Tile(const Schedule& schedule, int64_t result) {
    const Tiling& tiling = schedule.tiling;
    const Sizes& whole = schedule.lowered.geometry.written();
    box = box_of(whole), results = {0, volume_of(whole)};
    for (int dimension = 0; dimension < dimension::count; ++dimension) {
      const int64_t count = tiling.counts[dimension];
      if (count > 1)
        number = number * count + narrow_to(result, dimension, tiling.tile[dimension], count);
    }
  }

  int64_t number = 0;
};

// A range of a tile is a few boxes: in each slicing, one before and one after those of the last.
struct Boxes {
  void add(const Slab& slab, const Slicing* slicing, Range wanted) {
    if (wanted == slab.results) return void(storage[count++] = slab.box);
    Slab first = slab, last = slab;
    first.narrow_to(wanted.begin, *slicing);
    last.narrow_to(wanted.end - 1, *slicing);
    if (first.results == last.results) return add(first, slicing + 1, wanted);
    Box middle = first.box;
    Range& along = middle[slicing->dimension];
    along.end = last.box[slicing->dimension].end;
    if (wanted.begin > first.results.begin) {
      add(first, slicing + 1, {wanted.begin, first.results.end});
      along.begin = first.box[slicing->dimension].end;
    }
    const bool cuts_last = wanted.end < last.results.end;
    if (cuts_last) along.end = last.box[slicing->dimension].begin;
    if (along.begin < along.end) storage[count++] = middle;
    if (cuts_last) add(last, slicing + 1, {last.results.begin, wanted.end});
  }

  union {
    Box storage[2 * (dimension::count + 1)];
  };
  size_t count = 0;

  Boxes() {}  // NOLINT(modernize-use-equals-default): the union has no default
};

}  // namespace

int64_t find_slice(const Schedule& schedule, int64_t result, int64_t slack) {
  const Tiling& tiling = schedule.tiling;
  Slab slab = Tile(schedule, result);  // NOLINT(cppcoreguidelines-slicing)
  // A whole tile has the shape that suits its kernels, and may be replayed.
  const int64_t tile_slack = std::clamp(size_of(slab.results) / 6, slack, 3 * slack);
  for (int level = 0;; ++level) {
    const int64_t before = result - slab.results.begin, after = slab.results.end - result;
    if (std::min(before, after) <= (level == 0 ? tile_slack : slack) ||
        level == tiling.slicing_count)
      return before <= after ? slab.results.begin : slab.results.end;
    slab.narrow_to(result, tiling.slicings[level]);
  }
}

void run_slices(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                int64_t begin, int64_t end) {
  if (begin == 0 && end == volume_of(schedule.lowered.geometry.written()))
    return schedule.run(problem, schedule, buffers, 0, schedule.items);
  const auto is_cut = [&](const Tile& tile) {
    return begin > tile.results.begin || end < tile.results.end;
  };
  const auto run_cut = [&](const Tile& tile) {
    Boxes boxes;
    boxes.add(tile, schedule.tiling.slicings, intersection({begin, end}, tile.results));
    run_boxes(problem, schedule, buffers, {boxes.storage, boxes.count});
  };
  const Tile first(schedule, begin), last(schedule, end - 1);
  if (is_cut(first)) run_cut(first);
  const Range whole = {first.number + is_cut(first), last.number + !is_cut(last)};
  if (whole.begin < whole.end) schedule.run(problem, schedule, buffers, whole.begin, whole.end);
  if (last.number != first.number && is_cut(last)) run_cut(last);
}

}  // namespace pool
