// Applies a problem's post-ops to runs of results, for any kernel that computes in f32.
#pragma once

#include "cpu/kernel.hpp"
#include "cpu/kernels/general/addressing.hpp"

POOL_BEGIN_VECTOR_CODE

// What apply_post_ops needs to know ahead. A kernel keeps it among its settings.
struct PostOpPlan {
  general::Order order;
  int64_t image_size;
  // Bit n is for post-op n: its operand holds the same elements in the same order as the results.
  uint32_t operands_in_order;
  uint32_t conditions_in_order;
};

// False only for an operand of type f64, with padded offsets, or blocked on more than its channels.
bool can_apply_post_ops(const Problem& problem);

// For results in the order of a dense layout with the destination's sizes and the given lanes.
PostOpPlan plan_post_ops(const Problem& problem, int64_t lanes);

// In place, on `count` results from element `first` of `image`; they may run on into later images.
// Padded lanes become zero. `values` may have any alignment, and nothing past the run is touched.
// Each post-op is one pass, so runs should be long yet fit the first-level cache. Takes 9 KB of
// stack.
void apply_post_ops(const Problem& problem, const PostOpPlan& plan, const OperandBuffers* operands,
                    int64_t image, int64_t first, int64_t count, float* values);

POOL_END_VECTOR_CODE
