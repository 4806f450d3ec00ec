#include "cpu/stages/dense_line.hpp"

#include <cstring>

#include "common/arithmetic.hpp"

namespace pool {
namespace {

using namespace dimension;

// No value or index is wider.
int64_t element_bytes(const Lowered& lowered) {
  return std::max(traits(lowered.reducer().work).bytes, traits(lowered.reducer().result).bytes);
}

template <size_t Bytes>
void copy_each(const std::byte* from, std::byte* to, const Loop& loop, int64_t bytes) {
  for (int64_t turn = 0; turn < loop.count; ++turn)
    std::memcpy(to + turn * loop.to, from + turn * loop.from, Bytes > 0 ? Bytes : bytes);
}

struct Place {
  void* data;
  int64_t first;
  Strides strides;
};

void copy(const Place& from, const Place& to, const Sizes& sizes, int64_t bytes) {
  LoopNest nest;
  nest.add({bytes, 1, 1, 0});
  for (int number = channel; number >= 0; --number)
    nest.add({sizes[number], from.strides[number] * bytes, to.strides[number] * bytes, 0});
  const int64_t run = nest.take_contiguous().count;
  const Loop inner = nest.take_innermost();
  const auto copy_runs = run == 1   ? copy_each<1>
                         : run == 2 ? copy_each<2>
                         : run == 4 ? copy_each<4>
                         : run == 8 ? copy_each<8>
                                    : copy_each<0>;
  nest.for_each([&](int64_t source, int64_t target, int64_t) {
    copy_runs(static_cast<const std::byte*>(from.data) + from.first * bytes + source,
              static_cast<std::byte*>(to.data) + to.first * bytes + target, inner, run);
  });
}

Strides window_strides(const StageJob& job, int number, const View& dense) {
  Strides strides = dense.strides;
  strides[number] *= job.context.geometry.axis(number).stride;
  return strides;
}

}  // namespace

int64_t dense_line_bytes(const Lowered& lowered, int number, const Sizes& before,
                         const Sizes& after) {
  const int64_t stride = lowered.geometry.axis(number).stride;
  if (stride == 1) return 0;
  Sizes sizes = before;
  sizes[number] = ((lowered.geometry.is_forward ? after : before)[number] - 1) * stride + 1;
  const int64_t bytes = saturating_multiply(saturating_volume_of(sizes), element_bytes(lowered));
  return (std::min(bytes, max_extent) + scratch_margin) * (lowered.has_indices() ? 2 : 1);
}

View dense_line(const StageJob& job, int number, const View& windows) {
  const int64_t stride = job.context.geometry.axis(number).stride;
  const Range all = windows.box[number];
  Box box = windows.box;
  box[number] = {all.begin * stride, (all.end - 1) * stride + 1};
  const int64_t volume = volume_of(sizes_of(box));
  auto* const values = static_cast<std::byte*>(job.context.at(job.scratch.work));
  return {values, values + volume * element_bytes(job.context.lowered) + scratch_margin,
          box,    dense_strides(sizes_of(box)),
          0,      {0, volume}};
}

void insert_zeros(const StageJob& job, int number, const View& windows, const View& dense) {
  const int64_t bytes = traits(job.context.lowered.reducer().work).bytes;
  std::memset(dense.values, 0, dense.readable.end * bytes);
  copy({windows.values, windows.first, windows.strides},
       {dense.values, 0, window_strides(job, number, dense)}, sizes_of(windows.box), bytes);
}

void keep_windows(const StageJob& job, int number, const View& dense, const View& windows) {
  const Lowered& lowered = job.context.lowered;
  const Reducer reducer = in_role(lowered.reducer(), job.role);
  const Strides strides = window_strides(job, number, dense);
  const Sizes sizes = sizes_of(windows.box);
  copy({dense.values, 0, strides}, {windows.values, windows.first, windows.strides}, sizes,
       traits(reducer.result).bytes);
  if (!lowered.has_indices()) return;
  const int64_t stored_bytes = lowered.index_type == DataType::u8 ? 1 : 4;
  copy({dense.indices, 0, strides}, {windows.indices, windows.first, windows.strides}, sizes,
       writes_states(job.role) ? traits(reducer.work).bytes : stored_bytes);
}

}  // namespace pool
