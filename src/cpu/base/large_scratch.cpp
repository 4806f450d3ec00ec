#include "cpu/base/large_scratch.hpp"

#include <atomic>
#include <memory>
#include <vector>

#include "common/system.hpp"

namespace pool {
namespace {

struct alignas(64) Block {
  std::byte bytes[large_scratch_bytes];
};

struct Store {
  explicit Store(size_t count) : blocks(new Block[count]), is_taken(count) {}

  std::unique_ptr<Block[]> blocks;
  std::vector<std::atomic<bool>> is_taken;
  std::atomic<int> returns = 0;  // what a thread without a block sleeps on
};

// Set without a lock, which a fork could leave held.
constinit std::atomic<Store*> reserved = nullptr;

// The threads that held blocks do not exist in a child.
[[gnu::constructor]] void free_blocks_after_fork() {
  on_fork_in_child([] {
    if (reserved == nullptr) return;
    for (std::atomic<bool>& flag : reserved.load()->is_taken) flag = false;
  });
}

}  // namespace

void LargeScratch::reserve() {
  if (reserved != nullptr) return;
  auto* const store = new Store(usable_cpu_count());
  Store* none = nullptr;
  if (!reserved.compare_exchange_strong(none, store)) delete store;
}

LargeScratch::LargeScratch() {
  Store& store = *reserved;
  while (true) {
    const int returns = store.returns;
    for (number_ = 0; number_ < store.is_taken.size(); ++number_) {
      if (!store.is_taken[number_].exchange(true)) return;
    }
    sleep_while_equal(store.returns, returns);
  }
}

LargeScratch::~LargeScratch() {
  Store& store = *reserved;
  store.is_taken[number_] = false;
  ++store.returns;
  wake_sleeper(store.returns);
}

std::byte* LargeScratch::data() const { return reserved.load()->blocks[number_].bytes; }

}  // namespace pool
