// Whether tensors share memory.
#pragma once

#include "common/layout.hpp"

namespace pool {

// Both tests err on the side of "may": they pass every view cut from one dense parent.

bool may_overlap_itself(const Layout& layout);

struct PlacedTensor {
  const Layout& layout;
  DataType type;
  const void* base;
};
bool may_overlap(const PlacedTensor& first, const PlacedTensor& second);

// Refuses a null base, unless the tensor is empty.
void require_data(const PlacedTensor& tensor, const char* name);

}  // namespace pool
