// Every generation: memory objects.
#include "api/onednn/exports/boundary.hpp"

extern "C" {

int API(memory_desc_equal)(const c::MemoryDesc* lhs, const c::MemoryDesc* rhs) {
  if (lhs == nullptr || rhs == nullptr) return lhs == rhs ? 1 : 0;
  return equal(generation, *unwrap(lhs), *unwrap(rhs)) ? 1 : 0;
}

size_t API(memory_desc_get_size)(const c::MemoryDesc* memory_desc) {
  size_t bytes = 0;
  call([&] {
    validate(generation, NEED(memory_desc), "memory_desc");
    bytes = reported_bytes(generation, NEED(memory_desc));
  });
  return bytes;
}

c::Status API(memory_create)(c::Memory** memory, const c::MemoryDesc* memory_desc,
                             c::Engine* engine, void* handle) {
  return call([&] {
    NEED(engine);
    const MemoryDesc& desc = memory_desc != nullptr ? *unwrap(memory_desc) : no_tensor;
    POOL_REQUIRE(desc.format != format_kind::host_scalar, "a host scalar has a call of its own");
    create(NEED(memory), generation, desc, handle);
  });
}

c::Status API(memory_get_memory_desc)(const c::Memory* memory, const c::MemoryDesc** memory_desc) {
  return call([&] { lend(NEED(memory_desc), NEED(memory).desc()); });
}

c::Status API(memory_get_engine)(const c::Memory* memory, c::Engine** engine) {
  return call([&] {
    NEED(engine) = wrap<c::Engine>(NEED(memory).is_host_scalar() ? nullptr : &cpu_engine);
  });
}

c::Status API(memory_get_data_handle)(const c::Memory* memory, void** handle) {
  return call([&] {
    POOL_REQUIRE(memory == nullptr || !unwrap(memory)->is_host_scalar(),
                 "a host scalar has no buffer to give");
    NEED(handle) = memory != nullptr ? unwrap(memory)->data() : nullptr;
  });
}

c::Status API(memory_set_data_handle)(c::Memory* memory, void* handle) {
  return call([&] { NEED(memory).set_data(handle); });
}

c::Status API(memory_map_data)(const c::Memory* memory, void** mapped_ptr) {
  return call([&] { NEED(mapped_ptr) = NEED(memory).data(); });
}

c::Status API(memory_unmap_data)(const c::Memory* memory, void* /*mapped_ptr*/) {
  return call([&] { NEED(memory); });
}

c::Status API(memory_destroy)(c::Memory* memory) { return destroy(memory); }

}  // extern "C"
