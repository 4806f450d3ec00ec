// Shares a grid's tiles among threads.
#pragma once

#include <atomic>
#include <memory>

#include "common/arithmetic.hpp"
#include "cpu/base/threading.hpp"
#include "cpu/ops/arrays/grid.hpp"

namespace pool::arrays {

// A block for each thread that may work. The first free one is taken, so that the system backs only
// as many as are in use at once.
class Scratch {
 public:
  Scratch(int64_t count, int64_t bytes)
      : count_(count),
        bytes_(bytes),
        memory_(new std::byte[saturating_multiply(count, bytes + 64)]) {
    std::uninitialized_value_construct_n(flags(), count);
  }

  template <class Body>
  void lend(const Body& body) const {
    int64_t number = 0;
    while (flags()[number].exchange(true)) number = (number + 1) % count_;
    const auto start = reinterpret_cast<uintptr_t>(flags() + count_);
    body(reinterpret_cast<std::byte*>((start + 63) / 64 * 64 + number * bytes_));
    flags()[number].store(false, std::memory_order_release);
  }

 private:
  std::atomic<bool>* flags() const { return reinterpret_cast<std::atomic<bool>*>(memory_.get()); }

  int64_t count_;
  int64_t bytes_;
  std::unique_ptr<std::byte[]> memory_;
};

// Calls body(scratch, begin, end) for ranges of the tiles' numbers. `cost` is that of one element.
template <class Body>
void share_tiles(const Grid& grid, int64_t cost, int64_t scratch_bytes, const Threads& threads,
                 const Body& body) {
  int64_t tiles = 1;
  for (const GridAxis& axis : grid.axes()) {
    tiles *= divide_up(axis.outputs, axis.tile);
    cost = saturating_multiply(cost, axis.span_of(axis.outputs));
  }
  const int64_t workers =
      tiles == 1 ? 1 : count_parts({tiles, cost, nullptr, nullptr}, threads.count());
  const Scratch scratch(workers, round_up(scratch_bytes, 64));
  parallel_for(tiles, cost, {static_cast<int>(workers), threads.executor},
               [&](int64_t begin, int64_t end) {
                 scratch.lend([&](std::byte* memory) { body(memory, begin, end); });
               });
}

}  // namespace pool::arrays
