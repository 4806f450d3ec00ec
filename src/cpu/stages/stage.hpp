// A stage is an algorithm on some axes. A pipeline is the stages that take one tile from the input
// to its results, and a strategy is one way to make a pipeline.
#pragma once

#include <span>

#include "cpu/lower/lowered.hpp"

namespace pool {

// Bit n is dimension n.
using AxisSet = uint8_t;

constexpr AxisSet only(int number) { return static_cast<AxisSet>(1 << number); }
constexpr bool has(AxisSet axes, int number) { return (axes & only(number)) != 0; }
inline constexpr AxisSet all_axes =
    only(dimension::depth) | only(dimension::height) | only(dimension::width);

class Algorithm;
class Estimate;
struct StageJob;

struct Stage {
  const Algorithm* algorithm = nullptr;
  AxisSet axes = 0;  // that have their written size after this stage
  // Its rows are written as long as their windows reach, with the reducer's start as padding.
  bool pads = false;
};

struct Pipeline {
  static constexpr int most_stages = 6;

  void add(Stage stage) { storage[count++] = stage; }
  Stage& back() { return storage[count - 1]; }
  std::span<const Stage> stages() const { return {storage, static_cast<size_t>(count)}; }
  Role role(int number) const {
    if (number == 0) return count == 1 ? Role::whole : Role::first;
    return number + 1 == count ? Role::last : Role::middle;
  }

  Stage storage[most_stages];
  int count = 0;
  bool divides_first = false;  // else the last stage divides
};

// What stages ask of the tiler. A size of 0 asks nothing.
struct TileHints {
  Sizes granules = {};     // of which a tile's sizes should be multiples
  Sizes floors = {};       // below which they should not go
  Sizes hard_floors = {};  // and below which they must not
  // Along these, a tile must first work through the positions that it shares with its neighbour.
  AxisSet warms_up = 0;
  // Along these, where a box begins and ends decides the order in which taps are combined.
  AxisSet sets_order = 0;
  Sizes slice_granules = {};  // of which the slices of a tile must be multiples; powers of two
  bool slices_width_first = false;
  bool keeps_pixels_whole = false;
  bool cuts_channels_first = false;
};

// What a stage asks of scratch, beside its input and its output.
struct ScratchWish {
  int64_t work_bytes = 0;
  int64_t row_table_bytes = 0;  // tables last from tile to tile
  int64_t column_table_bytes = 0;
  int64_t spare_elements = 0;  // after its input
  int64_t rows_at_once = 0;    // that those have room for; 0 for all
};

// All that the planner and the tile runner know of an algorithm.
class Algorithm {
 public:
  // The kernel that does the interior of a tile; null for scalar code.
  virtual const AnyKernel* kernel_for(const Estimate& estimate) const = 0;
  virtual double cycles(const Estimate& estimate) const = 0;
  virtual void hint_tiles(const Lowered& /*lowered*/, const Pipeline& /*pipeline*/,
                          const Stage& /*stage*/, TileHints& /*hints*/) const {}
  // For the largest tile, whose sizes are given before and after the stage.
  virtual ScratchWish wish_for_scratch(const Lowered& /*lowered*/, const Stage& /*stage*/,
                                       const Sizes& /*before*/, const Sizes& /*after*/) const {
    return {};
  }
  virtual void run(const StageJob& job) const = 0;

  // If not, it only writes states.
  virtual bool can_write_results(const Lowered& /*lowered*/) const { return true; }
  // Whether all that it does goes through Context::call, and is worth noting down.
  virtual bool can_replay(const Lowered& /*lowered*/, int64_t /*tiles*/) const { return true; }
  // Whether it takes a part of a window as it takes a whole one.
  virtual bool can_split_windows() const { return false; }
  // Going backward, whether it takes indices as they are stored, and not as window indices.
  virtual bool reads_stored_indices() const { return false; }

 protected:
  ~Algorithm() = default;
};

enum class Packing : uint8_t {
  none,
  transposed,  // tiles of planar tensors, so that a vector holds one pixel's channels
  copied,      // a few channels of wide pixels, so that they lie together
};

// Fills an empty pipeline, or returns why the strategy cannot take the problem.
using PipelineMaker = const char*(const Lowered& lowered, Pipeline& pipeline);

struct Strategy : Switch {
  PipelineMaker* make_pipeline;
  Packing packing = Packing::none;
};

// Reasons that several strategies give.
namespace refusal {
inline constexpr const char* only_forward = "it only goes forward";
inline constexpr const char* not_planar = "pixels have several channels, or gaps between them";
inline constexpr const char* too_padded = "there is too much padding";
inline constexpr const char* not_offered = "its kernel is not compiled for these types, or is off";
inline constexpr const char* is_stencil = "stencil takes such planes several rows to a vector";
inline constexpr const char* same_starts = "several adaptive windows start at one position";
}  // namespace refusal

// Whether a kernel may be chosen in a role, for every reducer that a tile may run on.
bool is_offered(const Lowered& lowered, const AnyKernel& kernel, Role role);

// The earlier windows that still hold the position at which one starts.
inline int64_t open_windows(const Axis& axis) { return (axis.kernel - 1) / axis.stride; }

// Whether the planes have windows of 3x3 or 5x5 at stride 1.
bool is_stencil(const Geometry& geometry);

// The axes along which windows differ in their divisors.
AxisSet uneven_axes(const Geometry& geometry);

// The positions in a padded row that has that many outputs.
int64_t padded_width(const Geometry& geometry, int64_t outputs);

// The sizes after a stage, given those before it and the tile's.
Sizes sizes_after(const Geometry& geometry, const Stage& stage, Sizes sizes, const Sizes& tile);

}  // namespace pool
