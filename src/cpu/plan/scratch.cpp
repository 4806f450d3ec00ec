#include "cpu/plan/scratch.hpp"

#include "common/arithmetic.hpp"

namespace pool {
namespace {

using enum DataType;

class Allocator {
 public:
  int32_t take(int64_t elements, int64_t element_bytes) {
    const int64_t start = end_;
    constexpr int64_t beyond_any_scratch = int64_t{1} << 56;
    const int64_t bytes =
        std::min(saturating_multiply(elements, element_bytes), beyond_any_scratch);
    end_ += (bytes + scratch_margin + 63) & -64;
    return static_cast<int32_t>(start);
  }

  Buffer take(int64_t elements, int64_t value_bytes, int64_t index_bytes) {
    return {take(elements, value_bytes), index_bytes == 0 ? 0 : take(elements, index_bytes)};
  }

  int64_t end() const { return end_; }

 private:
  int64_t end_ = 0;
};

// Kernels find values and indices at the same offsets.
bool has_indices_in_place(const Lowered& lowered, const Access& values) {
  return lowered.index_kind == IndexKind::tap && lowered.indices.is_direct &&
         lowered.indices.strides == values.strides;
}

void lay_out_epilogue(const Lowered& lowered, int64_t results, Allocator& allocator,
                      ScratchLayout& scratch) {
  const Epilogue& epilogue = lowered.numerics.epilogue;
  if (epilogue.only_widens) scratch.doubles = allocator.take(results, 8);
  if (!epilogue.is_needed || epilogue.only_widens) return;
  const bool needs_doubles = epilogue.works_in_f64 || epilogue.quantizes;
  const bool has_work = lowered.has_post_ops || epilogue.fills_empty_windows;
  if (needs_doubles) scratch.doubles = allocator.take(results, 8);
  if (needs_doubles || (epilogue.type != f32 && (has_work || lowered.output_type != f32))) {
    scratch.floats = allocator.take(results, 4);
  }
  for (int number = 0; number < lowered.operand_count; ++number) {
    scratch.operands[number] = allocator.take(results, 4);
  }
}

StageScratch grant(const ScratchWish& wish, Allocator& allocator) {
  StageScratch granted = {.rows_at_once = static_cast<int32_t>(wish.rows_at_once)};
  if (wish.work_bytes > 0) granted.work = allocator.take(wish.work_bytes, 1);
  if (wish.row_table_bytes > 0) granted.row_table = allocator.take(wish.row_table_bytes, 1);
  if (wish.column_table_bytes > 0)
    granted.column_table = allocator.take(wish.column_table_bytes, 1);
  return granted;
}

}  // namespace

Sizes packed_sizes(const Geometry& geometry, Sizes read) {
  for (const int number : {dimension::height, dimension::width}) {
    const int64_t whole = geometry.inputs[number];
    if (geometry.is_forward && whole - read[number] <= whole / 3) read[number] = whole;
  }
  return read;
}

bool packs_input(const Lowered& lowered, const Pipeline& pipeline) {
  if (!lowered.input.is_direct) return true;
  if (lowered.geometry.is_forward) return false;
  if (lowered.input_type != lowered.reducer().work) return true;
  if (pipeline.stages()[0].algorithm->reads_stored_indices()) return packs_indices(lowered);
  return lowered.has_indices() && !has_indices_in_place(lowered, lowered.input);
}

bool packs_output(const Lowered& lowered) {
  return !lowered.output.is_direct || lowered.numerics.epilogue.is_needed || lowered.joins() ||
         lowered.takes_roots() ||
         (lowered.geometry.is_forward && lowered.has_indices() &&
          !has_indices_in_place(lowered, lowered.output));
}

bool packs_indices(const Lowered& lowered) {
  return !lowered.indices.is_direct || lowered.index_kind == IndexKind::tensor_column_major;
}

ScratchLayout lay_out(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile,
                      const Sizes& piece, bool has_pieces) {
  const Geometry& geometry = lowered.geometry;
  const int64_t work_bytes = traits(lowered.reducer().work).bytes;
  const bool has_long_indices = lowered.has_indices() && lowered.index_type == s64;
  const int64_t stored_index_bytes = !lowered.has_indices() ? 0 : lowered.index_type == u8 ? 1 : 4;
  Allocator allocator;
  ScratchLayout scratch;

  if (packs_input(lowered, pipeline)) {
    const int64_t count = saturating_volume_of(packed_sizes(geometry, piece));
    scratch.input = geometry.is_forward ? allocator.take(count, traits(lowered.input_type).bytes, 0)
                                        : allocator.take(count, work_bytes, stored_index_bytes);
    if (!geometry.is_forward && work_bytes == 8) scratch.spare_input = allocator.take(count, 4);
  }
  if (has_long_indices && packs_indices(lowered)) {
    scratch.flat_indices =
        allocator.take(saturating_volume_of(geometry.is_forward ? tile : piece), 8);
  }
  Sizes before = piece;
  for (int number = 0; number < pipeline.count; ++number) {
    const Stage& stage = pipeline.stages()[number];
    const Sizes after = sizes_after(geometry, stage, before, tile);
    const ScratchWish wish = stage.algorithm->wish_for_scratch(lowered, stage, before, after);
    if (number > 0) {
      const int64_t elements = std::min(saturating_volume_of(before), max_extent) +
                               std::min(wish.spare_elements, max_extent);
      scratch.written[number - 1] =
          allocator.take(elements, work_bytes, lowered.has_indices() ? work_bytes : 0);
    }
    scratch.stages[number] = grant(wish, allocator);
    before = after;
  }
  const int64_t results = saturating_volume_of(tile);
  if (packs_output(lowered) || has_pieces) {
    scratch.written[pipeline.count - 1] = allocator.take(
        results, lowered.runs_twice() ? work_bytes : traits(lowered.numerics.epilogue.type).bytes,
        geometry.is_forward ? stored_index_bytes : 0);
  }
  if (has_pieces || lowered.runs_twice() || lowered.takes_roots())
    scratch.other_results = allocator.take(results, work_bytes);
  lay_out_epilogue(lowered, results, allocator, scratch);

  scratch.bytes = allocator.end();
  return scratch;
}

}  // namespace pool
