// Memory that faults when an access strays past one of its ends.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>

namespace pool::test {

// Which end touches an unreadable page. `misaligned` ends one byte short of it, so that elements
// wider than a byte lie at odd addresses.
enum class Placement { at_start, at_end, misaligned };
inline constexpr std::array placements = {Placement::at_start, Placement::at_end,
                                          Placement::misaligned};

class GuardedBuffer {
 public:
  GuardedBuffer(size_t bytes, Placement placement) : size_(bytes) {
    const size_t page = sysconf(_SC_PAGESIZE);
    const char* requested = std::getenv("POOL_TEST_SLACK");
    const size_t slack =
        (requested ? std::stoul(requested) : 0) + (placement == Placement::misaligned ? 1 : 0);
    const size_t usable = ((bytes + slack) / page + 1) * page;
    void* pages = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    pages_ = {static_cast<std::byte*>(pages), Unmap{usable + 2 * page}};
    begin_ = pages_.get() + page;
    end_ = begin_ + usable;
    if (mprotect(begin_, usable, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    std::fill(begin_, end_, canary);
    data_ = placement == Placement::at_start ? begin_ : end_ - bytes - slack;
  }

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

  // Makes every write fault, as an input deserves.
  void make_read_only() const {
    if (mprotect(begin_, end_ - begin_, PROT_READ) != 0) throw std::bad_alloc();
  }

  // Whether the bytes between the buffer and the unreadable pages were left alone.
  bool surroundings_are_intact() const {
    const auto is_canary = [](std::byte value) { return value == canary; };
    return std::all_of(begin_, data_, is_canary) && std::all_of(data_ + size_, end_, is_canary);
  }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(std::byte* pages) const { munmap(pages, bytes); }
  };
  static constexpr std::byte canary{0x7b};

  std::unique_ptr<std::byte, Unmap> pages_;
  std::byte* begin_ = nullptr;
  std::byte* end_ = nullptr;
  std::byte* data_ = nullptr;
  size_t size_;
};

}  // namespace pool::test
