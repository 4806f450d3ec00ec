// Many gigabytes of addresses over one megabyte of real memory.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <span>
#include <system_error>

#include "common/arithmetic.hpp"

namespace pool::test {

class RepeatingMemory {
 public:
  static int64_t page_bytes() { return sysconf(_SC_PAGESIZE); }
  // A prime number of pages, so that an offset that wraps at a power of two finds other data.
  static int64_t period_bytes() { return 251 * page_bytes(); }

  // Holds `pattern`, which is one period long, over and over. Unreadable pages lie on both sides.
  RepeatingMemory(int64_t bytes, std::span<const std::byte> pattern)
      : usable_(round_up(bytes, page_bytes())),
        data_(map(nullptr, usable_ + 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS) +
              page_bytes()) {
    const int file = memfd_create("pattern", 0);
    if (write(file, pattern.data(), pattern.size()) != period_bytes()) fail("memfd");
    for (int64_t done = 0; done < usable_; done += period_bytes()) {
      map(data_ + done, std::min(period_bytes(), usable_ - done), PROT_READ | PROT_WRITE,
          MAP_SHARED | MAP_FIXED | MAP_POPULATE, file);
    }
    close(file);
  }
  RepeatingMemory(const RepeatingMemory&) = delete;
  RepeatingMemory& operator=(const RepeatingMemory&) = delete;
  ~RepeatingMemory() { munmap(data_ - page_bytes(), usable_ + 2 * page_bytes()); }

  std::byte* data() const { return data_; }

  // Gives one byte's page memory of its own, filled with junk, so that what is written there stays.
  void set_apart(int64_t byte) const {
    std::byte* page = data_ + byte / page_bytes() * page_bytes();
    map(page, page_bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED);
    std::fill_n(page, page_bytes(), std::byte{0x7b});
  }

 private:
  [[noreturn]] static void fail(const char* call) {
    throw std::system_error(errno, std::generic_category(), call);
  }

  static std::byte* map(void* address, int64_t bytes, int protection, int flags, int file = -1) {
    void* result = mmap(address, bytes, protection, flags, file, 0);
    if (result == MAP_FAILED) fail("mmap");
    return static_cast<std::byte*>(result);
  }

  int64_t usable_;
  std::byte* data_;
};

}  // namespace pool::test
