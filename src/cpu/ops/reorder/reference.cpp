#include "cpu/ops/reorder/reference.hpp"

#include <cstring>

#include "common/arithmetic.hpp"
#include "common/element.hpp"
#include "cpu/base/threading.hpp"

namespace pool {
namespace {

double converted(const Reorder& reorder, const ReorderBuffers& buffers, const Dims& position,
                 int64_t from, int64_t to) {
  const bool is_wide =
      reorder.source_type == DataType::f64 || reorder.destination_type == DataType::f64;
  const auto rounded = [&](double value) { return is_wide ? value : static_cast<float>(value); };
  double value = rounded(load_element(reorder.source_type, buffers.source, from));
  if (!reorder.has_arithmetic()) return value;
  const Rescaling rescaling = rescaling_at(reorder, buffers, position);
  value = rounded(rounded(value - rescaling.source_zero_point) * rescaling.source_scale);
  if (reorder.accumulate != 0) {
    const double before = rounded(load_element(reorder.destination_type, buffers.destination, to));
    value = rounded(value +
                    rounded(reorder.accumulate * rounded(before - reorder.accumulate_zero_point)));
  }
  return rounded(rounded(value / rescaling.destination_scale) + rescaling.destination_zero_point);
}

void move_element(const Reorder& reorder, const ReorderBuffers& buffers, int64_t number) {
  const DataType type = reorder.destination_type;
  Dims position = reorder.destination.padded_position(number);
  const int64_t to = reorder.destination.offset_of_padded(position);
  if (!reorder.destination.strip_padding(position))
    return store_element(type, buffers.destination, to, 0);
  const int64_t from = reorder.source.offset_of(position);
  if (reorder.source_type != type || reorder.has_arithmetic()) {
    return store_element(type, buffers.destination, to,
                         converted(reorder, buffers, position, from, to));
  }
  const int bytes = traits(type).bytes;
  std::memmove(static_cast<char*>(buffers.destination) + to * bytes,
               static_cast<const char*>(buffers.source) + from * bytes, bytes);
}

}  // namespace

Rescaling rescaling_at(const Reorder& reorder, const ReorderBuffers& buffers,
                       const Dims& position) {
  const auto look_up = [&](int mask, DataType type, const void* values, float otherwise) {
    if (mask == Reorder::absent) return otherwise;
    int64_t index = 0;
    for (int axis = 0; axis < reorder.source.rank; ++axis) {
      if ((mask >> axis & 1) != 0) index = index * reorder.source.sizes[axis] + position[axis];
    }
    return static_cast<float>(load_element(type, values, index));
  };
  // Adding -0 changes nothing, where adding +0 would turn -0 into +0.
  return {look_up(reorder.source_zero_point_mask, DataType::s32, buffers.source_zero_points, 0),
          look_up(reorder.source_scale_mask, DataType::f32, buffers.source_scales, 1),
          look_up(reorder.destination_scale_mask, DataType::f32, buffers.destination_scales, 1),
          look_up(reorder.destination_zero_point_mask, DataType::s32,
                  buffers.destination_zero_points, -0.0F)};
}

void reorder_by_definition(const Reorder& reorder, const ReorderBuffers& buffers,
                           const Threads& threads) {
  constexpr int64_t cost_per_element = 256;
  const int64_t items = reorder.destination.padded_element_count();
  parallel_for(items, saturating_multiply(items, cost_per_element), threads,
               [&](int64_t begin, int64_t end) {
                 for (int64_t item = begin; item < end; ++item)
                   move_element(reorder, buffers, item);
               });
}

}  // namespace pool
