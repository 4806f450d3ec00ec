// Copying a tensor into another layout or type.
#pragma once

#include <cstdint>
#include <optional>

#include "common/layout.hpp"
#include "cpu/base/threading.hpp"
#include "cpu/ops/reorder/dense.hpp"

namespace pool {

// Per element: stored = (source_scale * (source - source_zero_point) + accumulate * (destination -
// accumulate_zero_point)) / destination_scale + destination_zero_point.
// Each step rounds to f32 unless a side is f64; with no step and one type, the bits are copied.
// Bit i of a mask is set if the values vary along axis i; they are then in row-major order.
struct Reorder {
  DataType source_type = DataType::f32;
  DataType destination_type = DataType::f32;
  Layout source;
  Layout destination;

  static constexpr int absent = -1;
  int source_scale_mask = absent;
  int destination_scale_mask = absent;
  int source_zero_point_mask = absent;
  int destination_zero_point_mask = absent;
  float accumulate = 0;  // the destination is not read if this is 0
  int32_t accumulate_zero_point = 0;

  std::array<int, 4> masks() const {
    return {source_scale_mask, destination_scale_mask, source_zero_point_mask,
            destination_zero_point_mask};
  }
  bool has_arithmetic() const {
    return accumulate != 0 || masks() != std::array{absent, absent, absent, absent};
  }
};

struct ReorderBuffers {
  const void* source = nullptr;
  void* destination = nullptr;
  const float* source_scales = nullptr;
  const float* destination_scales = nullptr;
  const int32_t* source_zero_points = nullptr;
  const int32_t* destination_zero_points = nullptr;
};

// Immutable, like Plan.
class ReorderPlan {
 public:
  // Validates the reorder and takes the best kernel of the effective instruction set.
  explicit ReorderPlan(const Reorder& reorder);

  // Refuses null buffers and overlap as Plan does, but allows working in place where both sides
  // have the same address, layout and element size.
  void execute(const ReorderBuffers& buffers, const Threads& threads = {}) const;
  // Refuses what execute() would, for callers who execute later.
  void check(const ReorderBuffers& buffers) const;

  const Reorder& reorder() const { return reorder_; }
  const char* kernel_name() const;  // libpool:<isa>:<kernel>

 private:
  Reorder reorder_;
  std::optional<DenseReorder> dense_;
};

}  // namespace pool
