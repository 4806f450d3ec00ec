// A tensor without its data.
#pragma once

#include "common/data_type.hpp"
#include "common/layout.hpp"

namespace pool {

// A stored value q stands for (q - zero_point) * scale. Floats keep the defaults.
struct Tensor {
  DataType type = DataType::f32;
  Layout layout;
  float scale = 1;
  int32_t zero_point = 0;
  bool is_boolean = false;  // of u8: any byte but 0 is read as 1
};

}  // namespace pool
