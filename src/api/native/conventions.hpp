// The rules on which PyTorch, ONNX, oneDNN and Arm NN differ. docs/semantics.md has the same table.
#pragma once

#include "common/problem.hpp"

namespace pool::native {

// The rounding modes in which a rule about the output size holds.
enum class When : uint8_t { never, in_ceil_mode, always };

// A value below every element for max, and above every element for min.
enum class Bound : uint8_t { infinity, limit_of_type, limit_of_f32, zero };

struct Convention {
  When takes_oversized_kernel;  // one that exceeds the padded input by less than a stride
  When drops_last_window;       // if it starts past the data
  Divisor divisor;
  NanRule nan_rule;
  Bound extremum_start;
  Bound empty_extremum;
  Ties ties;
  IndexKind index_kind;
  bool rounds_stored_means = false;  // before it takes their zero point off
};

// For a POOL_CONVENTION_* value in range.
const Convention& convention(uint32_t number);

// Fills in what the convention settles, once the reduction and the tensors are set.
void apply(const Convention& rules, Problem& problem);

// Of a fixed window with explicit padding. `name` is the axis's name in messages.
int64_t output_size(const Convention& rules, const Axis& axis, bool ceil_mode, const char* name);

}  // namespace pool::native
