// Memory objects, and the engine that they belong to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "api/onednn/memory_desc.hpp"

namespace pool::onednn {

// There is one, which lives for ever, so nothing can outlive its engine.
struct Engine {};
inline Engine cpu_engine;

class Memory {
 public:
  // `handle` is the caller's buffer, null, or (void*)-1 to allocate one.
  Memory(const Generation& generation, const MemoryDesc& desc, void* handle);

  const MemoryDesc& desc() const { return desc_; }
  void* data() const { return data_; }
  void set_data(void* data);
  bool is_host_scalar() const { return desc_.format == format_kind::host_scalar; }
  // Whether the buffer is our own, so that its size is known.
  bool is_allocated() const { return data_ != nullptr && data_ == allocation_.get(); }
  size_t allocated_bytes() const { return allocated_bytes_; }

 private:
  struct Free {
    void operator()(void* block) const;
  };

  MemoryDesc desc_;
  void* data_;
  std::unique_ptr<void, Free> allocation_;
  size_t allocated_bytes_ = 0;
};

inline void* const allocate_handle = reinterpret_cast<void*>(~uintptr_t{0});

}  // namespace pool::onednn
