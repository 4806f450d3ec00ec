// 2.x and 3.x: the calls that 1.0 lacks and both spell alike.
#include <atomic>
#include <string_view>

#include "api/onednn/exports/boundary.hpp"
#include "cpu/base/isa.hpp"
#include "cpu/base/threading.hpp"

namespace pool::onednn::POOL_GENERATION {
namespace {

std::atomic<int> cache_capacity = 1024;
std::atomic<dnnl_cpu_isa_hints_t> isa_hints = dnnl_cpu_isa_no_hints;
std::atomic<dnnl_fpmath_mode_t> default_fpmath = dnnl_fpmath_mode_strict;

dnnl_fpmath_mode_t checked(dnnl_fpmath_mode_t mode) {
  POOL_REQUIRE(mode <= dnnl_fpmath_mode_tf32, "%u is not an fpmath mode", mode);
  return mode;
}

// Each instruction set's value has the bits of those that it includes.
Isa cap_of(dnnl_cpu_isa_t isa) {
  POOL_REQUIRE(!std::string_view(dnnl_cpu_isa2str(isa)).starts_with("unknown"),
               "%u is not an instruction set", isa);
  const auto includes = [&](dnnl_cpu_isa_t part) { return (isa & part) == part; };
  if (isa == 0 || includes(dnnl_cpu_isa_avx512_core)) return Isa::avx512;
  return includes(dnnl_cpu_isa_avx2) ? Isa::avx2 : Isa::sse42;
}

}  // namespace

int default_fpmath_mode() { return default_fpmath; }

}  // namespace pool::onednn::POOL_GENERATION

extern "C" {

const dnnl_version_t* dnnl_version() {
  static const dnnl_version_t version = {
      DNNL_VERSION_MAJOR,
      DNNL_VERSION_MINOR,
      DNNL_VERSION_PATCH,
      "libpool",
      pool::linked_open_mp() != nullptr ? DNNL_RUNTIME_OMP : DNNL_RUNTIME_SEQ,
      DNNL_RUNTIME_NONE};
  return &version;
}

size_t dnnl_data_type_size(c::DataType data_type) {
  const int bits = bits_of(generation, data_type);
  return bits != 0 ? (bits + 7) / 8 : SIZE_MAX;
}

c::Status dnnl_stream_get_engine(const c::Stream* stream, c::Engine** engine) {
  return call([&] {
    NEED(stream);
    lend(NEED(engine), cpu_engine);
  });
}

c::Status dnnl_primitive_attr_get_fpmath_mode(const c::Attributes* attr, dnnl_fpmath_mode_t* mode) {
  return call([&] { store_if_asked(&NEED(mode), NEED(attr).modes.fpmath); });
}

c::Status dnnl_primitive_attr_set_fpmath_mode(c::Attributes* attr, dnnl_fpmath_mode_t mode) {
  return call([&] {
    NEED(attr).modes.fpmath = checked(mode);
    NEED(attr).modes.fpmath_applies_to_integers = false;
  });
}

c::Status dnnl_post_ops_clone(c::PostOps** post_ops, const c::PostOps* original) {
  return call([&] { create(NEED(post_ops), NEED(original)); });
}

c::Status dnnl_post_ops_append_binary(c::PostOps* post_ops, c::Algorithm alg_kind,
                                      const c::MemoryDesc* src1_desc) {
  return call([&] {
    NEED(post_ops).append(generation, {.kind = PostOpEntry::Kind::binary,
                                       .algorithm = static_cast<int>(alg_kind),
                                       .operand = NEED(src1_desc)});
  });
}

c::Status dnnl_post_ops_get_params_binary(const c::PostOps* post_ops, int index,
                                          c::Algorithm* alg_kind, const c::MemoryDesc** src1_desc) {
  return call([&] {
    const PostOpEntry& entry = NEED(post_ops).at(index, PostOpEntry::Kind::binary);
    store_if_asked(alg_kind, entry.algorithm);
    store_if_asked(src1_desc, wrap<const c::MemoryDesc>(&entry.operand));
  });
}

c::Status dnnl_post_ops_append_prelu(c::PostOps* post_ops, int mask) {
  return call(
      [&] { NEED(post_ops).append(generation, {.kind = PostOpEntry::Kind::prelu, .mask = mask}); });
}

c::Status dnnl_post_ops_get_params_prelu(const c::PostOps* post_ops, int index, int* mask) {
  return call(
      [&] { store_if_asked(mask, NEED(post_ops).at(index, PostOpEntry::Kind::prelu).mask); });
}

c::Status dnnl_primitive_create_from_cache_blob(c::Primitive** primitive,
                                                const c::PrimitiveDesc* primitive_desc, size_t size,
                                                const uint8_t* cache_blob) {
  return call([&] {
    NEED(primitive);
    NEED(primitive_desc);
    POOL_REQUIRE(size != 0 && cache_blob != nullptr, "cache_blob is empty");
    fail(Status::unsupported, "cache blobs exist only for GPUs");
  });
}

c::Status dnnl_primitive_get_cache_blob(const c::Primitive* primitive, size_t* size,
                                        uint8_t* /*cache_blob*/) {
  return call([&] {
    NEED(primitive);
    NEED(size);
    fail(Status::unsupported, "cache blobs exist only for GPUs");
  });
}

c::Status dnnl_get_primitive_cache_capacity(int* capacity) {
  return call([&] { NEED(capacity) = cache_capacity; });
}

c::Status dnnl_set_primitive_cache_capacity(int capacity) {
  return call([&] {
    POOL_REQUIRE(capacity >= 0, "capacity is negative");
    cache_capacity = capacity;
  });
}

c::Status dnnl_get_default_fpmath_mode(dnnl_fpmath_mode_t* mode) {
  return call([&] { NEED(mode) = default_fpmath; });
}

c::Status dnnl_set_default_fpmath_mode(dnnl_fpmath_mode_t mode) {
  return call([&] { default_fpmath = checked(mode); });
}

c::Status dnnl_set_jit_profiling_flags(unsigned /*flags*/) { return dnnl_success; }

c::Status dnnl_set_jit_profiling_jitdumpdir(const char* /*dir*/) { return dnnl_success; }

c::Status dnnl_set_max_cpu_isa(dnnl_cpu_isa_t isa) {
  return call([&] { set_isa_cap(cap_of(isa)); });
}

dnnl_cpu_isa_t dnnl_get_effective_cpu_isa() {
  switch (effective_isa()) {
    case Isa::avx512: return dnnl_cpu_isa_avx512_core;
    case Isa::avx2: return dnnl_cpu_isa_avx2;
    case Isa::sse42:
    case Isa::scalar: return dnnl_cpu_isa_sse41;  // the lowest that oneDNN can name
    case Isa::neon: break;
  }
  return {};
}

c::Status dnnl_set_cpu_isa_hints(dnnl_cpu_isa_hints_t hints) {
  return call([&] {
    POOL_REQUIRE(hints <= dnnl_cpu_isa_prefer_ymm, "%u is not a hint", hints);
    isa_hints = hints;
  });
}

dnnl_cpu_isa_hints_t dnnl_get_cpu_isa_hints() { return isa_hints; }

}  // extern "C"
