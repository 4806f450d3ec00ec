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

int64_t elements_in(const Sizes& sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) count = saturating_multiply(count, size);
  return count;
}

// Padded rows, then room for each round.
int64_t with_doubling(const Geometry& geometry, const Sizes& padded, ScratchLayout& scratch) {
  using namespace dimension;
  const Doubling doubling = doubling_for(geometry.axis(width).kernel);
  scratch.doubled_rows = rows_doubled_at_once(doubling, padded);
  const Sizes round = scratch.doubled_rows == 0
                          ? padded
                          : Sizes{1, 1, 1, scratch.doubled_rows, padded[width], padded[channel]};
  return std::min(elements_in(padded), int64_t{1} << 56) +
         doubling.levels * std::min(elements_in(round), int64_t{1} << 56);
}

// Kernels find values and indices at the same offsets.
bool has_indices_in_place(const Lowered& lowered, const Access& values) {
  return lowered.index_kind == IndexKind::tap && lowered.indices.is_direct &&
         lowered.indices.strides == values.strides;
}

void lay_out_epilogue(const Lowered& lowered, int64_t results, Allocator& allocator, ScratchLayout& scratch) {
  const Epilogue& epilogue = lowered.numerics.epilogue;
  if (!epilogue.is_needed) return;
  const bool needs_doubles = epilogue.works_in_f64 || epilogue.quantizes;
  const bool has_stages = lowered.has_post_ops || epilogue.fills_empty_windows;
  if (needs_doubles) scratch.doubles = allocator.take(results, 8);
  if (needs_doubles || (epilogue.type != f32 && (has_stages || lowered.output_type != f32))) {
    scratch.floats = allocator.take(results, 4);
  }
  for (int number = 0; number < lowered.operand_count; ++number) {
    scratch.operands[number] = allocator.take(results, 4);
  }
}

void lay_out_divisors(const Geometry& geometry, const Sizes& sizes, Allocator& allocator,
                      ScratchLayout& scratch) {
  using namespace dimension;
  if (geometry.divisor_varies(depth) || geometry.divisor_varies(height)) {
    scratch.row_divisors = allocator.take(saturating_multiply(sizes[depth], sizes[height]), 8);
  }
  // The last tile may have fewer lanes than the others, and be packed where they are not.
  const int64_t entries =
      std::min(sizes[channel], geometry.pixel_channels() <= most_packed_channels || sizes[channel] < geometry.pixel_channels()
                                ? most_packed_channels
                                : 1);
  if (geometry.divisor_varies(width)) {
    scratch.column_divisors = allocator.take(sizes[width], 4 * entries);
  }
}

void lay_out_spreading(const Lowered& lowered, const Sizes& tile, const Sizes& piece,
                       Allocator& allocator, ScratchLayout& scratch) {
  using namespace dimension;
  const Geometry& geometry = lowered.geometry;
  if (!geometry.divisor_varies(width)) return;
  scratch.column_divisors = allocator.take(0, 0);
  allocator.take(piece[width], traits(lowered.reducer().work).bytes *
                                   (tile[channel] < lowered.vector_lanes() ? tile[channel] : 1));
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
  if (pipeline.uses(Method::scatter)) return packs_indices(lowered);
  return lowered.has_indices() && !has_indices_in_place(lowered, lowered.input);
}

bool packs_output(const Lowered& lowered) {
  return !lowered.output.is_direct || lowered.numerics.epilogue.is_needed || lowered.joins() ||
         (lowered.geometry.is_forward && lowered.has_indices() && !has_indices_in_place(lowered, lowered.output));
}

bool packs_indices(const Lowered& lowered) {
  return !lowered.indices.is_direct || lowered.index_kind == IndexKind::tensor_column_major;
}

ScratchLayout lay_out(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile, const Sizes& piece,
                bool has_pieces) {
  const Geometry& geometry = lowered.geometry;
  const int64_t work_bytes = traits(lowered.reducer().work).bytes;
  const bool has_long_indices = lowered.has_indices() && lowered.index_type == s64;
  const int64_t stored_index_bytes = !lowered.has_indices() ? 0 : lowered.index_type == u8 ? 1 : 4;
  Allocator allocator;
  ScratchLayout scratch;
  if (const int64_t group = pixels_in_a_group(lowered); group > 1) {
    scratch.grouped =
        allocator.take(2 * group * geometry.pixel_channels(), work_bytes, lowered.has_indices() ? work_bytes : 0);
  }
  if (packs_input(lowered, pipeline)) {
    const int64_t count = elements_in(packed_sizes(geometry, piece));
    scratch.input = geometry.is_forward ? allocator.take(count, traits(lowered.input_type).bytes, 0)
                                        : allocator.take(count, work_bytes, stored_index_bytes);
    if (!geometry.is_forward && work_bytes == 8) scratch.spare_input = allocator.take(count, 4);
  }
  if (has_long_indices && packs_indices(lowered)) {
    scratch.indices = allocator.take(elements_in(geometry.is_forward ? tile : piece), 8);
  }
  Sizes sizes = piece;
  for (int number = 0; number < pipeline.count; ++number) {
    const Stage& step = pipeline.steps()[number];
    sizes = sizes_after(geometry, step, sizes, tile);
    const int64_t before_tables = allocator.end();
    if (step.method == Method::spread) lay_out_spreading(lowered, tile, piece, allocator, scratch);
    if (step.method == Method::divide || step.method == Method::pick ||
        step.method == Method::halving) {
      lay_out_divisors(geometry, sizes, allocator, scratch);
    }
    if (allocator.end() > before_tables) scratch.tables = {before_tables, allocator.end()};
    if (number + 1 == pipeline.count) break;
    const bool is_doubled = pipeline.steps()[number + 1].method == Method::line;
    const int64_t elements =
        is_doubled ? with_doubling(geometry, sizes, scratch) : elements_in(sizes);
    scratch.steps[number] = allocator.take(elements, work_bytes, lowered.has_indices() ? work_bytes : 0);
  }
  const int64_t results = elements_in(tile);
  if (packs_output(lowered) || has_pieces) {
    scratch.steps[pipeline.count - 1] = allocator.take(
        results, lowered.runs_twice() ? work_bytes : traits(lowered.numerics.epilogue.type).bytes,
        geometry.is_forward ? stored_index_bytes : 0);
  }
  if (has_pieces || lowered.runs_twice()) scratch.piece_results = allocator.take(results, work_bytes);
  lay_out_epilogue(lowered, results, allocator, scratch);
  // The last vector of a strided pick gathers pixels that are not there.
  if (pipeline.uses(Method::line))
    allocator.take(geometry.axis(dimension::width).stride, lowered.routines->vector_bytes);
  scratch.bytes = allocator.end();
  return scratch;
}

}  // namespace pool
