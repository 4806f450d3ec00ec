// The vector code that follows the kernels, or prepares their input. Functions with a count work on
// contiguous elements, and touch nothing past them.
#pragma once

#include "common/element.hpp"
#include "common/post_ops.hpp"
#include "cpu/kernels/interface/kernel.hpp"
#include "cpu/kernels/interface/index_decoding.hpp"
#include "cpu/lower/numerics.hpp"

namespace pool {

// Value i meets data[i % period]. If that wraps around, `period` is at least a vector, and `data`
// goes on repeating for one vector past it.
struct RepeatingOperand {
  const float* data;
  int64_t period = INT64_MAX;
};

struct EpilogueKernels {
  // See argmaxes.hpp.
  void (*decode_taps)(const TapDecoder&, const IndexRuns&);
  void (*decode_indices)(const IndexDecoder&, const IndexRuns&);

  // From f32, s32 or a wide integer.
  void (*to_doubles)(DataType type, const void* from, double* to, int64_t count);
  // To s32 or a wide integer, in place if need be. For another type, to an f32 that rounds to it
  // as the double would.
  void (*from_doubles)(DataType type, const double* from, void* to, int64_t count);

  // These work in place; those with a type, on f32 or f64.
  // The first also tells whether a root lies between 0 and `least`.
  bool (*take_root)(DataType type, double degree, double least, void* values, int64_t count);
  void (*rescale)(const Rescale& rescale, double* values, int64_t count);
  void (*quantize)(double factor, Ties ties, double zero_point, double* values, int64_t count);
  void (*add)(DataType type, const void* terms, void* sums, int64_t count);
  void (*apply_unary)(const PostOp& post_op, float* values, int64_t count);
  void (*apply_binary)(Operation operation, float* values, const RepeatingOperand& operand,
                       int64_t count);
  void (*apply_select)(float* values, const float* operand, const float* condition, int64_t count);

  // Between s32 indices and s64 indices, both as values. An area's indices are the indices of its
  // windows' tap 0, and Line::step has their step along the length. An index below Line::start is
  // raised to it, and an index that no index can name gives -1.
  AreaFunction to_flat_indices;
  AreaFunction to_window_indices;
  // On bytes, in place: of each Line::stride, which divides 128, all but the first Line::inputs
  // become zero. The length is at least a vector.
  AreaFunction clear_channels;
};

}  // namespace pool
