// What the forward and backward passes share.
#pragma once

#include "common/arithmetic.hpp"
#include "cpu/kernel.hpp"
#include "cpu/kernels/general/vectors.hpp"

POOL_BEGIN_GENERAL_CODE

// Whether the tensors are dense and not empty, and values, divisors and indices within a plane all
// fit 32-bit lanes.
bool suits_pipeline(const Problem& problem);

// A bound on the real elements in one window.
int64_t max_real_taps(const Problem& problem);

// For Schedule::cost.
int64_t estimate_cost(const Problem& problem);

// What an index gains from one tap along an axis if it numbers taps, and otherwise one position.
int64_t index_weight(const Problem& problem, int axis);

// What an index gains from one channel.
int64_t index_per_channel(const Problem& problem);

POOL_INLINE int64_t length(Range range) { return range.end - range.begin; }

// One dimension of the output, cut into tiles.
struct Cut {
  int64_t total;
  int64_t size;
  int64_t count;

  POOL_INLINE Range part(int64_t number) const {
    return {number * size, std::min(total, (number + 1) * size)};
  }
};

// Into the fewest parts of at most `limit`, made even, and a multiple of `unit` if the limit is.
Cut cut(int64_t total, int64_t limit, int64_t unit = 1);

// Calls visit(a range for each cut) for items [begin, end). The last cut varies fastest.
template <size_t Count, class Visit>
POOL_INLINE void for_each_tile(const std::array<Cut, Count>& cuts, int64_t begin, int64_t end,
                               const Visit& visit) {
  int64_t numbers[Count];
  int64_t rest = begin;
  for (size_t cut = Count; cut-- > 0; rest /= cuts[cut].count)
    numbers[cut] = rest % cuts[cut].count;
  for (int64_t item = begin; item < end; ++item) {
    std::array<Range, Count> ranges;
    for (size_t cut = 0; cut < Count; ++cut) ranges[cut] = cuts[cut].part(numbers[cut]);
    visit(ranges);
    for (size_t cut = Count; cut-- > 0 && ++numbers[cut] == cuts[cut].count;) numbers[cut] = 0;
  }
}

template <size_t Count>
POOL_INLINE int64_t tile_count(const std::array<Cut, Count>& cuts) {
  int64_t count = 1;
  for (const Cut& cut : cuts) count *= cut.count;
  return count;
}

POOL_END_GENERAL_CODE
