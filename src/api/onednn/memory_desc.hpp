// oneDNN's memory descriptor, and its translation to and from a layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "api/onednn/constants.hpp"
#include "api/onednn/generation.hpp"
#include "common/layout.hpp"

namespace pool::onednn {

// Byte for byte the public struct of 1.0 and 2.x, and what our 3.x handles point to. Callers may
// have edited it, so its fields can hold anything until validate() has passed.
struct MemoryDesc {
  int rank = 0;
  Dims sizes{};
  int type = data_type::undef;
  Dims padded_sizes{};
  Dims padded_offsets{};
  int64_t offset = 0;
  int format = format_kind::undef;
  Dims strides{};
  int block_count = 0;
  Dims block_sizes{};
  Dims block_axes{};
  uint64_t extra_flags = 0;
  std::array<char, 72> extra{};  // callers keep their own data here
};
static_assert(sizeof(MemoryDesc) == 696);

// Stands for a tensor that a primitive does not have.
inline constexpr MemoryDesc no_tensor;

// Refuses a descriptor whose fields contradict each other or overflow.
void validate(const Generation& generation, const MemoryDesc& desc, const char* name);

// Rank 0 gives no_tensor.
MemoryDesc describe_by_tag(const Generation& generation, int rank, const int64_t* sizes, int type,
                           int tag);
// `spelling` is a tag's name, such as aBcd8b.
MemoryDesc describe_by_spelling(const Generation& generation, int rank, const int64_t* sizes,
                                int type, std::string_view spelling);
// Null `strides` means row-major.
MemoryDesc describe_by_strides(const Generation& generation, int rank, const int64_t* sizes,
                               int type, const int64_t* strides);
MemoryDesc describe_host_scalar(const Generation& generation, int type);
MemoryDesc describe(const Layout& layout, int type);

// Safe on any descriptor.
bool equal(const Generation& generation, const MemoryDesc& first, const MemoryDesc& second);
// 0 for a type that the generation does not have.
int bits_of(const Generation& generation, int type);

// The rest expect a valid descriptor.

bool has_runtime_sizes(const MemoryDesc& desc);
// Lets the ordinary checks serve a tensor that is not yet fully known.
MemoryDesc with_runtime_sizes_as_0(MemoryDesc desc);
// Whether `given` has the type and rank of `open`, and each size that `open` does not leave open.
bool fills_in(const MemoryDesc& given, const MemoryDesc& open);
// One that is not blocked has no strides.
Layout to_layout(const MemoryDesc& desc);
// Refuses, as unsupported, types and formats that we cannot compute with.
DataType computable_type(const MemoryDesc& desc, const char* name);
// What the generation's memory_desc_get_size answers. It leaves out the offset.
size_t reported_bytes(const Generation& generation, const MemoryDesc& desc);
// From the start of the buffer to the end of the last element.
size_t reached_bytes(const Generation& generation, const MemoryDesc& desc);

}  // namespace pool::onednn
