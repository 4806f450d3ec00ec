// The vector functions that reorders are made of. Each moves one small matrix.
#pragma once

#include <cstdint>

#include "common/data_type.hpp"
#include "cpu/base/isa.hpp"

namespace pool {

// The source has `rows` rows of `columns` contiguous elements. The destination gets that matrix, or
// its transpose, with each row filled up with zeros to `width` elements. The two do not overlap.
struct Transfer {
  const void* source;
  const void* source_end;  // all memory from `source` to here may be read
  int64_t source_stride;   // between rows, in elements
  void* destination;
  int64_t destination_stride;
  int64_t rows;
  int64_t columns;
  int64_t width;
};

using TransferFunction = void (*)(const Transfer&);

// Repeats a transfer at steps of these many elements.
struct Layers {
  int64_t count = 1;
  int64_t source_stride = 0;
  int64_t destination_stride = 0;
};

// Does not transpose. `columns` and `width` are both 8 or both 16.
using LayeredFunction = void (*)(const Transfer&, const Layers&);

// x becomes (x - source_zero_point) * source_scale / destination_scale + destination_zero_point.
struct Rescaling {
  float source_zero_point;
  float source_scale;
  float destination_scale;
  float destination_zero_point;
};

struct TransferKernels {
  const char* name;
  // Within any one type, which keeps the bits, or between f32 and a type that is not `is_wide`.
  // Null for other pairs.
  TransferFunction (*find)(DataType from, DataType to, bool transposes);
  LayeredFunction (*find_layered)(DataType from, DataType to);
  void (*rescale)(const Rescaling& rescaling, float* values, int64_t count);
};

// Null for scalar and for an instruction set that is not available.
const TransferKernels* transfer_kernels(Isa isa);

}  // namespace pool
