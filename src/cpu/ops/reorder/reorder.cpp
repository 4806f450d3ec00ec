#include "cpu/ops/reorder/reorder.hpp"

#include "common/error.hpp"
#include "common/overlap.hpp"
#include "cpu/base/float_environment.hpp"
#include "cpu/ops/reorder/reference.hpp"
#include "cpu/ops/verbose.hpp"

namespace pool {
namespace {

constexpr const char* scalar_name = "libpool:scalar:reorder";

void validate(const Reorder& reorder) {
  validate(reorder.source, reorder.source_type, "the source");
  validate(reorder.destination, reorder.destination_type, "the destination");
  POOL_SUPPORT(reorder.source_type != DataType::s64 && reorder.destination_type != DataType::s64,
               "a reorder cannot have type s64");
  POOL_REQUIRE(reorder.source.rank == reorder.destination.rank &&
                   reorder.source.sizes == reorder.destination.sizes,
               "the source and the destination differ in shape");
  POOL_REQUIRE(!may_overlap_itself(reorder.destination),
               "the strides of the destination make its elements overlap");
  for (const int mask : reorder.masks()) {
    POOL_REQUIRE(mask >= Reorder::absent && mask < 1 << reorder.source.rank,
                 "mask %d of a scale or zero point names an axis that the tensors lack", mask);
  }
}

// Scales and zero points both take 4 bytes.
void check_parameters(int mask, const void* values, const PlacedTensor& destination,
                      const char* name) {
  if (mask == Reorder::absent) return;
  int64_t count = 1;
  for (int axis = 0; axis < destination.layout.rank; ++axis) {
    if ((mask >> axis & 1) != 0) count *= destination.layout.sizes[axis];
  }
  const Layout layout = row_major_layout({&count, 1});
  validate(layout, DataType::f32, name);
  const PlacedTensor parameters{layout, DataType::f32, values};
  require_data(parameters, name);
  POOL_REQUIRE(!may_overlap(parameters, destination), "the destination overlaps %s", name);
}

bool is_in_place(const Reorder& reorder, const ReorderBuffers& buffers) {
  return buffers.source == buffers.destination && reorder.source == reorder.destination &&
         traits(reorder.source_type).bytes == traits(reorder.destination_type).bytes;
}

void check_buffers(const Reorder& reorder, const ReorderBuffers& buffers) {
  const PlacedTensor source{reorder.source, reorder.source_type, buffers.source};
  const PlacedTensor destination{reorder.destination, reorder.destination_type,
                                 buffers.destination};
  require_data(source, "the source");
  require_data(destination, "the destination");
  POOL_REQUIRE(is_in_place(reorder, buffers) || !may_overlap(source, destination),
               "the destination overlaps the source");
  check_parameters(reorder.source_scale_mask, buffers.source_scales, destination,
                   "the source's scale");
  check_parameters(reorder.destination_scale_mask, buffers.destination_scales, destination,
                   "the destination's scale");
  check_parameters(reorder.source_zero_point_mask, buffers.source_zero_points, destination,
                   "the source's zero point");
  check_parameters(reorder.destination_zero_point_mask, buffers.destination_zero_points,
                   destination, "the destination's zero point");
}

}  // namespace

ReorderPlan::ReorderPlan(const Reorder& reorder) : reorder_(reorder) {
  const DefaultFloatEnvironment environment;
  validate(reorder_);
  if (reorder_.source.element_count() != 0) dense_ = DenseReorder::plan(reorder_);
}

void ReorderPlan::execute(const ReorderBuffers& buffers, const Threads& threads) const {
  if (reorder_.source.element_count() == 0) return;
  check_buffers(reorder_, buffers);
  const bool is_dense = dense_ && !is_in_place(reorder_, buffers);
  execute_and_report(reorder_, is_dense ? dense_->kernel_name() : scalar_name, [&] {
    if (is_dense) return dense_->execute(reorder_, buffers, threads);
    reorder_by_definition(reorder_, buffers, threads);
  });
}

void ReorderPlan::check(const ReorderBuffers& buffers) const {
  if (reorder_.source.element_count() != 0) check_buffers(reorder_, buffers);
}

const char* ReorderPlan::kernel_name() const {
  return dense_ ? dense_->kernel_name() : scalar_name;
}

}  // namespace pool
