#include "cpu/ops/unpool/unpool.hpp"

#include <cmath>

#include "common/error.hpp"
#include "common/overlap.hpp"
#include "cpu/ops/unpool/reference.hpp"
#include "cpu/ops/unpool/strided.hpp"
#include "cpu/ops/verbose.hpp"

namespace pool {
namespace {

void check_buffers(const Unpool& unpool, const Buffers& buffers) {
  const PlacedTensor input{unpool.input.layout, unpool.input.type, buffers.input};
  const PlacedTensor indices{unpool.input.layout, DataType::s64, buffers.indices};
  const PlacedTensor output{unpool.output.layout, unpool.output.type, buffers.output};
  POOL_REQUIRE(output.base != nullptr || output.layout.element_count() == 0,
               "the output has no data");
  if (input.layout.element_count() == 0) return;
  POOL_REQUIRE(input.base != nullptr, "the input has no data");
  POOL_REQUIRE(indices.base != nullptr, "the index tensor has no data");
  POOL_REQUIRE(output.layout.element_count() != 0,
               "the output is empty, so all indices lie outside it");
  POOL_REQUIRE(!may_overlap(input, output), "the output overlaps the input");
  POOL_REQUIRE(!may_overlap(indices, output), "the output overlaps the indices");
}

}  // namespace

UnpoolPlan::UnpoolPlan(const Unpool& unpool) : unpool_(unpool) {
  const auto& [input, output, index_kind] = unpool;
  validate(input.layout, DataType::s64, "the input or its indices");
  validate(output.layout, output.type, "the output");
  POOL_REQUIRE(index_kind >= IndexKind::plane, "unpooling needs indices");
  POOL_REQUIRE(input.layout.sizes[0] == output.layout.sizes[0] &&
                   input.layout.sizes[1] == output.layout.sizes[1],
               "the input and the output differ in batch or channels");
  POOL_REQUIRE(!may_overlap_itself(output.layout),
               "the strides of the output make its elements overlap");
  POOL_SUPPORT(output.layout.padded_offsets == Dims{}, "the output cannot have padded offsets");
  const DataTypeTraits type = traits(input.type);
  POOL_REQUIRE(std::isfinite(input.scale) && input.scale > 0,
               "the scale of the input must be positive and finite");
  POOL_REQUIRE(type.is_float ? input.scale == 1 && input.zero_point == 0
                             : input.zero_point >= type.lowest && input.zero_point <= type.highest,
               "the scale or zero point of the input does not suit its type, %s", type.name);
  POOL_SUPPORT(input.type == output.type && input.scale == output.scale &&
                   input.zero_point == output.zero_point,
               "unpooling keeps the input's type, scale and zero point");
}

void UnpoolPlan::execute(const Buffers& buffers, const Threads& threads) const {
  check_buffers(unpool_, buffers);
  execute_and_report(unpool_, kernel_name, [&] {
    if (unpool_.input.layout.element_count() != 0) {
      if (try_strided_unpool(unpool_, buffers, threads)) return;
      if (verbosity() >= 2) {
        print_note(
            "unpooling goes element by element: an index leaves its plane, or a layout "
            "has unusual blocks or padding");
      }
    }
    unpool_by_definition(unpool_, buffers);
  });
}

}  // namespace pool
