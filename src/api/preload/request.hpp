// Reads a pooling out of the real library's primitive, by its public queries alone.
#pragma once

#include <span>

#include "api/onednn/pooling.hpp"
#include "api/preload/real_library.hpp"
#include "cpu/plan/schedule.hpp"

namespace pool::preload {

// The primitive's descriptor if it pools on the CPU, otherwise null.
const void* cpu_pooling_descriptor(const RealLibrary& library, const void* primitive) noexcept;

// One execution. Making it refuses whatever we do not understand.
struct Request {
  Request(const RealLibrary& library, const void* descriptor, std::span<const Argument> arguments);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  onednn::Tensors tensors;
  onednn::PoolingDesc pooling;
  onednn::Attributes attributes;
  std::array<OperandBuffers, max_post_ops> operands;
  Buffers buffers;
};

}  // namespace pool::preload
