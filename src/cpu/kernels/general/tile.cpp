#include "cpu/kernels/general/tile.hpp"

#include "common/arithmetic.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

bool operator==(Range a, Range b) { return a.begin == b.begin && a.end == b.end; }

// Steps beyond the input are never taken, and could overflow.
int64_t within_input(int64_t step, const Axis& axis) { return std::min(step, axis.input); }

Taps taps_of(const Problem& problem, const Traversal& traversal, int axis, const Window& window) {
  const AxisSteps& steps = traversal.steps[axis];
  const auto first_index = traversal.numbers_taps
                               ? static_cast<uint32_t>(window.first_tap) * steps.index_per_tap
                               : static_cast<uint32_t>(window.first) * steps.index_per_position;
  return {window.first * steps.bytes_per_position, (window.count - 1) * steps.bytes_per_tap,
          static_cast<double>(problem.divisor_factor(axis, window)), first_index};
}

}  // namespace

Traversal plan_traversal(const Problem& problem, int64_t lanes) {
  Traversal traversal{};
  traversal.element_bytes = traits(problem.source.type).bytes;
  traversal.numbers_taps = problem.index_kind == IndexKind::tap;
  int64_t bytes = lanes * traversal.element_bytes;
  for (int axis = 2; axis >= 0; --axis) {
    const Axis& geometry = problem.axes[axis];
    const int64_t dilation = within_input(geometry.dilation, geometry);
    const auto weight = static_cast<uint32_t>(index_weight(problem, axis));
    traversal.steps[axis] = {
        bytes, bytes * dilation, traversal.numbers_taps ? 0 : weight,
        traversal.numbers_taps ? weight : weight * static_cast<uint32_t>(dilation)};
    bytes *= geometry.input;
  }
  traversal.image_bytes = bytes;

  const Axis& width = problem.axes[2];
  const int64_t stride = within_input(width.stride, width);
  traversal.bytes_per_output = stride * traversal.steps[2].bytes_per_position;
  traversal.index_per_output =
      static_cast<uint32_t>(stride) * traversal.steps[2].index_per_position;
  traversal.lanes_per_output = std::min<int64_t>(stride * lanes, vector_lanes);
  const bool shares_vectors = !width.adaptive && lanes < vector_lanes;
  traversal.outputs_per_vector =
      shares_vectors ? (vector_lanes - lanes) / traversal.lanes_per_output + 1 : 1;
  return traversal;
}

void Tile::set_rows(const Problem& problem, const Traversal& traversal, Range range) {
  if (range == rows) return;
  rows = range;
  has_empty_row = false;
  const int64_t height = problem.axes[1].output;
  Row* row = row_list;
  for (int64_t d = range.begin / height; d * height < range.end; ++d) {
    const Window deep = problem.axes[0].window(d);
    const Taps outer = taps_of(problem, traversal, 0, deep);
    const int64_t end = std::min(height, range.end - d * height);
    for (int64_t h = std::max<int64_t>(range.begin - d * height, 0); h < end; ++h, ++row) {
      const Window high = problem.axes[1].window(h);
      const Taps inner = taps_of(problem, traversal, 1, high);
      *row = {{outer.first_byte + inner.first_byte, outer.reach + inner.reach,
               outer.divisor * inner.divisor, outer.first_index + inner.first_index},
              deep.count,
              high.count};
      has_empty_row |= row->is_empty();
    }
  }
}

void Tile::set_columns(const Problem& problem, const Traversal& traversal, Range range,
                       Range lane_range) {
  if (range == columns && lane_range == lanes) return;
  columns = range;
  lanes = lane_range;
  has_empty_column = false;
  group_count = 0;
  const Axis& axis = problem.axes[2];
  const Range interior = shared_windows(axis);
  const int64_t vectors_per_pixel = divide_up(length(lanes), vector_lanes);
  for (int64_t column = range.begin; column < range.end;) {
    const bool is_interior = column >= interior.begin && column < interior.end;
    const int64_t outputs = is_interior ? std::min(interior.end, range.end) - column : 1;
    const int64_t vectors = divide_up(outputs, traversal.outputs_per_vector) * vectors_per_pixel;
    const Window window = axis.window(column);
    group_list[group_count++] = {taps_of(problem, traversal, 2, window), window.count,
                                 static_cast<int32_t>(outputs), static_cast<int32_t>(vectors)};
    has_empty_column |= window.count == 0;
    column += outputs;
  }
}

Range shared_windows(const Axis& axis) {
  if (axis.adaptive) return {};
  return axis.interior();
}

void Tile::fill_empty_windows(Word* results, Word value) const {
  if (!has_empty_row && !has_empty_column) return;
  for (int64_t image = images.begin; image < images.end; ++image) {
    for (const Row* row = row_list; row < row_list + length(rows); ++row) {
      for (const ColumnGroup* group = group_list; group < group_list + group_count; ++group) {
        const int64_t count = group->outputs * length(lanes);
        if (row->is_empty() || group->width_count == 0) {
          for (int64_t at = 0; at < count; ++at)
            std::memcpy(static_cast<void*>(results + at), &value, sizeof(value));
        }
        results += count;
      }
    }
  }
}

POOL_END_GENERAL_CODE
