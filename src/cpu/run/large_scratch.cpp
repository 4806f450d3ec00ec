#include "cpu/run/large_scratch.hpp"

#include <atomic>
#include <thread>

#include "common/system.hpp"
#include "cpu/plan/scratch.hpp"

namespace pool {
namespace {

constexpr int block_count = 32;

alignas(64) std::byte blocks[block_count][large_scratch_bytes];
std::atomic<bool> is_taken[block_count];

// The threads that held blocks do not exist in a child.
[[gnu::constructor]] void free_blocks_after_fork() {
  on_fork_in_child([] {
    for (std::atomic<bool>& flag : is_taken) flag = false;
  });
}

}  // namespace

LargeScratch::LargeScratch() {
  while (is_taken[number_].exchange(true, std::memory_order_acquire)) {
    number_ = (number_ + 1) % block_count;
    if (number_ == 0) std::this_thread::yield();
  }
}

LargeScratch::~LargeScratch() { is_taken[number_].store(false, std::memory_order_release); }

std::byte* LargeScratch::data() const { return blocks[number_]; }

}  // namespace pool
