// The cycles of the native and Arm NN interfaces.
#include <pool/armnn.h>
#include <pool/pool.h>

#include <array>
#include <memory>

#include "core/resources/cycle.hpp"

#define CHECK(call) check(call, #call)

namespace pool::test {
namespace {

using Bytes = std::array<uint8_t, 4>;
constexpr Bytes source = {1, 2, 2, 3};

void check(pool_status_t status, const char* call) {
  if (status != POOL_SUCCESS) throw CallFailed{call, status == POOL_OUT_OF_MEMORY};
}

struct Pairs {
  explicit Pairs(uint32_t reduction) {
    desc.struct_size = sizeof(desc);
    desc.reduction = reduction;
    desc.kernel_size[0] = desc.stride[0] = 2;
    input.struct_size = output.struct_size = sizeof(input);
    input.data_type = POOL_U8;
    input.rank = 3;
    input.shape[0] = input.shape[1] = 1;
    input.shape[2] = 4;
    CHECK(pool_infer_output(&desc, &input, &output));
  }

  pool_desc_t desc{};
  pool_tensor_t input{};
  pool_tensor_t output{};
};

Bytes through_plan(const pool_desc_t& desc, const pool_tensor_t& input, const pool_tensor_t& output,
                   const Bytes& data, int64_t* indices) {
  pool_plan_t* plan = nullptr;
  CHECK(pool_plan_create(&desc, &input, &output, &plan));
  const std::unique_ptr<pool_plan_t, void (*)(pool_plan_t*)> owner(plan, pool_plan_destroy);
  Bytes result{};
  CHECK(pool_plan_execute(plan, data.data(), result.data(), indices));
  return result;
}

bool pools_and_unpools() {
  Pairs pairs(POOL_MAX);
  pairs.desc.indices = POOL_INDICES_PLANE;
  Bytes pooled{};
  std::array<int64_t, 2> indices{};
  CHECK(pool_compute(&pairs.desc, &pairs.input, source.data(), &pairs.output, pooled.data(),
                     indices.data()));
  pairs.desc.operation = POOL_UNPOOL;
  return through_plan(pairs.desc, pairs.output, pairs.input, pooled, indices.data()) ==
         Bytes{0, 2, 0, 3};
}

bool pools_as_armnn() {
  const pool_armnn_tensor_info_t input = {4, {1, 1, 4, 1}, POOL_ARMNN_QASYMM_U8, 0.3F, 0};
  pool_armnn_pooling2d_descriptor_t descriptor{};
  descriptor.pool_type = POOL_ARMNN_AVERAGE;
  descriptor.pool_width = descriptor.stride_x = 2;
  descriptor.pool_height = descriptor.stride_y = 1;
  descriptor.data_layout = POOL_ARMNN_NHWC;
  pool_armnn_tensor_info_t output{};
  CHECK(pool_armnn_pooling2d_infer_output(&input, &output, &descriptor));
  Bytes result{};
  CHECK(pool_armnn_pooling2d(source.data(), result.data(), &input, &output, &descriptor));
  int pairs = 0;
  const auto count = [](void* total, const char*, const char*) { ++*static_cast<int*>(total); };
  CHECK(pool_armnn_pooling2d_stringify(&descriptor, count, &pairs));
  return result == Bytes{2, 3} && pairs == 7;
}

}  // namespace

bool short_cycle() {
  const Pairs pairs(POOL_MEAN);
  return through_plan(pairs.desc, pairs.input, pairs.output, source, nullptr) == Bytes{2, 2};
}

bool thorough_cycle() { return short_cycle() && pools_and_unpools() && pools_as_armnn(); }

}  // namespace pool::test
