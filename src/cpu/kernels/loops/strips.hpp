// Cuts rows into strips of about a vector. Those at the ends of a row take long to prepare, so each
// is done for a whole band of rows, which stays in the first-level cache meanwhile.
#pragma once

#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE

// Two loops, in the order of memory.
struct Band {
  int64_t from, to;
  Loop inner, outer;
};

template <class Visit>
POOL_INLINE void for_each_turn(const Band band, const Visit& visit) {
  for (int64_t outer = 0; outer < band.outer.count; ++outer) {
    int64_t from = band.from + outer * band.outer.from;
    int64_t to = band.to + outer * band.outer.to;
    for (int64_t left = band.inner.count; left > 0;
         --left, from += band.inner.from, to += band.inner.to)
      visit(from, to);
  }
}

// Cuts a sweep into bands, given how many bytes a turn of its innermost loop touches.
template <class Visit>
POOL_INLINE void for_each_band(const Sweep& arguments, int64_t turn_bytes, const Visit& visit) {
  const Loop rows = arguments.loops[0];
  const Loop planes = arguments.loops[1];
  const int64_t most_rows = larger((16 << 10) / turn_bytes, 4);
  const int64_t most_planes = larger(most_rows / rows.count, 1);
  for_each_row<2>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t plane = 0; plane < planes.count; plane += most_planes) {
      for (int64_t row = 0; row < rows.count; row += most_rows) {
        visit(Band{from + plane * planes.from + row * rows.from,
                   to + plane * planes.to + row * rows.to,
                   {smaller(most_rows, rows.count - row), rows.from, rows.to, 0},
                   {smaller(most_planes, planes.count - plane), planes.from, planes.to, 0}});
      }
    }
  });
}

// Calls visit(number, band) for the strips of a band's rows, from left to right. Those numbered in
// `alike` need the same preparation. If they are many, they become the inner loop of one visit.
template <class Visit>
POOL_INLINE void for_each_strip(const Band& band, const Loop& strips, Range alike,
                                const Visit& visit) {
  const bool go_together = alike.end - alike.begin > 4 && band.outer.count == 1;
  for (int64_t number = 0; number < strips.count;) {
    Band part = band;
    part.from += number * strips.from, part.to += number * strips.to;
    const bool starts_run = go_together && number == alike.begin;
    if (starts_run)
      part.outer = band.inner, part.inner = {alike.end - number, strips.from, strips.to, 0};
    visit(number, part);
    number = starts_run ? alike.end : number + 1;
  }
}

POOL_END_VECTOR_CODE
