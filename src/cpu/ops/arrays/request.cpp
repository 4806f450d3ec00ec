#include "cpu/ops/arrays/request.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdlib>
#include <span>

#include "common/arithmetic.hpp"
#include "common/error.hpp"

namespace pool::arrays {
namespace {

// Counts have 32 bits, and the sum of that many 32-bit words has 64.
constexpr int64_t most_window_elements = INT32_MAX;
// A border is written out, so time and memory follow its width.
constexpr int64_t widest_spare_border = 1 << 16;

struct Extent {
  uintptr_t begin, end;
};

Extent extent_of(const Array& array, const char* name) {
  int64_t below = 0, above = traits(array.type).bytes;
  for (int axis = 0; axis < array.rank; ++axis) {
    const int64_t stride = std::max(array.strides[axis], -INT64_MAX);
    int64_t& side = stride < 0 ? below : above;
    const int64_t reach = saturating_multiply(std::abs(stride), array.shape[axis] - 1);
    POOL_REQUIRE(reach < (int64_t{1} << 62) - side, "the strides of %s reach too far", name);
    side += reach;
  }
  POOL_REQUIRE(array.data != nullptr, "%s has no data", name);
  const auto address = reinterpret_cast<uintptr_t>(array.data);
  return {address - below, address + above};
}

// Whether each axis steps over all that the shorter strides reach, as in any slice.
bool is_nested(const Array& array) {
  for (int axis = 0; axis < array.rank; ++axis) {
    const int64_t stride = std::abs(array.strides[axis]);
    int64_t reach = traits(array.type).bytes;
    for (int other = 0; other < array.rank; ++other) {
      if (other != axis && std::abs(array.strides[other]) <= stride)
        reach += std::abs(array.strides[other]) * (array.shape[other] - 1);
    }
    if (array.shape[axis] > 1 && stride < reach) return false;
  }
  return true;
}

void broadcast(Array& flags, const Array& to, const char* name) {
  const int missing = to.rank - flags.rank;
  POOL_REQUIRE(missing >= 0, "%s has more axes than the input", name);
  for (int axis = to.rank - 1; axis >= 0; --axis) {
    const int64_t size = axis >= missing ? flags.shape[axis - missing] : 1;
    POOL_REQUIRE(size == 1 || size == to.shape[axis],
                 "%s does not broadcast: its last axes meet the input's, so it has %" PRId64
                 " elements along the input's axis %d, which has %" PRId64,
                 name, size, axis, to.shape[axis]);
    flags.strides[axis] = size == 1 ? 0 : flags.strides[axis - missing];
    flags.shape[axis] = to.shape[axis];
  }
  flags.rank = to.rank;
}

void check_memory(const Request& request) {
  Extent extents[operand_count];
  for (int operand = 0; operand < operand_count; ++operand) {
    const Array& array = request.arrays[operand];
    if (!array.is_given) continue;
    const char* const name = operand_names[operand];
    const Extent& own = extents[operand] = extent_of(array, name);
    if (operand < output) continue;
    POOL_REQUIRE(is_nested(array), "the strides of %s may make its elements overlap", name);
    for (int other = 0; other < operand; ++other) {
      POOL_REQUIRE(!request.arrays[other].is_given || own.end <= extents[other].begin ||
                       extents[other].end <= own.begin,
                   "%s must lie apart from %s", name, operand_names[other]);
    }
  }
}

}  // namespace

bool Array::is_empty() const { return std::ranges::count(std::span(shape).first(rank), 0) != 0; }

int64_t Request::outputs_along(int axis) const {
  const int64_t inputs = arrays[input].shape[axis];
  if (!has_blocks()) return inputs;
  return inputs / size[axis] + (placement == Placement::blocks && inputs % size[axis] != 0 ? 1 : 0);
}

void validate_windows(const Request& request) {
  const Array& array = request.arrays[input];
  POOL_SUPPORT(request.has_blocks() || !request.selects(),
               "the reductions mode and median are not offered over overlapping windows, but only "
               "for blocks");
  POOL_REQUIRE(!request.has_blocks() || request.border == Border::absent, "blocks have no border");
  POOL_REQUIRE(request.ddof >= 0 && request.ddof < most_window_elements,
               "ddof must be from 0 to 2^31 - 2, not %" PRId64, request.ddof);
  POOL_REQUIRE(request.ddof == 0 || request.takes_moments(), "ddof applies only to var and std");
  int64_t whole = 1, real = 1;
  for (int axis = 0; axis < array.rank; ++axis) {
    const int64_t size = request.size[axis], inputs = array.shape[axis];
    POOL_REQUIRE(size >= 1, "size must be at least 1 along each axis, not %" PRId64, size);
    const bool is_clipped = request.border == Border::absent;
    POOL_SUPPORT(is_clipped || size - widest_spare_border <= 2 * inputs,
                 "size is %" PRId64 ", but may be at most 65,536 more than twice its axis", size);
    whole = saturating_multiply(whole, size);
    real = saturating_multiply(
        real, is_clipped ? std::min(size, request.has_blocks() ? inputs : 2 * inputs) : size);
  }
  POOL_SUPPORT(real <= most_window_elements, "size makes a window of 2^31 elements or more");
  POOL_REQUIRE(request.min_count >= 0 && request.min_count <= whole,
               "min_count must be from 0 to the window's size, %" PRId64 ", not %" PRId64, whole,
               request.min_count);
}

void validate(Request& request) {
  validate_windows(request);
  const Array& source = request.arrays[input];
  for (const Operand operand : {where, mask, output_mask}) {
    Array& flags = request.arrays[operand];
    if (!flags.is_given) continue;
    POOL_REQUIRE(flags.is_boolean, "%s must hold booleans", operand_names[operand]);
    if (operand != output_mask) broadcast(flags, source, operand_names[operand]);
  }
  for (const Operand operand : {output, output_mask}) {
    const Array& array = request.arrays[operand];
    if (!array.is_given) continue;
    POOL_REQUIRE(array.rank == source.rank, "%s must have the input's rank",
                 operand_names[operand]);
    for (int axis = 0; axis < source.rank; ++axis) {
      POOL_REQUIRE(array.shape[axis] == request.outputs_along(axis),
                   "%s must have %" PRId64 " elements along axis %d, not %" PRId64,
                   operand_names[operand], request.outputs_along(axis), axis, array.shape[axis]);
    }
  }
  if (!request.arrays[output].is_empty()) check_memory(request);
}

DataType usual_result_type(Statistic statistic, DataType input, bool is_boolean) {
  using enum Statistic;
  if (statistic == count) return DataType::s64;
  if (traits(input).is_float || statistic == min || statistic == max || statistic == mode)
    return input;
  if (statistic != sum) return DataType::f64;
  return is_boolean || traits(input).lowest < 0 ? DataType::s64 : DataType::u64;
}

}  // namespace pool::arrays
