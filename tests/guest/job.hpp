// A pooling of ones, whose maxima and means are ones. It calls nothing, so it serves hosts that
// load the library by path.
#pragma once

#include <algorithm>
#include <vector>

#include "pool/pool.h"

namespace pool::test {

struct Job {
  // The default is large enough to be shared among threads.
  explicit Job(int64_t width = 128, int64_t kernel = 2, uint32_t layout = POOL_LAYOUT_PLAIN)
      : input(image(width, layout)),
        output(image((width - kernel) / stride + 1, layout)),
        source(channels * width * width, 1),
        result(channels * output.shape[2] * output.shape[3]) {
    desc.struct_size = sizeof desc;
    std::fill_n(desc.kernel_size, 2, kernel);
    std::fill_n(desc.stride, 2, stride);
  }

  // Whether `compute`, which is some library's pool_compute, gives the right result.
  bool succeeds_with(decltype(pool_compute)* compute) {
    std::ranges::fill(result, 0);
    return compute(&desc, &input, source.data(), &output, result.data(), nullptr) == POOL_SUCCESS &&
           is_done();
  }

  bool is_done() const { return std::ranges::count(result, 1) == std::ssize(result); }

  pool_desc_t desc{};
  pool_tensor_t input;
  pool_tensor_t output;
  std::vector<float> source;
  std::vector<float> result;

 private:
  static constexpr int64_t channels = 32;
  static constexpr int64_t stride = 2;

  static pool_tensor_t image(int64_t width, uint32_t layout) {
    pool_tensor_t tensor{};
    tensor.struct_size = sizeof tensor;
    tensor.data_type = POOL_F32;
    tensor.layout = layout;
    tensor.rank = 4;
    std::ranges::copy(std::initializer_list<int64_t>{1, channels, width, width}, tensor.shape);
    return tensor;
  }
};

}  // namespace pool::test
