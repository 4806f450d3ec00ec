// The vector code that follows the reducing kernels, or prepares their input. Functions with a
// count work on contiguous elements, and touch nothing past them.
#pragma once

#include <limits>

#include "common/element.hpp"
#include "common/post_ops.hpp"
#include "cpu/kernels/interface/index_decoding.hpp"
#include "cpu/kernels/interface/kernel.hpp"

namespace pool {

// A result x becomes (x - offset) * factor, in f64.
struct Rescale {
  double offset = 0;
  double factor = 1;
  // What an extremum gives where no element beat the start, and what that becomes instead.
  double unbeaten = std::numeric_limits<double>::quiet_NaN();
  double replacement = 0;
};

// Between window indices in s32 and flat ones in s64, both as values:
// flat[i] = index + i * index_step + window[i], where `index` is the flat index of tap 0.
struct IndexConversionArguments : VectorSweep {
  int64_t index_step = 0;
  int64_t lowest = 0;  // a lower window index, which names padding, is raised to this
};

// On bytes, in place: in each block, all but the first `kept_bytes` become zero. The size of a
// block divides 128, and the length is at least a vector.
struct ClearChannelsArguments : VectorSweep {
  int64_t block_bytes = 1;
  int64_t kept_bytes = 0;
};

// Value i meets data[i % period]. If that wraps around, `period` is at least a vector, and `data`
// goes on repeating for one vector past it.
struct RepeatingOperand {
  const float* data;
  int64_t period = INT64_MAX;
};

// The numbers from `least` to `most`.
struct Interval {
  double least, most;
};

struct EpilogueKernels {
  // See index_decoding.hpp.
  void (*decode_taps)(const TapDecoder&, const IndexRuns&);
  void (*decode_indices)(const IndexDecoder&, const IndexRuns&);

  // From f32, s32 or a wide integer.
  void (*to_doubles)(DataType type, const void* from, double* to, int64_t count);
  // To s32 or a wide integer, in place if need be. For another type, to an f32 that rounds to it
  // as the double would.
  void (*from_doubles)(DataType type, const double* from, void* to, int64_t count);

  // From s32 to s64.
  void (*widen_words)(const void* from, void* to, int64_t count);

  // These work in place; those with a type, on f32 or f64.
  // The first also tells whether a root lies between 0 and `least`.
  bool (*take_root)(DataType type, double degree, double least, void* values, int64_t count);
  bool (*holds_any)(DataType type, Interval interval, const void* values, int64_t count);
  // Each value in the interval becomes the other times the factor.
  void (*replace)(DataType type, Interval interval, const void* others, double factor, void* values,
                  int64_t count);
  // Each sum is divided by `taps` less its count.
  void (*divide_by_rest)(DataType type, double taps, const void* counts, void* sums, int64_t count);
  void (*rescale)(const Rescale& rescale, double* values, int64_t count);
  void (*quantize)(double factor, Ties ties, double zero_point, double* values, int64_t count);
  void (*add)(DataType type, const void* terms, void* sums, int64_t count);
  void (*apply_unary)(const PostOp& post_op, float* values, int64_t count);
  void (*apply_binary)(Operation operation, float* values, const RepeatingOperand& operand,
                       int64_t count);
  void (*apply_select)(float* values, const float* operand, const float* condition, int64_t count);

  KernelFunction<IndexConversionArguments> to_flat_indices;
  // A flat index that no window index can name gives -1.
  KernelFunction<IndexConversionArguments> to_window_indices;
  KernelFunction<ClearChannelsArguments> clear_channels;
};

POOL_DECLARE_IN_EACH_ISA(EpilogueKernels, epilogue_table)

// Null for an instruction set that is not compiled.
const EpilogueKernels* epilogue_kernels_of(Isa isa);

}  // namespace pool
