#include "cpu/lower/lowered.hpp"

#include "cpu/base/tensor_view.hpp"
#include "cpu/kernels/interface/catalogue.hpp"

namespace pool {
namespace {

Access access_to(const Geometry& geometry, const Tensor& tensor, bool is_source) {
  const std::optional<Strides> strides = strides_of(geometry, tensor.layout, is_source);
  if (!strides) return {};
  const Sizes& sizes = is_source ? geometry.inputs : geometry.outputs;
  int first = dimension::channel;
  for (int64_t extent = sizes[first]; first > 0; --first) {
    const int64_t stride = (*strides)[first - 1];
    if (sizes[first - 1] > 1 && is_long_gap(stride - extent, tensor.type)) break;
    extent += (sizes[first - 1] - 1) * stride;
  }
  return {.is_direct = true, .strides = *strides, .first_gapless = first};
}

int operands_of(const PostOp& post_op) {
  return post_op.operation == Operation::select ? 2 : takes_operand(post_op.operation) ? 1 : 0;
}

bool is_f8(DataType type) { return type == DataType::f8_e5m2 || type == DataType::f8_e4m3; }

void pack_as_floats(Lowered& lowered) {
  lowered.input_type = DataType::f32;
  lowered.input = {.is_copied = lowered.input.is_direct};
  lowered.prefetch_distance = 0;
}

// Widening takes a dozen operations, so it is done once, as each tile is packed. A sum whose window
// might not fit in scratch widens as it reads.
bool packs_f8(const Problem& problem, const Geometry& geometry) {
  return is_f8(problem.input().type) &&
         (!problem.is_forward() || problem.is_extremum() || span_of(geometry) <= 16384);
}

const char* choose_numerics_for_f8(Problem problem, Lowered& lowered) {
  (problem.is_forward() ? problem.source : problem.destination).type = DataType::f32;
  pack_as_floats(lowered);
  return choose_numerics(problem, lowered.isa, lowered.geometry, lowered.numerics);
}

// Argmaxes of short integers have no reducer of their own. Where windows are sure to fit in
// scratch, packing them for that of f32 is several times as fast as reading any type.
void pack_short_integers(Lowered& lowered) {
  using namespace catalogue;

  if (lowered.reducer() != flipping(f32, Reading::any, f32, Fold::argmax) ||
      traits(lowered.input_type).is_float || lowered.numerics.constants.term == Term::truth ||
      span_of(lowered.geometry) > 8192)
    return;
  const Reading reading = lowered.numerics.constants.flips ? Reading::flipped : Reading::plain;
  const int reducer = number_of(flipping(f32, reading, f32, Fold::argmax));
  if (lowered.isa == Isa::sse42 && rows[reducer].sse42 == Tier::none) return;
  lowered.numerics.reducer = reducer;
  lowered.numerics.constants.element = f32;
  pack_as_floats(lowered);
}

}  // namespace

Strides Lowered::flat_index_steps() const {
  const int64_t row = geometry.inputs[dimension::width];
  const int64_t plane = geometry.inputs[dimension::height] * row;
  const int64_t channel =
      index_kind == IndexKind::plane ? 0 : geometry.inputs[dimension::depth] * plane;
  return {geometry.channels * channel, geometry.pixel_channels() * channel, plane, row, 1, channel};
}

const char* lower(const Problem& problem, Isa isa, int64_t pixel_channels, Lowered& lowered) {
  if (!has_view(problem.source.layout) || !has_view(problem.destination.layout) ||
      (problem.has_indices() && !has_view(problem.indices.layout))) {
    return "a tensor has an unusual block or padding";
  }
  if (problem.input().layout.element_count() == 0) return "the input is empty";
  lowered = {};
  lowered.isa = isa;
  lowered.epilogue_kernels = epilogue_kernels_of(isa);
  Geometry& geometry = lowered.geometry;
  geometry = geometry_of(problem, pixel_channels);
  lowered.input = access_to(geometry, problem.input(), problem.is_forward());
  lowered.output = access_to(geometry, problem.output(), !problem.is_forward());
  if (problem.has_indices()) lowered.indices = access_to(geometry, problem.indices, false);
  // Channels-last gradients of a planar tensor are transposed, and not read one by one.
  for (Access* access : {&lowered.input, &lowered.indices}) {
    if (!geometry.is_forward && pixel_channels == 1 && geometry.channels > 1 &&
        access->strides[dimension::image] == 1 && access->strides[dimension::width] > 1)
      *access = {};
  }
  lowered.index_kind = problem.index_kind;
  lowered.index_type = problem.indices.type;
  lowered.input_type = problem.input().type;
  lowered.output_type = problem.output().type;
  // Prefetching costs a tenth of the speed in a cache, and gains up to a half beyond it.
  const int64_t bytes = traits(lowered.input_type).bytes;
  const int64_t inputs = problem.input().layout.element_count();
  const int64_t results = geometry.is_forward ? problem.output().layout.element_count() : 0;
  if (inputs + results > (15 << 20) / bytes) lowered.prefetch_distance = 4096 / bytes;
  lowered.outgrows_own_cache = inputs > (2 << 20) / bytes;
  lowered.has_post_ops = !problem.post_ops.empty();
  for (const PostOp& post_op : problem.post_ops) {
    lowered.operand_count = std::max(lowered.operand_count, operands_of(post_op));
  }
  const char* const refusal = packs_f8(problem, geometry)
                                  ? choose_numerics_for_f8(problem, lowered)
                                  : choose_numerics(problem, isa, geometry, lowered.numerics);
  if (refusal != nullptr) return refusal;
  pack_short_integers(lowered);
  return nullptr;
}

}  // namespace pool
