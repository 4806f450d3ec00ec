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

inline constexpr int reorder_kind = 1;

// These stand for values that are given only at execution.
inline constexpr int64_t runtime_size = INT64_MIN;
inline constexpr int32_t runtime_zero_point = INT32_MIN;
inline constexpr uint32_t runtime_scale_bits = 0x7fc000d0;

}  // namespace pool::onednn
