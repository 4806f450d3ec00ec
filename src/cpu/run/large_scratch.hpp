// Scratch for the tiles of large windows, which would not fit on a thread's stack. It is static, so
// executing still allocates nothing, and the system backs only what has been used.
#pragma once

#include <cstddef>

namespace pool {

// Holds one of 32 blocks of `large_scratch_bytes`, and waits for one if all are taken.
class LargeScratch {
 public:
  LargeScratch();
  LargeScratch(const LargeScratch&) = delete;
  LargeScratch& operator=(const LargeScratch&) = delete;
  ~LargeScratch();

  std::byte* data() const;

 private:
  int number_ = 0;
};

}  // namespace pool
