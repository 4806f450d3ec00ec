// Short ways to describe, fill and read tensors through pool.h.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "pool/pool.h"

namespace pool::test {

using Shape = std::vector<int64_t>;
using Values = std::vector<float>;  // in row-major order, whatever the layout

pool_tensor_t tensor_of(const Shape& shape, uint32_t layout = POOL_LAYOUT_PLAIN,
                        uint32_t data_type = POOL_F32);

// The same window along every axis.
struct WindowSizes {
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;
  uint32_t rounding = POOL_ROUNDING_FLOOR;
  uint32_t convention = POOL_CONVENTION_PYTORCH;
};
pool_desc_t desc_of(uint32_t reduction, const WindowSizes& window);

// The offset in elements of each element, in row-major order; worked out without the library.
std::vector<int64_t> offsets_of(const pool_tensor_t& tensor);

struct Result {
  Shape shape;
  Values values;
  std::vector<int64_t> indices;
};

// Runs an f32 operation between guard pages. `indices` are those that it reads, if any.
Result compute(const pool_desc_t& desc, const pool_tensor_t& input, const pool_tensor_t& output,
               const Values& values, const std::vector<int64_t>& indices = {});

// Into the inferred output.
Result compute(const pool_desc_t& desc, const pool_tensor_t& input, const Values& values);

// Calls `body` once for each instruction set that can run here.
void for_each_isa(const std::function<void()>& body);

// Whether a call failed with `expected` and a message that holds `cause`.
testing::AssertionResult refuses(pool_status_t status, const char* cause,
                                 pool_status_t expected = POOL_INVALID_ARGUMENT);

}  // namespace pool::test
