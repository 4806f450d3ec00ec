// Walks a sweep several vectors at a time, so that their chains of operations overlap.
#pragma once

#include "cpu/kernels/reducer/vectorized.hpp"

POOL_BEGIN_VECTOR_CODE

// Calls visit(from, to, index) for each turn of the loops from number `First` outwards.
template <int First, class Visit>
POOL_INLINE void for_each_row(const Sweep& arguments, const Visit& visit) {
  int64_t turns[4] = {};
  int64_t from = arguments.from;
  int64_t to = arguments.to;
  int64_t index = arguments.index;
  for (int level = First; level < 4;) {
    visit(from, to, index);
    for (level = First; level < 4; ++level) {
      const Loop& loop = arguments.loops[level];
      const int64_t steps = ++turns[level] < loop.count ? 1 : 1 - loop.count;
      from += steps * loop.from, to += steps * loop.to, index += steps * loop.index;
      if (steps == 1) break;
      turns[level] = 0;
    }
  }
}

// Calls visit(from, to, index) for one vector at a time, in order, of a length that fills one.
template <int Lanes, class Visit>
POOL_INLINE void for_each_vector(const VectorSweep& arguments, const Visit& visit) {
  const int64_t from_step = arguments.loops[0].from;
  const int64_t to_step = arguments.loops[0].to;
  const int64_t length = arguments.length;
  for_each_row<1>(arguments, [&](int64_t from, int64_t to, int64_t index) POOL_INLINE_LAMBDA {
    int64_t left = arguments.loops[0].count;
    if (length == Lanes) {
      for (; left > 0; --left, from += from_step, to += to_step) visit(from, to, index);
    }
    for (; left > 0; --left, from += from_step, to += to_step) {
      cover(0, length, Lanes,
            [&](int64_t lane) POOL_INLINE_LAMBDA { visit(from + lane, to + lane, index); });
    }
  });
}

// Where the vectors of a group lie, from its first. They take some of the length and some turns of
// the innermost loop, in whichever way wastes least. Groups overlap instead of falling short.
template <int Count, int Lanes>
struct Units {
  struct Walk {
    int64_t from_step, to_step, from_last, to_last;
  };

  [[gnu::noinline]] Units(int64_t real_length, const Loop& pixels, bool has_many_taps = false) {
    const int64_t length = larger(real_length, Lanes);
    const int64_t vectors = (length + Lanes - 1) / Lanes;
    const auto groups = [&](int along) POOL_INLINE_LAMBDA {
      return ((vectors + along - 1) / along) * ((pixels.count * along + Count - 1) / Count);
    };
    int shift = 0;  // of the units along the length
    int64_t least = groups(1);
    unrolled<__builtin_ctz(Count)>([&](int step) POOL_INLINE_LAMBDA {
      const int64_t count = groups(2 << step);
      // Units side by side share cache lines, which is worth some waste, more so with many taps.
      if (count <= least + least / (has_many_taps ? 4 : 16))
        shift = step + 1, least = smaller(least, count);
    });
    const int64_t size = smaller(Lanes << shift, length);
    const int64_t turns = smaller(Count >> shift, pixels.count);
    are_adjacent = true;
    unrolled<Count>([&](int unit) POOL_INLINE_LAMBDA {
      const int64_t lane = smaller((unit & ((1 << shift) - 1)) * Lanes, size - Lanes);
      const int64_t pixel = smaller(unit >> shift, turns - 1);
      from[unit] = lane + pixel * pixels.from;
      to[unit] = lane + pixel * pixels.to;
      are_adjacent &= to[unit] == unit * Lanes;
    });
    const int64_t rest = pixels.count - turns;
    inner = {size, size, length - size, length - size};
    outer = {turns * pixels.from, turns * pixels.to, rest * pixels.from, rest * pixels.to};
    if (size == length) std::swap(inner, outer);
    is_dense = pixels.to == real_length;
    row_size = pixels.count * real_length;
  }

  int64_t from[Count];
  int64_t to[Count];
  bool are_adjacent;  // the results follow one another
  Walk inner, outer;
  bool is_dense;  // a result's junk lanes fall on later ones, up to `row_size` from the row's start
  int64_t row_size;
};

// Calls visit(from, to, index, room) for each group, where `room` elements may be written at `to`.
template <class AnyUnits, class Visit>
POOL_INLINE void sweep(const Sweep& arguments, const AnyUnits& units, const Visit& visit) {
  const auto walk = [](const auto& way, int64_t from, int64_t to, const auto& body)
                        POOL_INLINE_LAMBDA {
                          const int64_t from_last = from + way.from_last;
                          const int64_t to_last = to + way.to_last;
                          for (;;) {
                            body(from, to);
                            if (to == to_last) break;
                            from += way.from_step, to += way.to_step;
                            if (to > to_last) from = from_last, to = to_last;
                          }
                        };
  for_each_row<1>(arguments,
                  [&](int64_t row_from, int64_t row_to, int64_t index) POOL_INLINE_LAMBDA {
                    const int64_t limit = units.is_dense ? row_to + units.row_size : 0;
                    walk(units.outer, row_from, row_to,
                         [&](int64_t outer_from, int64_t outer_to) POOL_INLINE_LAMBDA {
                           walk(units.inner, outer_from, outer_to,
                                [&](int64_t from, int64_t to)
                                    POOL_INLINE_LAMBDA { visit(from, to, index, limit - to); });
                         });
                  });
}

// How a kernel's loads and stores go if its length fills a vector, and if not.
struct FullVectors {
  POOL_INLINE FullVectors(const Operands& /*operands*/, int64_t /*length*/) {}
  POOL_INLINE static Whole to_read(int64_t /*at*/) { return {}; }
  POOL_INLINE static Whole to_write(int64_t /*room*/) { return {}; }
};

struct PartialVectors {
  POOL_INLINE PartialVectors(const Operands& operands, int64_t length)
      : readable(operands.readable.end), length(length) {}
  POOL_INLINE AtMost to_read(int64_t at) const { return up_to(readable, at, length); }
  POOL_INLINE AtMost to_write(int64_t room) const { return up_to(room, 0, length); }

  int64_t readable;
  int64_t length;
};

// Whether nChw8c, the commonest layout that fills no vector, takes half of one.
template <Reducer R>
inline constexpr bool has_half_blocks = R.element == DataType::f32&& vector_bytes == 64;

// Runs Body<VectorReducer, Vectors>::run on the widest vectors that the length fills, of those that
// it has code for. Partial vectors can do any length.
template <Reducer R, template <class, class> class Body, bool HasFull, bool HasHalves,
          class Arguments>
void run_widest(const Arguments& arguments) {
  constexpr int lanes = Vectorized<R>::lanes;
  if constexpr (HasFull) {
    if (arguments.length >= lanes) return Body<Vectorized<R>, FullVectors>::run(arguments);
  }
  if constexpr (HasHalves && is_fast<R> && vector_bytes > 16 && R.work != DataType::f64) {
    if (arguments.length == lanes / 2)
      return Body<Vectorized<R, vector_bytes / 2>, FullVectors>::run(arguments);
  }
  Body<Vectorized<R>, PartialVectors>::run(arguments);
}

POOL_END_VECTOR_CODE
