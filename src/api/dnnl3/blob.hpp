// The stored form of a memory descriptor. Every released version must stay readable.
#pragma once

#include <array>
#include <cstdint>

#include "api/onednn/memory_desc.hpp"

namespace pool::onednn::dnnl3 {

// Version 1, little-endian. Entries past the rank or the block count are zero.
struct Blob {
  std::array<char, 7> signature = {'l', 'i', 'b', 'p', 'o', 'o', 'l'};
  uint8_t version = 1;
  int32_t rank = 0;
  int32_t type = 0;
  int32_t format = 0;
  int32_t block_count = 0;
  int64_t offset = 0;
  Dims sizes{};
  Dims padded_sizes{};
  Dims padded_offsets{};
  Dims strides{};
  Dims block_sizes{};
  Dims block_axes{};
  uint64_t checksum = 0;  // 64-bit FNV-1a of all that precedes it
};
static_assert(sizeof(Blob) == 616);

Blob to_blob(const MemoryDesc& desc);

// The ABI passes no length, so this reads no further than the first wrong byte of the signature
// or the version. The checksum then finds damage, and whatever took the place of a lost end.
MemoryDesc from_blob(const uint8_t* bytes);

}  // namespace pool::onednn::dnnl3
