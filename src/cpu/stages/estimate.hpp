// A stage on a tile of some sizes, in the terms that its cost is reckoned in.
#pragma once

#include <cmath>

#include "cpu/stages/prices.hpp"
#include "cpu/stages/stage.hpp"

namespace pool {

using RealSizes = std::array<double, dimension::count>;

inline RealSizes real_sizes(const Sizes& sizes) {
  RealSizes amounts;
  std::ranges::copy(sizes, amounts.begin());
  return amounts;
}
inline double rows_of(const RealSizes& sizes) {
  using namespace dimension;
  return sizes[batch] * sizes[image] * sizes[depth] * sizes[height];
}
inline double elements_of(const RealSizes& sizes) {
  return rows_of(sizes) * sizes[dimension::width] * sizes[dimension::channel];
}

class Estimate {
 public:
  Estimate(const Lowered& lowered, const Stage& stage, Role role, const Sizes& before,
           const Sizes& after);

  double with_indices(double factor) const { return lowered.has_indices() ? factor : 1; }
  double vectors(double length) const { return std::ceil(length / lanes); }
  // The width that is computed, which leaves out the padding of a padded row.
  double real_width() const { return (stage.pads ? before : after)[dimension::width]; }

  // Of one run of contiguous results. Junk may follow them where there are many in a row.
  double run_cycles(double length, double taps, bool has_room = false) const;
  // Of storing less than a vector exactly, beyond what a whole one takes.
  double partial_store() const;
  // The mean number of taps of a written position, along an axis and along all.
  double taps_along(int number) const;
  double taps() const;
  // Written positions of a tile that have a segment to themselves.
  double borders(int number) const;
  // Boxes of results whose windows have the same taps.
  double regions() const;

  const Lowered& lowered;
  const Geometry& geometry;
  const Stage& stage;
  const Role role;
  const RealSizes before;
  const RealSizes after;
  const double lanes;
  const double tap;     // the cycles of one vector of taps
  const double result;  // and of results
};

}  // namespace pool
