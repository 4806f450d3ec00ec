// Our kernels for PyTorch's operators, and their place in its dispatcher.
#pragma once

#include <string_view>

#include "api/torch/call.hpp"

namespace pool::torch {

// Registers our kernel for the operator aten::`name`, or throws.
void take_over(std::string_view name, const Habits& habits);

// While off, as at first, our kernels pass every call on to PyTorch's. Safe beside running calls.
void set_enabled(bool enabled);

// Gives every operator back to the kernel that it had. No call may be running.
void restore();

}  // namespace pool::torch
