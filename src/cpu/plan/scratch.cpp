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

  Buffer take(int64_t elements, int64_t value_bytes, int64_t code_bytes) {
    return {take(elements, value_bytes), code_bytes == 0 ? 0 : take(elements, code_bytes)};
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
int64_t with_doubling(const Geometry& geometry, const Sizes& padded, Scratch& scratch) {
  using namespace dimension;
  const Doubling doubling = doubling_for(geometry.axis(width).kernel);
  scratch.doubled_rows = rows_doubled_at_once(doubling, padded);
  const Sizes round = scratch.doubled_rows == 0
                          ? padded
                          : Sizes{1, 1, 1, scratch.doubled_rows, padded[width], padded[lane]};
  return std::min(elements_in(padded), int64_t{1} << 56) +
         doubling.levels * std::min(elements_in(round), int64_t{1} << 56);
}

// Passes find values and codes at the same offsets.
bool has_codes_in_place(const Task& task, const Access& values) {
  return task.index_kind == IndexKind::tap && task.indices.is_direct &&
         task.indices.strides == values.strides;
}

void lay_out_finishing(const Task& task, int64_t results, Allocator& allocator, Scratch& scratch) {
  const Finishing& finishing = task.recipe.finishing;
  if (!finishing.is_needed) return;
  const bool needs_doubles = finishing.works_in_f64 || finishing.quantizes;
  const bool has_stages = task.has_post_ops || finishing.fills_empty_windows;
  if (needs_doubles) scratch.doubles = allocator.take(results, 8);
  if (needs_doubles || (finishing.type != f32 && (has_stages || task.output_type != f32))) {
    scratch.floats = allocator.take(results, 4);
  }
  for (int number = 0; number < task.operand_count; ++number) {
    scratch.operands[number] = allocator.take(results, 4);
  }
}

void lay_out_divisors(const Geometry& geometry, const Sizes& sizes, Allocator& allocator,
                      Scratch& scratch) {
  using namespace dimension;
  if (geometry.divisor_varies(depth) || geometry.divisor_varies(height)) {
    scratch.row_divisors = allocator.take(saturating_multiply(sizes[depth], sizes[height]), 8);
  }
  // The last tile may have fewer lanes than the others, and be packed where they are not.
  const int64_t entries =
      std::min(sizes[lane], geometry.lanes() <= most_packed_lanes || sizes[lane] < geometry.lanes()
                                ? most_packed_lanes
                                : 1);
  if (geometry.divisor_varies(width)) {
    scratch.column_divisors = allocator.take(sizes[width], 4 * entries);
  }
}

void lay_out_spreading(const Task& task, const Sizes& tile, const Sizes& piece,
                       Allocator& allocator, Scratch& scratch) {
  using namespace dimension;
  const Geometry& geometry = task.geometry;
  if (!geometry.divisor_varies(width)) return;
  scratch.column_divisors = allocator.take(0, 0);
  allocator.take(piece[width], traits(task.reducer().work).bytes *
                                   (tile[lane] < task.vector_lanes() ? tile[lane] : 1));
}

}  // namespace

Sizes staged_sizes(const Geometry& geometry, Sizes read) {
  for (const int number : {dimension::height, dimension::width}) {
    const int64_t whole = geometry.inputs[number];
    if (geometry.is_forward && whole - read[number] <= whole / 3) read[number] = whole;
  }
  return read;
}

bool stages_input(const Task& task, const Route& route) {
  if (!task.input.is_direct) return true;
  if (task.geometry.is_forward) return false;
  if (task.input_type != task.reducer().work) return true;
  if (route.uses(Method::scatter)) return stages_indices(task);
  return task.has_codes() && !has_codes_in_place(task, task.input);
}

bool stages_output(const Task& task) {
  return !task.output.is_direct || task.recipe.finishing.is_needed || task.joins() ||
         (task.geometry.is_forward && task.has_codes() && !has_codes_in_place(task, task.output));
}

bool stages_indices(const Task& task) {
  return !task.indices.is_direct || task.index_kind == IndexKind::tensor_column_major;
}

Scratch lay_out(const Task& task, const Route& route, const Sizes& tile, const Sizes& piece,
                bool has_pieces) {
  const Geometry& geometry = task.geometry;
  const int64_t work_bytes = traits(task.reducer().work).bytes;
  const bool has_long_indices = task.has_codes() && task.index_type == s64;
  const int64_t stored_code_bytes = !task.has_codes() ? 0 : task.index_type == u8 ? 1 : 4;
  Allocator allocator;
  Scratch scratch;
  if (const int64_t group = pixels_in_a_group(task); group > 1) {
    scratch.grouped =
        allocator.take(2 * group * geometry.lanes(), work_bytes, task.has_codes() ? work_bytes : 0);
  }
  if (stages_input(task, route)) {
    const int64_t count = elements_in(staged_sizes(geometry, piece));
    scratch.input = geometry.is_forward ? allocator.take(count, traits(task.input_type).bytes, 0)
                                        : allocator.take(count, work_bytes, stored_code_bytes);
    if (!geometry.is_forward && work_bytes == 8) scratch.spare_input = allocator.take(count, 4);
  }
  if (has_long_indices && stages_indices(task)) {
    scratch.indices = allocator.take(elements_in(geometry.is_forward ? tile : piece), 8);
  }
  Sizes sizes = piece;
  for (int number = 0; number < route.count; ++number) {
    const Step& step = route.steps()[number];
    sizes = sizes_after(geometry, step, sizes, tile);
    const int64_t before_tables = allocator.end();
    if (step.method == Method::spread) lay_out_spreading(task, tile, piece, allocator, scratch);
    if (step.method == Method::divide || step.method == Method::pick ||
        step.method == Method::halving) {
      lay_out_divisors(geometry, sizes, allocator, scratch);
    }
    if (allocator.end() > before_tables) scratch.tables = {before_tables, allocator.end()};
    if (number + 1 == route.count) break;
    const bool is_doubled = route.steps()[number + 1].method == Method::line;
    const int64_t elements =
        is_doubled ? with_doubling(geometry, sizes, scratch) : elements_in(sizes);
    scratch.steps[number] = allocator.take(elements, work_bytes, task.has_codes() ? work_bytes : 0);
  }
  const int64_t results = elements_in(tile);
  if (stages_output(task) || has_pieces) {
    scratch.steps[route.count - 1] = allocator.take(
        results, task.runs_twice() ? work_bytes : traits(task.recipe.finishing.type).bytes,
        geometry.is_forward ? stored_code_bytes : 0);
  }
  if (has_pieces || task.runs_twice()) scratch.piece_results = allocator.take(results, work_bytes);
  lay_out_finishing(task, results, allocator, scratch);
  // The last vector of a strided pick gathers pixels that are not there.
  if (route.uses(Method::line))
    allocator.take(geometry.axis(dimension::width).stride, task.routines->vector_bytes);
  scratch.bytes = allocator.end();
  return scratch;
}

}  // namespace pool
