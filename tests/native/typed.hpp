// Pooling a row of elements of any type.
#pragma once

#include "native/support.hpp"

namespace pool::test {

template <class Output, class Input>
std::vector<Output> pool_row(const pool_desc_t& desc, const pool_tensor_t& input,
                             const std::vector<Input>& values, uint32_t output_type) {
  pool_tensor_t output = input;
  EXPECT_EQ(pool_infer_output(&desc, &input, &output), POOL_SUCCESS) << pool_last_error();
  output.data_type = output_type;
  std::vector<Output> results(output.shape[2], 77);
  EXPECT_EQ(pool_compute(&desc, &input, values.data(), &output, results.data(), nullptr),
            POOL_SUCCESS)
      << pool_last_error();
  return results;
}

template <class Output, class Input>
std::vector<Output> pool_row(const pool_desc_t& desc, uint32_t input_type,
                             const std::vector<Input>& values, uint32_t output_type) {
  return pool_row<Output>(desc,
                          tensor_of({1, 1, std::ssize(values)}, POOL_LAYOUT_PLAIN, input_type),
                          values, output_type);
}

template <class T>
std::vector<T> pool_row(const pool_desc_t& desc, uint32_t type, const std::vector<T>& values) {
  return pool_row<T, T>(desc, type, values, type);
}

// Windows of two elements that do not overlap.
inline pool_desc_t pairs(uint32_t reduction) {
  return desc_of(reduction, {.kernel = 2, .stride = 2});
}

}  // namespace pool::test
