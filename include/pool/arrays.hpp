// arrays.h for C++20: typed views, enums and exceptions. Names and fields mean what they do there.
#pragma once

#include <optional>
#include <span>

#include "arrays.h"
#include "pool.hpp"

namespace libpool {

enum class Statistic : uint32_t {
  mean = POOL_STATISTIC_MEAN,
  sum = POOL_STATISTIC_SUM,
  min = POOL_STATISTIC_MIN,
  max = POOL_STATISTIC_MAX,
  root_mean_square = POOL_STATISTIC_ROOT_MEAN_SQUARE,
  count = POOL_STATISTIC_COUNT,
  variance = POOL_STATISTIC_VARIANCE,
  deviation = POOL_STATISTIC_DEVIATION,
  mode = POOL_STATISTIC_MODE,
  median = POOL_STATISTIC_MEDIAN,
};
enum class Placement : uint32_t {
  blocks = POOL_PLACEMENT_BLOCKS,
  whole_blocks = POOL_PLACEMENT_WHOLE_BLOCKS,
  centred = POOL_PLACEMENT_CENTRED,
  trailing = POOL_PLACEMENT_TRAILING,
};
enum class Border : uint32_t {
  absent = POOL_BORDER_ABSENT,
  reflect = POOL_BORDER_REFLECT,
  mirror = POOL_BORDER_MIRROR,
  nearest = POOL_BORDER_NEAREST,
  wrap = POOL_BORDER_WRAP,
  constant = POOL_BORDER_CONSTANT,
};

namespace detail {

// The plain types come before the short floats and the booleans that they can also hold.
template <class T>
DataType data_type_of() {
  using enum DataType;
  static_assert(std::is_arithmetic_v<T>, "name the DataType of such elements");
  for (const DataType type : {f32, f64, s8, s16, s32, s64, u8, u16, u32, u64}) {
    if (holds<T>(type)) return type;
  }
  return boolean;
}

}  // namespace detail

// A view of elements, which it does not own. They are const in one that is read.
template <class T>
class Array {
 public:
  // Dense and row-major.
  Array(std::span<T> elements, const std::vector<int64_t>& shape,
        DataType type = detail::data_type_of<std::remove_const_t<T>>())
      : Array(type, elements.data(), shape) {
    double count = 1;
    for (const int64_t size : shape) count *= static_cast<double>(size);
    detail::require(count == static_cast<double>(elements.size()), "an array",
                    "has another number of elements than its shape");
  }

  // With strides in elements, of any sign, which nothing can check.
  Array(T* first, const std::vector<int64_t>& shape, const std::vector<int64_t>& strides,
        DataType type = detail::data_type_of<std::remove_const_t<T>>())
      : Array(type, first, shape) {
    detail::require(strides.size() == shape.size(), "an array", "needs one stride for each axis");
    array_.flags = POOL_ARRAY_STRIDED;
    std::ranges::transform(strides, array_.byte_strides,
                           [](int64_t stride) { return static_cast<int64_t>(stride * sizeof(T)); });
  }

  const pool_array_t* get() const noexcept { return &array_; }

 private:
  Array(DataType type, T* first, const std::vector<int64_t>& shape) {
    detail::require(shape.size() <= std::size(array_.shape), "an array", "has more than 32 axes");
    detail::require(
        !std::is_same_v<const T, const std::byte> && detail::holds<std::remove_const_t<T>>(type),
        "an array", "has the wrong element type");
    array_.struct_size = sizeof array_;
    array_.data_type = static_cast<uint32_t>(type);
    array_.rank = static_cast<uint32_t>(shape.size());
    array_.data = const_cast<std::remove_const_t<T>*>(first);
    std::ranges::copy(shape, array_.shape);
  }

  pool_array_t array_ = {};
};

struct Windows {
  std::vector<int64_t> size = {};  // one for each axis
  Statistic statistic = Statistic::mean;
  Placement placement = Placement::blocks;
  Border border = Border::absent;
  double border_value = 0;
  int64_t ddof = 0;
  int64_t min_count = 1;
  bool skips_nan = false;
  int32_t thread_count = 0;

  std::vector<int64_t> result_shape(const std::vector<int64_t>& shape) const {
    pool_array_t input = {}, output = {};
    input.struct_size = output.struct_size = sizeof input;
    input.data_type = POOL_U8, input.rank = static_cast<uint32_t>(shape.size());
    const pool_windows_t windows = to_c(input.rank);
    std::ranges::copy(shape, input.shape);
    detail::check(pool_infer_array(&windows, &input, &output));
    return {output.shape, output.shape + output.rank};
  }

  pool_windows_t to_c(uint32_t rank) const {
    pool_windows_t windows = {};
    detail::require(size.size() == rank && rank <= std::size(windows.size), "size",
                    "needs one entry for each axis, of at most 32");
    windows.struct_size = sizeof windows;
    windows.statistic = static_cast<uint32_t>(statistic);
    windows.placement = static_cast<uint32_t>(placement);
    windows.border = static_cast<uint32_t>(border);
    std::ranges::copy(size, windows.size);
    windows.border_value = border_value;
    windows.ddof = ddof;
    windows.min_count = min_count;
    windows.skips_nan = skips_nan ? 1 : 0;
    windows.thread_count = thread_count;
    return windows;
  }
};

template <class Input, class Output>
struct Absence {
  std::optional<Input> nodata = {};
  std::optional<Output> fill = {};
  std::optional<Array<const bool>> where = {};
  std::optional<Array<const bool>> mask = {};
  std::optional<Array<bool>> output_mask = {};
};

template <class Input, class Output>
void reduce(const Windows& windows, const Array<Input>& input, const Array<Output>& output,
            const Absence<std::remove_const_t<Input>, std::type_identity_t<Output>>& absence = {}) {
  static_assert(!std::is_const_v<Output>, "the output is written");
  pool_windows_t described = windows.to_c(input.get()->rank);
  if (absence.nodata) described.nodata = &*absence.nodata;
  if (absence.fill) described.fill = &*absence.fill;
  const auto array_in = [](const auto& flags) { return flags ? flags->get() : nullptr; };
  const pool_masks_t masks = {sizeof masks, array_in(absence.where), array_in(absence.mask),
                              array_in(absence.output_mask)};
  detail::check(pool_reduce_array(&described, input.get(), output.get(), &masks));
}

}  // namespace libpool
