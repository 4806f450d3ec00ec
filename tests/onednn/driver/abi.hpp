// The numbers and structs of the oneDNN ABIs, written apart from the library's headers so that a
// mistake in those cannot hide itself.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pool::test::onednn {

using Dims = std::array<int64_t, 12>;
using Sizes = std::vector<int64_t>;

enum Status : int { success, out_of_memory, invalid, unimplemented, no_more_implementations };
enum Type : int { no_type, f16, bf16, f32, s32, s8, u8, f64, f8_e5m2 = 9, f8_e4m3, s4 };
enum Format : int { no_format, any_format, blocked };
enum Pass : int { training = 64, inference = 96, backward = 160 };
enum Algorithm : int { max = 0x1ff, mean_with_padding = 0x2ff, mean_without_padding = 0x3ff };

namespace argument {
inline constexpr int source = 1, operand = 2, condition = 3, destination = 17, workspace = 64,
                     scratchpad = 80, diff_source = 129, diff_destination = 145;
}

namespace query {
inline constexpr int engine = 1, kind = 2, inputs = 3, outputs = 4, memory_consumption = 6,
                     implementation = 8, pass = 11, strides = 14, dilations = 15,
                     padding_before = 16, padding_after = 17, algorithm = 20, kernel = 31,
                     operation = 65, source = 129, diff_source = 130, destination = 133,
                     diff_destination = 134, workspace = 135, scratchpad = 136, argument = 255;
}

// The memory descriptor of 1.0 and 2.x. The driver reads those of 3.x into it too.
struct Fields {
  int rank;
  Dims sizes;
  Type type;
  Dims padded_sizes;
  Dims padded_offsets;
  int64_t offset;
  Format format;
  Dims strides;
  int block_count;
  Dims block_sizes;
  Dims block_axes;
  std::array<uint64_t, 10> extra;
};
static_assert(sizeof(Fields) == 696);

// The pooling descriptor of 1.0 and 2.x; only pooling_v2 has the last member.
struct OperationFields {
  int kind;
  int pass;
  int algorithm;
  std::array<Fields, 4> tensors;
  Dims strides;
  Dims kernel;
  Dims padding_before;
  Dims padding_after;
  int accumulation_type;
  Dims dilation;
};
static_assert(sizeof(OperationFields) == 3288);

struct Argument {
  int role;
  void* memory;
};

constexpr bool is_float(Type type) { return type != s32 && type != s8 && type != u8; }

}  // namespace pool::test::onednn
