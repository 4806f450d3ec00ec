// Linked with --wrap, so that our own calls of operator new can be made to fail.
#include <new>

#include "native/support.hpp"

namespace {
thread_local bool allocations_fail = false;
}

void* real_new(size_t bytes) asm("__real_" OPERATOR_NEW);
void* wrapped_new(size_t bytes) asm("__wrap_" OPERATOR_NEW);
void* wrapped_new(size_t bytes) {
  if (allocations_fail) throw std::bad_alloc();
  return real_new(bytes);
}

namespace pool::test {
namespace {

TEST(Allocation, OnlyCreatingAPlanNeedsMemory) {
  const pool_desc_t desc = desc_of(POOL_SUM, {.kernel = 2});
  const pool_tensor_t input = tensor_of({1, 1, 2});
  const pool_tensor_t output = tensor_of({1, 1, 1});
  const Values x = {1, 2};
  float y = 0;
  pool_plan_t* plan = nullptr;

  allocations_fail = true;
  const pool_status_t planned = pool_plan_create(&desc, &input, &output, &plan);
  const pool_status_t computed = pool_compute(&desc, &input, x.data(), &output, &y, nullptr);
  allocations_fail = false;

  EXPECT_TRUE(refuses(planned, "out of memory", POOL_OUT_OF_MEMORY));
  EXPECT_EQ(plan, nullptr);
  EXPECT_EQ(computed, POOL_SUCCESS);
  EXPECT_EQ(y, 3);
}

}  // namespace
}  // namespace pool::test
