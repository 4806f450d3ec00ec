// The calls of arrays.h.
#include "pool/arrays.h"

#include <cinttypes>

#include "api/native/call.hpp"
#include "api/native/callers_pool.hpp"
#include "api/native/versioned.hpp"
#include "common/arithmetic.hpp"
#include "cpu/ops/arrays/reduce.hpp"

using namespace pool;
using namespace pool::native;

namespace {

void read_array(const pool_array_t* given, arrays::Operand operand, arrays::Request& request) {
  const char* const name = arrays::operand_names[operand];
  const pool_array_t read = read_struct(given, name);
  POOL_REQUIRE(read.rank <= arrays::most_axes, "%s has more than 32 axes", name);
  POOL_REQUIRE(read.flags <= (POOL_ARRAY_STRIDED | POOL_ARRAY_SWAPPED), "%s has unknown flags",
               name);
  arrays::Array& array = request.arrays[operand];
  array.data = static_cast<std::byte*>(read.data);
  array.type = data_type_of(read.data_type, name);
  array.is_given = true;
  array.is_boolean = read.data_type == POOL_BOOL;
  array.is_swapped = (read.flags & POOL_ARRAY_SWAPPED) != 0;
  array.rank = static_cast<int>(read.rank);
  int64_t bytes = traits(array.type).bytes;
  for (int axis = array.rank - 1; axis >= 0; --axis) {
    const int64_t size = array.shape[axis] = read.shape[axis];
    POOL_REQUIRE(size >= 0, "%s has a negative size, %" PRId64, name, size);
    const int64_t stride = (read.flags & POOL_ARRAY_STRIDED) != 0 ? read.byte_strides[axis] : bytes;
    array.strides[axis] = size > 1 ? stride : 0;
    bytes = saturating_multiply(bytes, std::max<int64_t>(size, 1));
    POOL_REQUIRE(bytes < int64_t{1} << 56, "%s has 2^56 bytes or more", name);
  }
}

pool_windows_t read_windows(const pool_windows_t* given, arrays::Request& request) {
  const pool_windows_t windows = read_struct(given, "windows");
  const auto checked = [](uint32_t value, uint32_t last, const char* field) {
    POOL_REQUIRE(value <= last, "windows has an unknown %s, %u", field, value);
    return static_cast<uint8_t>(value);
  };
  request.statistic =
      arrays::Statistic{checked(windows.statistic, POOL_STATISTIC_MEDIAN, "statistic")};
  request.placement =
      arrays::Placement{checked(windows.placement, POOL_PLACEMENT_TRAILING, "placement")};
  request.border = arrays::Border{checked(windows.border, POOL_BORDER_CONSTANT, "border")};
  request.skips_nan = checked(windows.skips_nan, 1, "skips_nan") != 0;
  std::ranges::copy(windows.size, request.size.begin());
  request.border_value = windows.border_value;
  request.min_count = windows.min_count;
  request.ddof = windows.ddof;
  request.nodata = windows.nodata;
  request.fill = windows.fill;
  check_thread_count(windows.thread_count);
  return windows;
}

}  // namespace

pool_status_t pool_infer_array(const pool_windows_t* windows, const pool_array_t* input,
                               pool_array_t* output) {
  return call([&] {
    arrays::Request request;
    read_windows(windows, request);
    read_array(input, arrays::input, request);
    validate_windows(request);
    const arrays::Array& source = request.arrays[arrays::input];
    const DataType type = usual_result_type(request.statistic, source.type, source.is_boolean);
    pool_array_t result = {};
    result.data_type = source.is_boolean && type == source.type
                           ? input->data_type
                           : POOL_F32 + (std::ranges::find(data_types, type) - data_types.begin());
    result.rank = source.rank;
    for (int axis = 0; axis < source.rank; ++axis) result.shape[axis] = request.outputs_along(axis);
    write_struct(result, output, "output");
  });
}

pool_status_t pool_reduce_array(const pool_windows_t* windows, const pool_array_t* input,
                                const pool_array_t* output, const pool_masks_t* masks) {
  return call([&] {
    arrays::Request request;
    const pool_windows_t read = read_windows(windows, request);
    read_array(input, arrays::input, request);
    read_array(output, arrays::output, request);
    if (masks != nullptr) {
      const pool_masks_t all = read_struct(masks, "masks");
      if (all.where != nullptr) read_array(all.where, arrays::where, request);
      if (all.mask != nullptr) read_array(all.mask, arrays::mask, request);
      if (all.output_mask != nullptr) read_array(all.output_mask, arrays::output_mask, request);
    }
    validate(request);
    pool_execution_t execution = {};
    execution.run_tasks = read.run_tasks, execution.pool = read.pool;
    const CallersPool pool(execution);
    reduce(request,
           {thread_limit(read.thread_count), read.run_tasks != nullptr ? &pool : own_executor()});
  });
}
