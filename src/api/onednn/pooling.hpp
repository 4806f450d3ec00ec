// oneDNN's pooling, and its translation into a Problem.
#pragma once

#include <array>

#include "api/onednn/attributes.hpp"
#include "api/onednn/memory_desc.hpp"
#include "common/problem.hpp"

namespace pool::onednn {

// Byte for byte 2.x's pooling_v2 descriptor; the older one ends before `dilation`. The tensors
// are as the caller gave them, so they may have format `any`.
struct PoolingDesc {
  int primitive_kind = 0;
  int prop_kind = prop_kind::undef;
  int algorithm = 0;
  MemoryDesc source;
  MemoryDesc source_gradient;
  MemoryDesc destination;
  MemoryDesc destination_gradient;
  Dims strides{};
  Dims kernel{};
  Dims pad_before{};
  Dims pad_after{};
  int accumulator_type = data_type::undef;
  Dims dilation{};  // 0 is dense

  bool is_forward() const { return prop_kind != prop_kind::backward_data; }
  const MemoryDesc& given_source() const { return is_forward() ? source : source_gradient; }
  const MemoryDesc& given_destination() const {
    return is_forward() ? destination : destination_gradient;
  }
};
static_assert(sizeof(PoolingDesc) == 3288);

// The arguments of a call that describes pooling. Null `dilation` is dense, and null `pad_after`
// means `pad_before`.
struct PoolingArguments {
  Direction direction;
  int prop_kind;  // unused going backward
  int algorithm;
  const MemoryDesc* source;  // going backward, the gradients
  const MemoryDesc* destination;
  const int64_t* strides;
  const int64_t* kernel;
  const int64_t* dilation;
  const int64_t* pad_before;
  const int64_t* pad_after;
};

// Validates the arguments by oneDNN's rules.
PoolingDesc describe_pooling(const Generation& generation, const PoolingArguments& arguments);

// A primitive's tensors with every layout decided; going backward, the gradients.
struct Tensors {
  MemoryDesc source;
  MemoryDesc destination;
  MemoryDesc workspace;  // of rank 0 if there is none
};

// These expect what describe_pooling returned. `hint` is the forward pass, or null.
Tensors choose_tensors(const Generation& generation, const PoolingDesc& desc, const Tensors* hint);
void choose_operand_layouts(PostOps& post_ops, const MemoryDesc& destination);
Problem to_problem(const Generation& generation, const PoolingDesc& desc, const Tensors& tensors,
                   const Attributes& attributes);

}  // namespace pool::onednn
