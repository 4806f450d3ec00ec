#include "cpu/ops/arrays/copies.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/element.hpp"

namespace pool::arrays {
namespace {

// Neighbouring positions, and the elements that they stand for.
struct Stretch {
  int64_t count;
  int64_t first;  // -1 outside the array
  int64_t direction;
};

Stretch stretch_from(int64_t position, int64_t end, int64_t inputs, Border border) {
  const auto until = [&](int64_t count, int64_t first, int64_t direction) {
    return Stretch{std::min(count, end - position), first, direction};
  };
  if (position >= 0 && position < inputs) return until(inputs - position, position, 1);
  const int64_t outside = position < 0 ? -position : INT64_MAX;
  if (border == Border::absent || border == Border::constant) return until(outside, -1, 0);
  if (border == Border::nearest || inputs == 1)
    return until(outside, position < 0 ? 0 : inputs - 1, 0);
  const int64_t ends = border == Border::mirror ? 1 : 0;  // that a reflection leaves out
  const int64_t period = border == Border::wrap ? inputs : 2 * (inputs - ends);
  const int64_t phase = (position % period + period) % period;
  if (phase < inputs) return until(inputs - phase, phase, 1);
  return until(period - phase, period - phase - 1 + ends, -1);
}

void copy_block(const WidthPasses& passes, BlockCopy block) {
  if (block.count == 1) {
    block = {block.to, block.from, 1, block.rows, 0, 0, block.to_pitch, block.from_pitch};
  } else if (block.to_pitch == block.count * block.to_step &&
             block.from_pitch == block.count * block.from_step) {
    block.count *= block.rows, block.rows = 1;
  }
  passes.copy(block);
}

void copy_from_axis(const WidthPasses& passes, std::byte* to, const std::byte* from,
                    const Strided& to_view, const Strided& from_view, const GridBox& box, int axis,
                    int rank) {
  const int64_t to_stride = to_view.strides[axis], from_stride = from_view.strides[axis];
  if (axis + 2 == rank) {
    return copy_block(passes, {to, from, box.size(axis), box.size(axis + 1), to_stride, from_stride,
                               to_view.strides[axis + 1], from_view.strides[axis + 1]});
  }
  for (int64_t at = 0; at < box.size(axis); ++at) {
    copy_from_axis(passes, to + at * to_stride, from + at * from_stride, to_view, from_view, box,
                   axis + 1, rank);
  }
}

// `from` counts bytes from the array's first element.
void gather_from_axis(const Gathering& all, std::byte* to, int64_t from, bool is_outside,
                      int axis) {
  const auto for_each_stretch = [&](int number, const auto& visit) {
    const GridAxis& along = all.grid.storage[number];
    const int64_t stride = along.strides[all.operand];
    const Range range = all.box[number];
    for (int64_t position = range.begin; position < range.end;) {
      const Stretch stretch = stretch_from(position, range.end, along.inputs, all.border);
      visit(position - range.begin, stretch.count, stretch.first < 0,
            std::max<int64_t>(stretch.first, 0) * stride, stretch.direction * stride);
      position += stretch.count;
    }
  };
  const int64_t pitch = all.box.volume(axis + 1, all.grid.rank) * all.bytes;
  for_each_stretch(
      axis, [&](int64_t row, int64_t rows, bool leaves, int64_t start, int64_t row_step) {
        if (axis + 2 < all.grid.rank) {
          for (int64_t at = 0; at < rows; ++at) {
            gather_from_axis(all, to + (row + at) * pitch, from + start + at * row_step,
                             is_outside || leaves, axis + 1);
          }
          return;
        }
        for_each_stretch(axis + 1, [&](int64_t column, int64_t count, bool is_past, int64_t first,
                                       int64_t step) {
          std::byte* const place = to + row * pitch + column * all.bytes;
          if (is_outside || leaves || is_past) {
            const auto* const element = static_cast<const std::byte*>(all.outside);
            copy_block(all.passes, {place, element, rows, count, pitch, 0, all.bytes, 0});
          } else if (all.data != nullptr) {
            copy_block(all.passes, {place, all.data + from + start + first, rows, count, pitch,
                                    row_step, all.bytes, step});
          }
        });
      });
}

}  // namespace

Strided dense_view(std::byte* first, const GridBox& box, int rank, int64_t bytes) {
  Strided view;
  view.first = first;
  for (int axis = rank - 1; axis >= 0; bytes *= box.size(axis--)) view.strides[axis] = bytes;
  return view;
}

int64_t offset_of(int64_t number, const GridBox& box, int rank, const Strided& view) {
  int64_t offset = 0;
  for (int axis = rank - 1; axis >= 0 && number > 0; number /= box.size(axis--))
    offset += number % box.size(axis) * view.strides[axis];
  return offset;
}

void copy_box(const WidthPasses& passes, const Strided& to, const Strided& from, const GridBox& box,
              int rank) {
  copy_from_axis(passes, to.first, from.first, to, from, box, 0, rank);
}

void gather(const Gathering& gathering, std::byte* to) {
  gather_from_axis(gathering, to, 0, false, 0);
}

void convert(const ArrayPasses& passes, DataType from_type, const void* from, DataType to_type,
             void* to, int64_t count) {
  if (from_type == to_type) return void(std::memcpy(to, from, count * traits(to_type).bytes));
  if (const Conversion pass =
          passes.conversions[static_cast<int>(from_type)][static_cast<int>(to_type)])
    return pass(from, to, count);
  const bool to_float = traits(to_type).is_float;
  for (int64_t at = 0; at < count; ++at) {
    if (!to_float && !traits(from_type).is_float) {
      store_integer(to_type, to, at, load_integer(from_type, from, at));
    } else {
      const double value = load_element(from_type, from, at);
      store_element(to_type, to, at, to_float || !std::isnan(value) ? value : 0);
    }
  }
}

}  // namespace pool::arrays
