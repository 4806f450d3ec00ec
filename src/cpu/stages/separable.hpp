// The loops: each is one way to make a pipeline. Whether it can is decided here, what that would cost
// in cost.cpp, and how it is cut into tiles in tiling.cpp.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

enum class Packing : uint8_t {
  none,
  transposed,  // tiles of planar tensors, so that a vector holds one pixel's channels
  copied,      // a few channels of wide pixels, so that they lie together
};

struct Loop {
  const char* name;
  // Returns why it cannot take the task, or null.
  const char* (*make_route)(const Lowered&, Pipeline&);
  Packing packing = Packing::none;
};

inline constexpr int loop_count = 13;
extern const std::array<Loop, loop_count> loops;

}  // namespace pool
