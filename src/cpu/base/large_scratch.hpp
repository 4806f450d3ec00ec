// Scratch for the tiles of large windows, which would not fit on a thread's stack. The process has
// a block of `large_scratch_bytes` for each CPU, and the system backs only what has been used.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pool {

// Enough for 201x201 and 31x31x31 windows of a few channels, with halos of less than their tiles.
inline constexpr int64_t large_scratch_bytes = 2 << 20;

// Holds a block, and sleeps until one is free if all are taken.
class LargeScratch {
 public:
  // A plan that needs a block calls this when it is made, so that executing allocates nothing.
  // The first call that does not throw allocates all of them, for good.
  static void reserve();

  LargeScratch();
  LargeScratch(const LargeScratch&) = delete;
  LargeScratch& operator=(const LargeScratch&) = delete;
  ~LargeScratch();

  std::byte* data() const;

 private:
  size_t number_ = 0;
};

}  // namespace pool
