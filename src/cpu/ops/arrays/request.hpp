// A whole job on an array of any rank: blocks, a filter or rolling windows. include/pool/arrays.h
// says what each part means.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/data_type.hpp"

namespace pool::arrays {

inline constexpr int most_axes = 32;
using AxisNumbers = std::array<int64_t, most_axes>;

struct Array {
  std::byte* data = nullptr;
  DataType type = DataType::u8;
  bool is_given = false;
  bool is_boolean = false;
  bool is_swapped = false;
  int rank = 0;
  AxisNumbers shape;
  AxisNumbers strides;  // in bytes

  bool is_empty() const;
};

enum Operand { input, where, mask, output, output_mask, operand_count };
inline constexpr const char* operand_names[] = {"input", "where", "mask", "output", "output_mask"};

enum class Statistic : uint8_t {
  mean,
  sum,
  min,
  max,
  rms,
  count,
  variance,
  deviation,
  mode,
  median
};
enum class Placement : uint8_t { blocks, whole_blocks, centred, trailing };
enum class Border : uint8_t { absent, reflect, mirror, nearest, wrap, constant };

struct Request {
  Statistic statistic;
  Placement placement;
  Border border;
  AxisNumbers size;
  double border_value;
  bool skips_nan;
  int64_t min_count;  // 0 allows an empty sum
  int64_t ddof;
  const void* nodata;
  const void* fill;
  std::array<Array, operand_count> arrays;

  bool has_blocks() const { return placement <= Placement::whole_blocks; }
  bool selects() const { return statistic >= Statistic::mode; }
  bool takes_moments() const {
    return statistic == Statistic::variance || statistic == Statistic::deviation;
  }
  int64_t outputs_along(int axis) const;
};

// All but the arrays other than the input, and the input's data.
void validate_windows(const Request& request);
// All. It gives the masks that are read the input's rank, and strides of 0 where they repeat.
void validate(Request& request);

// NumPy's for that statistic.
DataType usual_result_type(Statistic statistic, DataType input, bool is_boolean);

}  // namespace pool::arrays
