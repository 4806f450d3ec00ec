#pragma once

#include <cstdint>
#include <random>

#include "parser/problem.hpp"

namespace bench {

struct Layer {
  Shape shape;
  Algorithm algorithm;
};

// An endless series of plausible pooling layers, the same on every platform for a given seed.
class RandomLayers {
 public:
  // For one image, with its channels padded to a block of 16.
  static constexpr int64_t max_elements = 1 << 20;
  static constexpr int64_t max_taps = 1 << 25;

  explicit RandomLayers(uint64_t seed) : bits_(seed) {}

  Layer next();

 private:
  int64_t uniform(int64_t low, int64_t high);
  int64_t log_uniform(int64_t low, int64_t high);
  bool one_in(int64_t count) { return uniform(1, count) == 1; }
  Axis draw_window();
  Shape draw_shape(int spatial_rank, bool is_global);

  // The standard fixes this engine's output, but not that of its distributions.
  std::mt19937_64 bits_;
};

}  // namespace bench
