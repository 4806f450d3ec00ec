// What a public interface does with memory, threads and the floating-point environment. This is
// linked with the cycles of each interface in turn.
#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/resource.h>

#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <new>
#include <thread>

#include "core/resources/cycle.hpp"

namespace {

// Allocations are numbered, and those from `first_failing` to `last_failing` fail.
std::atomic<int64_t> allocations = 0;
std::atomic<int64_t> live_allocations = 0;
int64_t first_failing = INT64_MAX;
int64_t last_failing = INT64_MAX;

void* try_allocate(size_t bytes, std::align_val_t alignment) noexcept {
  const int64_t number = allocations++;
  void* memory = nullptr;
  if (number >= first_failing && number <= last_failing) return nullptr;
  if (posix_memalign(&memory, static_cast<size_t>(alignment), bytes) != 0) return nullptr;
  ++live_allocations;
  return memory;
}

void* allocate(size_t bytes, std::align_val_t alignment) {
  void* memory = try_allocate(bytes, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void release(void* memory) noexcept {
  if (memory != nullptr) --live_allocations;
  std::free(memory);
}

constexpr std::align_val_t usual{alignof(std::max_align_t)};

}  // namespace

// The libraries allocate through these alone. Weak, because TSan links in its own.
[[gnu::weak]] void* operator new(size_t bytes) { return allocate(bytes, usual); }
[[gnu::weak]] void* operator new(size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, alignment);
}
[[gnu::weak]] void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  return try_allocate(bytes, usual);
}
[[gnu::weak]] void* operator new(size_t bytes, std::align_val_t alignment,
                                 const std::nothrow_t&) noexcept {
  return try_allocate(bytes, alignment);
}
[[gnu::weak]] void operator delete(void* memory) noexcept { release(memory); }
[[gnu::weak]] void operator delete(void* memory, size_t) noexcept { release(memory); }
[[gnu::weak]] void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
[[gnu::weak]] void operator delete(void* memory, size_t, std::align_val_t) noexcept {
  release(memory);
}

namespace pool::test {
namespace {

// Runs the thorough cycle with `count` allocations failing after `skipped` good ones.
CallFailed first_failure(int64_t skipped, int64_t count) {
  first_failing = allocations + skipped;
  last_failing = first_failing + count - 1;
  CallFailed result{"no call", false};
  try {
    thorough_cycle();
  } catch (const CallFailed& failure) {
    result = failure;
  }
  first_failing = INT64_MAX;
  return result;
}

TEST(Allocation, EachFailureGivesAStatusAndLeaksNothing) {
  ASSERT_TRUE(thorough_cycle());
  const int64_t before = allocations;
  ASSERT_TRUE(thorough_cycle());
  const int64_t needed = allocations - before;
  ASSERT_GT(needed, 0) << "the library's allocations are not seen";
  for (const int64_t count : {int64_t{1}, needed}) {
    for (int64_t skipped = 0; skipped < needed; ++skipped) {
      const int64_t live = live_allocations;
      const CallFailed failure = first_failure(skipped, count);
      const int64_t leaked = live_allocations - live;
      EXPECT_TRUE(failure.is_out_of_memory) << "allocation " << skipped << ", " << failure.call;
      EXPECT_EQ(leaked, 0) << "allocation " << skipped << ", " << failure.call;
    }
  }
  EXPECT_TRUE(thorough_cycle());
}

int64_t peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(Growth, NoneInAMillionCycles) {
  for (int cycle = 0; cycle < 100; ++cycle) ASSERT_TRUE(short_cycle() && thorough_cycle());
  const int64_t live = live_allocations;
  const size_t heap_bytes = mallinfo2().uordblks;
  const int64_t kilobytes = peak_kilobytes();
  for (int cycle = 0; cycle < 1'000'000; ++cycle) {
    ASSERT_TRUE(cycle % 100 == 0 ? thorough_cycle() : short_cycle());
  }
  EXPECT_EQ(live_allocations, live);
  // The allocator's own caches vary a little. A byte for each cycle would be well over this.
  EXPECT_LE(mallinfo2().uordblks, heap_bytes + (256 << 10));
  EXPECT_LE(peak_kilobytes(), kilobytes + 512);
}

TEST(Threads, MayCreateAndExecuteAtOnce) {
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      for (int cycle = 0; cycle < 100; ++cycle) ASSERT_TRUE(thorough_cycle());
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(FloatEnvironment, NeitherChangesResultsNorIsChanged) {
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}) {
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(rounding);
    EXPECT_TRUE(thorough_cycle());
    EXPECT_EQ(std::fegetround(), rounding);
    EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
  }
}

}  // namespace
}  // namespace pool::test
