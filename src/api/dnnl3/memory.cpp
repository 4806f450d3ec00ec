// 3.x: opaque memory descriptors, memory with numbered buffers, and host scalars.
#include <cstring>

#include "api/dnnl3/blob.hpp"
#include "api/onednn/exports/boundary.hpp"
#include "api/onednn/query.hpp"
#include "api/onednn/views.hpp"

namespace {

void require_first_buffer(int index) {
  POOL_REQUIRE(index == 0, "index is %d, but a dense tensor has only buffer 0", index);
}

// `value` is the caller's side of the copy.
size_t scalar_bytes(const MemoryDesc& desc, const void* value) {
  POOL_REQUIRE(desc.format == format_kind::host_scalar, "the memory is not a host scalar");
  POOL_REQUIRE(value != nullptr, "the value's address is null");
  return reported_bytes(generation, desc);
}

}  // namespace

extern "C" {

c::Status dnnl_memory_desc_create_with_tag(c::MemoryDesc** memory_desc, int ndims,
                                           const dnnl_dims_t dims, c::DataType data_type,
                                           dnnl_format_tag_t tag) {
  return call(
      [&] { create(NEED(memory_desc), describe_by_tag(generation, ndims, dims, data_type, tag)); });
}

c::Status dnnl_memory_desc_create_with_string_tag(c::MemoryDesc** memory_desc, int ndims,
                                                  const dnnl_dims_t dims, c::DataType data_type,
                                                  const char* tag) {
  return call([&] {
    create(NEED(memory_desc), describe_by_spelling(generation, ndims, dims, data_type, &NEED(tag)));
  });
}

c::Status dnnl_memory_desc_create_with_strides(c::MemoryDesc** memory_desc, int ndims,
                                               const dnnl_dims_t dims, c::DataType data_type,
                                               const dnnl_dims_t strides) {
  return call([&] {
    create(NEED(memory_desc), describe_by_strides(generation, ndims, dims, data_type, strides));
  });
}

c::Status dnnl_memory_desc_create_host_scalar(c::MemoryDesc** memory_desc, c::DataType data_type) {
  return call([&] { create(NEED(memory_desc), describe_host_scalar(generation, data_type)); });
}

c::Status dnnl_memory_desc_create_submemory(c::MemoryDesc** memory_desc,
                                            const c::MemoryDesc* parent, const dnnl_dims_t dims,
                                            const dnnl_dims_t offsets) {
  return call(
      [&] { create(NEED(memory_desc), submemory(generation, NEED(parent), dims, offsets)); });
}

c::Status dnnl_memory_desc_reshape(c::MemoryDesc** memory_desc, const c::MemoryDesc* original,
                                   int ndims, const dnnl_dims_t dims) {
  return call(
      [&] { create(NEED(memory_desc), reshaped(generation, NEED(original), ndims, dims)); });
}

c::Status dnnl_memory_desc_permute_axes(c::MemoryDesc** memory_desc, const c::MemoryDesc* original,
                                        const int* permutation) {
  return call(
      [&] { create(NEED(memory_desc), permuted(generation, NEED(original), permutation)); });
}

c::Status dnnl_memory_desc_clone(c::MemoryDesc** memory_desc, const c::MemoryDesc* original) {
  return call([&] { create(NEED(memory_desc), NEED(original)); });
}

c::Status dnnl_memory_desc_set_data_type(c::MemoryDesc* memory_desc, c::DataType data_type) {
  return call([&] {
    MemoryDesc changed = NEED(memory_desc);
    changed.type = data_type;
    validate(generation, changed, "the tensor");
    NEED(memory_desc) = changed;
  });
}

c::Status dnnl_memory_desc_get_blob(uint8_t* blob, size_t* size, const c::MemoryDesc* memory_desc) {
  return call([&] {
    const Blob stored = to_blob(NEED(memory_desc));
    if (blob == nullptr) {
      NEED(size) = sizeof(Blob);
      return;
    }
    POOL_REQUIRE(NEED(size) >= sizeof(Blob), "size is %zu, but the blob needs %zu bytes", *size,
                 sizeof(Blob));
    std::memcpy(blob, &stored, sizeof(Blob));
  });
}

c::Status dnnl_memory_desc_create_with_blob(c::MemoryDesc** memory_desc, const uint8_t* blob) {
  return call([&] { create(NEED(memory_desc), from_blob(&NEED(blob))); });
}

c::Status dnnl_memory_desc_query(const c::MemoryDesc* memory_desc, dnnl_query_t what,
                                 void* result) {
  // The queries about sparse tensors came with the newer call.
  if (what > dnnl_query_inner_idxs && memory_desc != nullptr && result != nullptr)
    return dnnl_unimplemented;
  return dnnl_memory_desc_query_v2(memory_desc, what, 0, result);
}

c::Status dnnl_memory_desc_query_v2(const c::MemoryDesc* memory_desc, dnnl_query_t what, int index,
                                    void* result) {
  return call([&] {
    POOL_REQUIRE(result != nullptr, "result is null");
    require_first_buffer(index);
    return to_public(query(NEED(memory_desc), what, result));
  });
}

size_t dnnl_memory_desc_get_size_v2(const c::MemoryDesc* memory_desc, int index) {
  return index == 0 ? dnnl_memory_desc_get_size(memory_desc) : 0;
}

c::Status dnnl_memory_desc_destroy(c::MemoryDesc* memory_desc) { return destroy(memory_desc); }

c::Status dnnl_memory_create_v2(c::Memory** memory, const c::MemoryDesc* memory_desc,
                                c::Engine* engine, int nhandles, void** handles) {
  return call([&] {
    POOL_REQUIRE(nhandles == 1, "nhandles is %d, but a dense tensor has one buffer", nhandles);
    return dnnl_memory_create(memory, memory_desc, engine, NEED(handles));
  });
}

c::Status dnnl_memory_get_data_handle_v2(const c::Memory* memory, void** handle, int index) {
  return call([&] {
    require_first_buffer(index);
    return dnnl_memory_get_data_handle(memory, handle);
  });
}

c::Status dnnl_memory_set_data_handle_v2(c::Memory* memory, void* handle, int index) {
  return call([&] {
    require_first_buffer(index);
    return dnnl_memory_set_data_handle(memory, handle);
  });
}

c::Status dnnl_memory_map_data_v2(const c::Memory* memory, void** mapped_ptr, int index) {
  return call([&] {
    require_first_buffer(index);
    return dnnl_memory_map_data(memory, mapped_ptr);
  });
}

c::Status dnnl_memory_unmap_data_v2(const c::Memory* memory, void* mapped_ptr, int index) {
  return call([&] {
    require_first_buffer(index);
    return dnnl_memory_unmap_data(memory, mapped_ptr);
  });
}

c::Status dnnl_memory_create_host_scalar(c::Memory** memory, const c::MemoryDesc* memory_desc,
                                         void* scalar_ptr) {
  return call([&] {
    const size_t bytes = scalar_bytes(NEED(memory_desc), scalar_ptr);
    create(NEED(memory), generation, NEED(memory_desc), allocate_handle);
    std::memcpy(unwrap(*memory)->data(), scalar_ptr, bytes);
  });
}

c::Status dnnl_memory_get_host_scalar_value(const c::Memory* memory, void* value) {
  return call(
      [&] { std::memcpy(value, NEED(memory).data(), scalar_bytes(NEED(memory).desc(), value)); });
}

c::Status dnnl_memory_set_host_scalar_value(c::Memory* memory, const void* value) {
  return call(
      [&] { std::memcpy(NEED(memory).data(), value, scalar_bytes(NEED(memory).desc(), value)); });
}

}  // extern "C"
