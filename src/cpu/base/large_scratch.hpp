// Scratch for the tiles of large windows, which would not fit on a thread's stack. The process has
// a block of `large_scratch_bytes` for each CPU, and the system backs only what has been used.
#pragma once

#include <cstddef>

namespace pool {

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
