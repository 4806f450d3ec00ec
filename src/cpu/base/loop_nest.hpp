// Nested loops, kept as few and as long as they can be.
#pragma once

#include "cpu/base/box.hpp"

namespace pool {

// One loop. Each turn moves what is read, what is written and the index by these steps.
struct Loop {
  int64_t count = 1;
  int64_t from = 0;
  int64_t to = 0;
  int64_t index = 0;
};

// Calls visit(piece) for the boxes of at most some sizes that make up `whole`, in row-major order.
template <class Visit>
void for_each_piece(const Box& whole, const Sizes& most, const Visit& visit) {
  if (volume_of(sizes_of(whole)) == 0) return;
  Box piece = whole;
  for (int level = 0; level >= 0;) {
    for (int number = 0; number < dimension::count; ++number)
      piece[number].end = std::min(piece[number].begin + most[number], whole[number].end);
    visit(piece);
    for (level = dimension::channel; level >= 0 && piece[level].end == whole[level].end; --level)
      piece[level].begin = whole[level].begin;
    if (level >= 0) piece[level].begin = piece[level].end;
  }
}

class LoopNest {
 public:
  // Around those added before. It is merged with the last if it carries straight on from it.
  void add(const Loop& loop) {
    if (loop.count == 1) return;
    if (size_ > 0) {
      Loop& last = loops_[size_ - 1];
      if (loop.from == last.count * last.from && loop.to == last.count * last.to &&
          loop.index == last.count * last.index) {
        last.count *= loop.count;
        return;
      }
    }
    loops_[size_++] = loop;
  }

  // Removes the innermost loop that passes a test; one of a single turn if there is none.
  template <class Test>
  Loop take(const Test& test) {
    Loop* const found = std::find_if(loops_, loops_ + size_, test);
    if (found == loops_ + size_) return {};
    const Loop loop = *found;
    for (Loop* next = found + 1; next < loops_ + size_; ++next) next[-1] = *next;
    --size_;
    return loop;
  }
  Loop take_innermost() {
    return take([](const Loop&) { return true; });
  }
  Loop take_contiguous() {
    return take([](const Loop& loop) { return loop.from == 1 && loop.to == 1; });
  }

  // Calls visit(from, to, index) for each turn of the loops from number `first` outwards.
  template <class Visit>
  void for_each(const Visit& visit, int first = 0) const {
    int64_t turns[capacity] = {};
    Loop at = {};
    for (int level = first;;) {
      visit(at.from, at.to, at.index);
      for (level = first; level < size_; ++level) {
        const Loop& loop = loops_[level];
        const int64_t steps = ++turns[level] < loop.count ? 1 : 1 - loop.count;
        at.from += steps * loop.from, at.to += steps * loop.to, at.index += steps * loop.index;
        if (steps == 1) break;
        turns[level] = 0;
      }
      if (level >= size_) return;
    }
  }

  // The loop with that number, from the innermost; one of a single turn past the last.
  Loop operator[](int number) const { return number < size_ ? loops_[number] : Loop(); }
  int size() const { return size_; }

 private:
  // Each axis may have periods and repeats.
  static constexpr int capacity = dimension::count + 3;

  union {
    Loop loops_[capacity];  // left unset, since a nest is made for each call of a kernel
  };
  int size_ = 0;

 public:
  LoopNest() {}  // NOLINT(modernize-use-equals-default): the union has no default
};

}  // namespace pool
