#include "cpu/ops/arrays/grid.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/arithmetic.hpp"

namespace pool::arrays {
namespace {

// Positions that are absent from every window are left out.
GridAxis axis_of(const Request& request, int number) {
  const int64_t inputs = request.arrays[input].shape[number];
  GridAxis axis = {inputs, request.outputs_along(number), request.size[number], 1, 0, 1, {}};
  if (request.has_blocks()) {
    axis.size = axis.step = std::clamp<int64_t>(inputs, 1, axis.size);
  } else {
    axis.before = request.placement == Placement::centred ? axis.size / 2 : axis.size - 1;
    if (request.border == Border::absent) {
      const int64_t most = std::max<int64_t>(inputs - 1, 0);
      const int64_t after = std::min(axis.size - 1 - axis.before, most);
      axis.before = std::min(axis.before, most);
      axis.size = axis.before + 1 + after;
    }
  }
  for (int operand = 0; operand < operand_count; ++operand) {
    if (request.arrays[operand].is_given)
      axis.strides[operand] = request.arrays[operand].strides[number];
  }
  return axis;
}

int64_t fewest_inside_along(const GridAxis& axis) {
  if (axis.outputs == 0) return axis.size;
  const int64_t last = (axis.outputs - 1) * axis.step - axis.before;
  return std::min({axis.size - axis.before, axis.inputs - last, axis.inputs});
}

bool can_join(const GridAxis& outer, const GridAxis& inner) {
  return outer.size == 1 && inner.size == 1 &&
         std::ranges::equal(outer.strides, inner.strides, [&](int64_t first, int64_t second) {
           return first == second * inner.inputs;
         });
}

// For each result: the elements read, and what rows and tiles cost beside them.
double cost_of(const Grid& grid, double& volume) {
  double elements = 1, results = 1, run = 1;
  bool is_run = true;
  for (int number = grid.rank - 1; number >= 0; --number) {
    const GridAxis& axis = grid.storage[number];
    elements *= static_cast<double>(axis.span_of(axis.tile));
    results *= static_cast<double>(axis.tile);
    if (is_run) run = elements;
    is_run = is_run && axis.size == 1 && axis.tile == axis.outputs;
  }
  volume = elements;
  return (elements * (1 + 128 / run) + 1024) / results;
}

// How far the cost must fall for a tile to grow to that volume.
double wanted_share(double volume, bool ends_axis, int64_t leaf, int64_t most) {
  // Scratch follows the tile, so a huge one stays about as long as its window.
  if (volume > 128 * static_cast<double>(most)) return 0.7;
  const double share = volume <= static_cast<double>(leaf)   ? 1
                       : volume <= static_cast<double>(most) ? 0.96
                                                             : 0.76;
  // What is left of an axis is worth taking for less.
  return ends_axis ? (1 + share) / 2 : share;
}

}  // namespace

Grid::Grid(const Request& request) {
  const bool is_empty = request.arrays[output].is_empty();
  for (int number = 0; number < request.arrays[input].rank; ++number) {
    const GridAxis axis = axis_of(request, number);
    window_elements = saturating_multiply(window_elements, axis.size);
    fewest_inside = saturating_multiply(fewest_inside, fewest_inside_along(axis));
    if (is_empty || (axis.inputs == 1 && axis.size == 1)) continue;
    // An axis along which nothing moves goes outside.
    const auto order = [](const GridAxis& each) {
      return each.inputs == 1 || each.strides[input] == 0 ? INT64_MAX
                                                          : std::abs(each.strides[input]);
    };
    int place = rank++;
    for (; place > 0 && order(storage[place - 1]) < order(axis); --place)
      storage[place] = storage[place - 1];
    storage[place] = axis;
  }
  int kept = 0;
  for (int number = 0; number < rank; ++number) {
    GridAxis axis = storage[number];
    if (kept > 0 && can_join(storage[kept - 1], axis))
      axis.inputs = axis.outputs = axis.inputs * storage[--kept].inputs;
    storage[kept++] = axis;
  }
  for (rank = kept; rank < 2; ++rank) {
    if (rank == 1) storage[1] = storage[0];
    storage[0] = {1, 1, 1, 1, 0, 1, {}};
  }
}

bool place_tile(const Grid& grid, int64_t tile, GridBox& outputs, GridBox& inputs) {
  bool leaves_array = false;
  for (int number = grid.rank - 1; number >= 0; --number) {
    const GridAxis& axis = grid.storage[number];
    int64_t first = 0;
    if (tile > 0) {
      const int64_t tiles = divide_up(axis.outputs, axis.tile);
      first = tile % tiles * axis.tile, tile /= tiles;
    }
    const int64_t count = std::min(axis.tile, axis.outputs - first);
    const int64_t start = first * axis.step - axis.before;
    outputs[number] = {first, first + count};
    inputs[number] = {start, start + axis.span_of(count)};
    leaves_array |= start < 0 || inputs[number].end > axis.inputs;
  }
  return leaves_array;
}

int64_t Grid::tile_elements() const {
  int64_t elements = 1;
  for (const GridAxis& axis : axes())
    elements = saturating_multiply(elements, axis.span_of(axis.tile));
  return elements;
}

// Doubles whichever side saves most. A tile outgrows a cache only for a great saving.
void cut_into_tiles(Grid& grid, int64_t leaf, int64_t most) {
  const std::span axes(grid.storage.data(), grid.rank);
  for (GridAxis& axis : axes) axis.tile = axis.outputs;
  if (grid.tile_elements() <= leaf) return;
  for (GridAxis& axis : axes) axis.tile = 1;
  double volume = 0;
  for (double cost = cost_of(grid, volume);;) {
    GridAxis* best = nullptr;
    const double before = cost;
    for (GridAxis& axis : axes) {
      const int64_t tile = axis.tile;
      if (tile == axis.outputs) continue;
      axis.tile = std::min(2 * tile, axis.outputs);
      const double now = cost_of(grid, volume);
      if (now < cost && now < before * wanted_share(volume, axis.tile == axis.outputs, leaf, most))
        best = &axis, cost = now;
      axis.tile = tile;
    }
    if (best == nullptr) break;
    best->tile = std::min(2 * best->tile, best->outputs);
  }
  for (GridAxis& axis : axes)
    axis.tile = divide_up(axis.outputs, divide_up(axis.outputs, axis.tile));
}

}  // namespace pool::arrays
