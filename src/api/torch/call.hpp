// One call of one of PyTorch's pooling operators.
#pragma once

#include <optional>
#include <vector>

#include "api/torch/tensor.hpp"
#include "pool/pool.h"

namespace pool::torch {

// What an operator computes, in the terms of pool.h.
struct Kind {
  uint32_t operation;
  uint32_t reduction;
  uint32_t window;
  bool has_indices;
};

// What PyTorch's own kernel was seen to do. It differs between operators, and between releases.
struct Habits {
  uint32_t types = 0;  // bit n stands for Runtime::float_types[n]
  bool keeps_channels_last = false;
};

using List = std::vector<int64_t>;

// Arguments that an operator lacks keep these values.
struct Call {
  Tensor input;
  Tensor gradient;
  Tensor indices;
  List kernel;
  List stride;
  List padding;
  std::optional<List> dilation;
  List output_size;
  bool ceil_mode = false;
  bool counts_padding = true;
  std::optional<int64_t> divisor;
};

struct Results {
  Tensor values;
  Tensor indices;
};

}  // namespace pool::torch
