// A plan that frees itself, and a blank execution.
#pragma once

#include <memory>

#include "native/support.hpp"

namespace pool::test {

using OwnedPlan = std::unique_ptr<pool_plan_t, decltype(&pool_plan_destroy)>;

inline OwnedPlan plan_of(const pool_desc_t& desc, const pool_tensor_t& input,
                         const pool_tensor_t& output) {
  pool_plan_t* plan = nullptr;
  EXPECT_EQ(pool_plan_create(&desc, &input, &output, &plan), POOL_SUCCESS) << pool_last_error();
  return {plan, pool_plan_destroy};
}

inline pool_execution_t execution_of(const void* input, void* output,
                                     const void* forward_input = nullptr) {
  pool_execution_t execution{};
  execution.struct_size = sizeof execution;
  execution.input_data = input;
  execution.output_data = output;
  execution.forward_input_data = forward_input;
  return execution;
}

}  // namespace pool::test
