// The oneDNN that a call was meant for.
#pragma once

#include <optional>

#include "api/onednn/generation.hpp"
#include "api/onednn/stream.hpp"
#include "cpu/base/open_mp.hpp"

namespace pool::preload {

// Byte for byte dnnl_exec_arg_t.
struct Argument {
  int role;
  const void* memory;
};

// Its calls, with every handle as an untyped pointer. Each returns 0 for success.
struct RealLibrary {
  int (*execute)(const void* primitive, void* stream, int count, const Argument* arguments);

  // Whether we take pooling from it. If not, the rest is not to be used.
  bool is_served;
  onednn::Generation generation;  // with the library's own version
  std::optional<OpenMp> open_mp;  // the runtime that it uses, unless it is sequential or has a pool
  // Null unless it is built for a thread pool.
  int (*get_thread_pool)(void* stream, onednn::ThreadPool** pool);
  bool pool_keeps_order;

  int (*get_primitive_desc)(const void* primitive, const void** descriptor);
  int (*query)(const void* descriptor, int what, int index, void* result);
  int (*get_engine_kind)(const void* engine, int* kind);
  int (*get_data_handle)(const void* memory, void** data);
  int (*get_attributes)(const void* descriptor, const void** attributes);
  int (*get_post_ops)(const void* attributes, const void** post_ops);
  int (*post_op_count)(const void* post_ops);
  int (*get_binary)(const void* post_ops, int index, int* algorithm, const void** operand);
  // 2.x only.
  int (*get_scaled_eltwise)(const void* post_ops, int index, float* scale, int* algorithm,
                            float* alpha, float* beta);
  // 3.x only.
  int (*get_eltwise)(const void* post_ops, int index, int* algorithm, float* alpha, float* beta);
  int (*query_tensor)(const void* tensor, int what, void* result);
};

// The library that made `stream`, or else the one that the loader would have bound the code at
// `caller` to. Null if there is none. The library stays loaded from then on.
const RealLibrary* find_real_library(const void* stream, const void* caller) noexcept;

}  // namespace pool::preload
