#include "cpu/kernels/general/walk.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

// Adds all fields at once. No sum of positions overflows, and the index is free to.
POOL_INLINE void shift(const Place* places, int64_t count, const Place& by, Place* to) {
  static_assert(sizeof(Place) == 16 && 2 * max_tile_size <= UINT16_MAX);
  const hn::Full128<uint64_t> tag;
  const uint64_t rest = by.position | uint64_t{by.end} << 16 | uint64_t{by.index} << 32;
  const auto offset = hn::InterleaveLower(tag, hn::Set(tag, by.byte), hn::Set(tag, rest));
  for (int64_t number = 0; number < count; ++number) {
    const auto place = hn::LoadU(tag, reinterpret_cast<const uint64_t*>(places + number));
    hn::StoreU(hn::Add(place, offset), tag, reinterpret_cast<uint64_t*>(to + number));
  }
}

bool have_same_taps(const Row& a, const Row& b) {
  return a.depth_count == b.depth_count && a.height_count == b.height_count &&
         a.divisor == b.divisor;
}

// Joins rows of taps, and then planes, that follow one another in memory.
Shape with_joined_rows(Shape shape, const std::array<AxisSteps, 3>& steps) {
  const auto join = [&](int axis, int64_t& count) {
    if (shape.width_count * steps[2].bytes_per_tap != steps[axis].bytes_per_tap) return;
    shape.width_count *= count;
    count = 1;
  };
  join(1, shape.height_count);
  if (shape.height_count == 1) join(0, shape.depth_count);
  return shape;
}

// The lane numbers divided by `divisor`.
Ints lane_quotients(int64_t divisor) {
  const Floats middles = hn::Add(hn::Iota(floats, 0), splat(0.5F));
  return hn::ConvertTo(ints, hn::Div(middles, splat(divisor)));
}

}  // namespace

Walk::Walk(const Loops& loops, const Reducing& reducing, const std::byte* source,
           int64_t source_bytes)
    : bench_{reducing, source, source_bytes, nullptr, nullptr, hn::Iota(ints, 0), hn::Zero(ints)},
      loops_(loops),
      traversal_(reducing.traversal) {}

void Walk::set_lanes(int64_t lanes) {
  if (lanes == lanes_) return;
  lanes_ = lanes;
  pattern_size_ = 0;
  if (traversal_.outputs_per_vector == 1) return;
  const int32_t gap = traversal_.lanes_per_output - lanes;
  const Ints sources =
      hn::Add(hn::Iota(ints, 0), hn::Mul(lane_quotients(lanes), hn::Set(ints, gap)));
  bench_.compaction = hn::Min(sources, hn::Set(ints, vector_lanes - 1));
  bench_.lane_indices = hn::Mul(lane_quotients(traversal_.lanes_per_output),
                                hn::Set(ints, traversal_.index_per_output));
}

void Walk::extend_pattern(int64_t vectors) {
  if (vectors <= pattern_size_) return;
  pattern_size_ = 0;
  for (int64_t output = 0; pattern_size_ < vectors; output += traversal_.outputs_per_vector) {
    for (int64_t lane = 0; lane < lanes_; lane += vector_lanes) {
      pattern_[pattern_size_++] = {
          output * traversal_.bytes_per_output + lane * traversal_.element_bytes,
          static_cast<uint16_t>(output * lanes_ + lane), 0,
          static_cast<uint32_t>(output) * traversal_.index_per_output};
    }
  }
}

void Walk::flush() {
  if (list_size_ == 0) return;
  if (goes_along_windows_) {
    loops_.along_windows(bench_, with_joined_rows(shape_, traversal_.steps), list_, list_size_);
  } else {
    for (; list_size_ % batch_size != 0; ++list_size_) list_[list_size_] = list_[list_size_ - 1];
    loops_.in_batches(bench_, shape_, list_, list_size_);
  }
  list_size_ = 0;
}

void Walk::set_shape(const Row& row, const ColumnGroup& group) {
  // Folding a vector costs about as much as this many taps.
  constexpr int64_t min_taps_to_fold = 24;
  const Shape shape{
      row.depth_count,
      row.height_count,
      group.width_count,
      {row.depth_count * row.height_count * group.width_count, row.divisor * group.divisor}};
  const bool goes_along_windows = loops_.along_windows != nullptr &&
                                  group.vectors == group.outputs &&
                                  traversal_.steps[2].bytes_per_tap == traversal_.element_bytes &&
                                  shape.width_count >= 4 && shape.totals.count >= min_taps_to_fold;
  if (shape.depth_count != shape_.depth_count || shape.height_count != shape_.height_count ||
      shape.width_count != shape_.width_count || shape.totals.divisor != shape_.totals.divisor ||
      goes_along_windows != goes_along_windows_) {
    flush();
    shape_ = shape;
    goes_along_windows_ = goes_along_windows;
  }
}

void Walk::list_near_end(const Place& first, int64_t vectors, int64_t last_safe_byte) {
  int64_t safe = vectors;
  while (safe > 0 && first.byte + pattern_[safe - 1].byte > last_safe_byte) --safe;
  shift(pattern_, safe, first, list_ + list_size_);
  list_size_ += safe;
  flush();
  shift(pattern_ + safe, vectors - safe, first, list_);
  loops_.carefully(bench_, shape_, list_, vectors - safe);
}

void Walk::list_group(const Tile& tile, Range rows, const ColumnGroup& group, int64_t position) {
  set_shape(tile.row_list[rows.begin], group);
  const int64_t vectors = group.vectors;
  extend_pattern(vectors);
  const int64_t row_size = length(tile.columns) * lanes_;
  const int64_t group_size = group.outputs * lanes_;
  const int64_t last_safe_byte = goes_along_windows_
                                     ? INT64_MAX / 2
                                     : bench_.source_bytes - tile.row_list[rows.begin].reach -
                                           group.reach - vector_lanes * traversal_.element_bytes;
  const int64_t last_safe_start = last_safe_byte - pattern_[vectors - 1].byte;
  for (int64_t image = 0; image < length(tile.images); ++image) {
    const int64_t origin = (tile.images.begin + image) * traversal_.image_bytes +
                           tile.lanes.begin * traversal_.element_bytes + group.first_byte;
    int64_t at = position + (image * length(tile.rows) + rows.begin) * row_size;
    for (const Row* row = tile.row_list + rows.begin; row < tile.row_list + rows.end;
         ++row, at += row_size) {
      const Place first{origin + row->first_byte, static_cast<uint16_t>(at),
                        static_cast<uint16_t>(at + group_size),
                        row->first_index + group.first_index};
      if (list_size_ + vectors > max_row_vectors) flush();
      if (first.byte > last_safe_start) [[unlikely]] {
        list_near_end(Place(first), vectors, last_safe_byte);
        continue;
      }
      shift(pattern_, vectors, first, list_ + list_size_);
      list_size_ += vectors;
    }
  }
}

void Walk::reduce(const Tile& tile, Word* results, Word* indices) {
  bench_.results = results;
  bench_.indices = indices;
  set_lanes(length(tile.lanes));
  for (Range rows; rows.begin < length(tile.rows); rows.begin = rows.end) {
    const Row& row = tile.row_list[rows.begin];
    while (rows.end < length(tile.rows) && have_same_taps(row, tile.row_list[rows.end])) ++rows.end;
    if (row.is_empty()) continue;
    int64_t position = 0;
    for (const ColumnGroup* group = tile.group_list; group < tile.group_list + tile.group_count;
         ++group) {
      if (group->width_count != 0) list_group(tile, rows, *group, position);
      position += group->outputs * lanes_;
    }
  }
  flush();
}

POOL_END_GENERAL_CODE
