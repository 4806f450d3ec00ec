#include "api/onednn/memory.hpp"

#include <algorithm>
#include <new>

#include "common/error.hpp"

namespace pool::onednn {

constexpr std::align_val_t alignment{64};

void Memory::Free::operator()(void* block) const { ::operator delete(block, alignment); }

Memory::Memory(const Generation& generation, const MemoryDesc& desc, void* handle)
    : desc_(desc), data_(handle) {
  validate(generation, desc, "memory_desc");
  POOL_REQUIRE(desc.format != format_kind::any, "memory cannot have format `any`");
  POOL_REQUIRE(!has_runtime_sizes(desc), "memory cannot have run-time sizes or strides");
  POOL_SUPPORT(desc.rank == 0 || ((desc.format == format_kind::blocked ||
                                   desc.format == format_kind::host_scalar) &&
                                  desc.extra_flags == 0),
               "memory_desc is not a plain or blocked tensor");
  if (handle != allocate_handle) return;
  allocated_bytes_ = std::max(reported_bytes(generation, desc), reached_bytes(generation, desc));
  if (allocated_bytes_ != 0) {
    void* const block = ::operator new(allocated_bytes_, alignment, std::nothrow);
    if (block == nullptr)
      fail(Status::out_of_memory, "cannot allocate %zu bytes", allocated_bytes_);
    allocation_.reset(block);
  }
  data_ = allocation_.get();
}

// As in oneDNN, an allocation lasts as long as the object, so callers may point back at it.
void Memory::set_data(void* data) {
  POOL_REQUIRE(data != allocate_handle, "only a new memory object can allocate its buffer");
  POOL_REQUIRE(!is_host_scalar(), "a host scalar has no buffer to replace");
  data_ = data;
}

}  // namespace pool::onednn
