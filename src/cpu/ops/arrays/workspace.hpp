// What the steps of one thread's tiles share.
#pragma once

#include "cpu/ops/arrays/recipe.hpp"

namespace pool::arrays {

// All that is decided before anything is read.
struct ArrayPlan {
  explicit ArrayPlan(const Request& request);

  const Request& request;
  const ArrayPasses& passes;
  Grid grid;
  Recipe recipe;
  int64_t leaf = 0;  // the most elements that are read at once
};

// Room for some states, from a given one on.
struct Planes {
  std::byte* start = nullptr;
  int64_t distance = 0;
  int64_t capacity = 0;
  int64_t first = 0;

  States at(int plane, int64_t bytes) const {
    return {start + plane * distance + first * bytes, distance};
  }
  Planes from(int64_t state) const { return {start, distance, capacity - state, first + state}; }
};

// Results are finished so many at a time.
inline constexpr int64_t strip_size = 1024;

struct Workspace {
  // Lays itself out in that memory. With none, it only finds how many bytes it needs.
  Workspace(const ArrayPlan& plan, std::byte* memory);

  const ArrayPlan& plan;
  const Request& request = plan.request;
  const ArrayPasses& passes = plan.passes;
  const Grid& grid = plan.grid;
  const Recipe& recipe = plan.recipe;

  int64_t bytes = 0;
  std::byte* elements;  // these three for a leaf
  uint8_t* present;
  uint8_t* masked;
  Planes leaves[2];
  Planes spare;
  Planes results;
  std::byte* strips[3];
  std::byte* staged;  // a tile's results, on their way to an output with short rows
  uint8_t* staged_mask;
  double* kept_sums;  // these two for each of a tile's results, if the recipe may rescale
  uint8_t* scalings;
  union {
    Planes stacks[most_axes + 2];  // each axis's positions, with the later axes reduced
  };

  // Of the tile in hand.
  GridBox outputs;
  GridBox inputs;
  bool may_lack_elements = false;
  double scale = 1;  // of its elements, as they are read
  bool is_rescaled = false;
};

}  // namespace pool::arrays
