// Reading and writing the structs of the native API, whose size is that of the caller's release.
#pragma once

#include <algorithm>
#include <cstring>

#include "common/data_type.hpp"
#include "common/error.hpp"
#include "pool/arrays.h"

namespace pool::native {

// Far above any release's struct; it keeps an uninitialised size from being followed.
inline constexpr uint32_t max_struct_size = 4096;

// The sizes in their first releases, which are the smallest that a caller can have.
constexpr uint32_t first_size(const pool_desc_t* /*kind*/) { return 208; }
constexpr uint32_t first_size(const pool_tensor_t* /*kind*/) { return 304; }
constexpr uint32_t first_size(const pool_execution_t* /*kind*/) { return 56; }
constexpr uint32_t first_size(const pool_array_t* /*kind*/) { return 536; }
constexpr uint32_t first_size(const pool_windows_t* /*kind*/) { return 336; }
constexpr uint32_t first_size(const pool_masks_t* /*kind*/) { return 32; }

// The caller's struct may be shorter than ours, so it is only ever touched as bytes.
template <class Struct>
size_t checked_size(const Struct* given, const char* name) {
  POOL_REQUIRE(given != nullptr, "%s is null", name);
  uint32_t size = 0;
  std::memcpy(&size, given, sizeof size);
  POOL_REQUIRE(size >= first_size(given) && size <= max_struct_size,
               "%s has a struct_size of %u: set it to the size of the struct, %zu", name, size,
               sizeof(Struct));
  return size;
}

// Fields that the caller's release lacks are zero.
template <class Struct>
Struct read_struct(const Struct* given, const char* name) {
  const size_t size = checked_size(given, name);
  const size_t known = std::min(size, sizeof(Struct));
  const auto* bytes = reinterpret_cast<const char*>(given);
  POOL_SUPPORT(std::all_of(bytes + known, bytes + size, [](char byte) { return byte == 0; }),
               "%s sets a field that this release of libpool does not know", name);
  Struct result{};
  std::memcpy(&result, given, known);
  return result;
}

// Keeps the caller's size, and clears the fields that this release lacks.
template <class Struct>
void write_struct(Struct value, Struct* result, const char* name) {
  const size_t size = checked_size(result, name);
  value.struct_size = static_cast<uint32_t>(size);
  std::memset(result, 0, size);
  std::memcpy(result, &value, std::min(size, sizeof value));
}

// From POOL_F32 on.
inline constexpr std::array data_types = [] {
  using enum DataType;
  return std::array{f32, f64, f16, bf16, s32, s16,     s8,     u8,
                    u8,  u16, u32, s64,  u64, f8_e5m2, f8_e4m3};
}();

inline DataType data_type_of(uint32_t code, const char* name) {
  POOL_REQUIRE(code >= POOL_F32 && code <= POOL_F8_E4M3, "%s has an unknown data_type, %u", name,
               code);
  return data_types[code - POOL_F32];
}

}  // namespace pool::native
