#include "cpu/ops/arrays/axis.hpp"

#include <numeric>
#include <utility>

#include "common/arithmetic.hpp"

namespace pool::arrays {
namespace {

// Rows of so many bytes repay a call each.
constexpr int64_t wide_bytes = 256;
static_assert(plane_margin >= slide_lanes * wide_bytes + 4 * 64);

constexpr TapRun no_taps = {};

States moved(const FoldPasses& fold, States states, int64_t count) {
  return {states.first + count * fold.bytes, states.distance};
}

// Narrow positions go a few at a time, so as to fill vectors: first each of such a group is folded
// with its like in the other groups, and then they are with one another and with those left over.
void reduce_blocks(const FoldPasses& fold, const AxisJob& job, States from, States to,
                   States spare) {
  const int64_t blocks = job.rows * job.outputs, inner = job.inner;
  const int64_t group = divide_up(fold.lanes, inner);
  int64_t size = job.size;
  if (group > 1 && size >= 4 * group) {
    fold.combine(spare, blocks, group * inner, {from, size / group, group * inner, size * inner},
                 no_taps);
    const States rest = moved(fold, from, size / group * group * inner);
    return fold.combine(to, blocks, inner, {spare, group, inner, group * inner},
                        {rest, size % group, inner, size * inner});
  }
  for (; inner == 1 && size % 2 == 0; size /= 2, std::swap(from, spare)) {
    fold.halve(size == 2 ? to : spare, from, blocks * size / 2);
    if (size == 2) return;
  }
  fold.combine(to, blocks, inner, {from, size, inner, size * inner}, no_taps);
}

// Van Herk's method, a row at a time: a window is a suffix of one block and a prefix of the next.
void slide_wide(const FoldPasses& fold, const AxisJob& job, States from, States to, States spare) {
  const int64_t inner = job.inner, pitch = round_up(inner, fold.lanes);
  const auto join = [&](States result, States one, States other) {
    fold.combine(result, 1, inner, {one, 1, 0, 0}, {other, 1, 0, 0});
  };
  const auto position = [&](int64_t number) { return moved(fold, from, number * inner); };
  for (int64_t first = 0; first < job.outputs; first += job.size) {
    const int64_t last = job.size - 1;
    const auto suffix = [&](int64_t tap) {
      return tap == last ? position(first + last) : moved(fold, spare, tap * pitch);
    };
    for (int64_t tap = last - 1; tap >= 0; --tap)
      join(tap > 0 ? suffix(tap) : moved(fold, to, first * inner), position(first + tap),
           suffix(tap + 1));
    States prefix = position(first + job.size);
    for (int64_t tap = 1; tap < job.size && first + tap < job.outputs; ++tap) {
      if (tap > 1) join(spare, std::exchange(prefix, spare), position(first + last + tap));
      join(moved(fold, to, (first + tap) * inner), suffix(tap), prefix);
    }
  }
}

// The same in groups, as with blocks.
void slide_narrow(const FoldPasses& fold, const AxisJob& job, States from, States to,
                  States spare) {
  const int64_t inner = job.inner, pitch = (job.outputs + job.size - 1) * inner;
  const int64_t group = slide_lanes / std::gcd(slide_lanes, inner);
  const int64_t groups = divide_up(job.outputs + group - 1, group);
  fold.slide(spare, job.rows, groups, {from, job.size / group, group * inner, pitch});
  const States rest = moved(fold, from, job.size / group * group * inner);
  fold.combine(to, job.rows, job.outputs * inner, {spare, group, inner, groups * group * inner},
               {rest, job.size % group, inner, pitch});
}

}  // namespace

void reduce_axis(const FoldPasses& fold, const AxisJob& job, States from, States to, States spare) {
  if (job.step == job.size || job.outputs == 1) return reduce_blocks(fold, job, from, to, spare);
  const int64_t pitch = (job.outputs + job.size - 1) * job.inner;
  const bool is_wide = job.inner * fold.bytes >= wide_bytes;
  if (job.size < (is_wide ? 8 : 2 * slide_lanes))
    return fold.combine(to, job.rows, job.outputs * job.inner, {from, job.size, job.inner, pitch},
                        no_taps);
  if (!is_wide) return slide_narrow(fold, job, from, to, spare);
  for (int64_t row = 0; row < job.rows; ++row) {
    slide_wide(fold, job, moved(fold, from, row * pitch),
               moved(fold, to, row * job.outputs * job.inner), spare);
  }
}

}  // namespace pool::arrays
