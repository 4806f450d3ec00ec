#include "api/dnnl3/blob.hpp"

#include <bit>
#include <cstddef>
#include <cstring>

#include "common/error.hpp"

namespace pool::onednn::dnnl3 {
namespace {

static_assert(std::endian::native == std::endian::little);

uint64_t checksum_of(const Blob& blob) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const std::byte byte : std::as_bytes(std::span(&blob, 1)).first(offsetof(Blob, checksum))) {
    hash = (hash ^ std::to_integer<uint64_t>(byte)) * 0x100000001b3;
  }
  return hash;
}

}  // namespace

Blob to_blob(const MemoryDesc& desc) {
  Blob blob = {.rank = desc.rank,
               .type = desc.type,
               .format = desc.format,
               .block_count = desc.block_count,
               .offset = desc.offset,
               .sizes = desc.sizes,
               .padded_sizes = desc.padded_sizes,
               .padded_offsets = desc.padded_offsets,
               .strides = desc.strides,
               .block_sizes = desc.block_sizes,
               .block_axes = desc.block_axes};
  blob.checksum = checksum_of(blob);
  return blob;
}

MemoryDesc from_blob(const uint8_t* bytes) {
  Blob blob;
  for (size_t index = 0; index < blob.signature.size(); ++index) {
    POOL_REQUIRE(bytes[index] == blob.signature[index], "the blob was not written by libpool");
  }
  const uint8_t version = bytes[offsetof(Blob, version)];
  POOL_REQUIRE(version == blob.version, "the blob has version %d, which this release cannot read",
               version);
  std::memcpy(&blob, bytes, sizeof(Blob));
  POOL_REQUIRE(blob.checksum == checksum_of(blob), "the blob is damaged or truncated");
  if (blob.rank == 0) return no_tensor;
  const MemoryDesc desc = {.rank = blob.rank,
                           .sizes = blob.sizes,
                           .type = blob.type,
                           .padded_sizes = blob.padded_sizes,
                           .padded_offsets = blob.padded_offsets,
                           .offset = blob.offset,
                           .format = blob.format,
                           .strides = blob.strides,
                           .block_count = blob.block_count,
                           .block_sizes = blob.block_sizes,
                           .block_axes = blob.block_axes};
  validate(generation, desc, "the blob's tensor");
  return desc;
}

}  // namespace pool::onednn::dnnl3
