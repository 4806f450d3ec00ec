// The values that every oneDNN generation which has them agrees on. The rest are in Generation.
#pragma once

#include <cstdint>

namespace pool::onednn {

namespace data_type {
enum : int {
  undef,
  f16,
  bf16,
  f32,
  s32,
  s8,
  u8,
  f64,
  boolean,
  f8_e5m2,
  f8_e4m3,
  s4,
  u4,
  e8m0,
  f4_e2m1,
  f4_e3m0,
  s64
};
}

namespace format_kind {
enum : int { undef, any, blocked, host_scalar = 5 };
}

namespace format_tag {
enum : int { undef, any, first_layout };
}

namespace prop_kind {
enum : int { undef, forward_training = 64, forward_inference = 96, backward_data = 160 };
}

namespace algorithm {
enum : int { max = 0x1ff, average_with_padding = 0x2ff, average_without_padding = 0x3ff };
}

namespace argument {
enum : int {
  source = 1,
  source_1 = 2,
  source_2 = 3,
  destination = 17,
  weights = 33,
  workspace = 64,
  source_gradient = 129,
  destination_gradient = 145,
  output_scales = 513,
};
}

namespace queries {
enum Query : int {
  engine = 1,
  primitive_kind = 2,
  input_count = 3,
  output_count = 4,
  memory_consumption = 6,
  scratchpad_engine = 7,
  kernel_name = 8,
  reorder_source_engine = 9,
  reorder_destination_engine = 10,
  pass = 11,
  cache_blob_id_size = 12,
  cache_blob_id = 13,
  strides = 14,
  dilations = 15,
  pad_before = 16,
  pad_after = 17,
  pooling_algorithm = 20,
  kernel = 31,
  operation_desc = 65,
  pooling_desc = 71,
  pooling_v2_desc = 82,
  source = 129,
  source_gradient = 130,
  weights = 131,
  weights_gradient = 132,
  destination = 133,
  destination_gradient = 134,
  workspace = 135,
  scratchpad = 136,
  tensor_of_argument = 255,
  rank = 256,
  sizes = 257,
  type = 258,
  offset = 259,
  padded_sizes = 260,
  padded_offsets = 261,
  format = 262,
  block_count = 263,
  block_sizes = 264,
  block_axes = 265,
  sparse_encoding = 266,
  nonzero_count = 267,
  handle_count = 268,
};
}

inline constexpr int reorder_kind = 1;

// These stand for values that are given only at execution.
inline constexpr int64_t runtime_size = INT64_MIN;
inline constexpr int32_t runtime_zero_point = INT32_MIN;
inline constexpr uint32_t runtime_scale_bits = 0x7fc000d0;

}  // namespace pool::onednn
