// The parts of PyTorch that are called, found by name in the copy that is loaded. Nothing is built
// against its headers, so one binary serves every release.
//
// Its stable C interface registers kernels and makes tensors. That has no way back to a kernel that
// was overridden, and turns exceptions into numbers, so a few C++ functions are called as well.
// Their mangled names spell their arguments: one that changes is not found, and is never miscalled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace pool::torch {

// The layout of at::Tensor, which is returned through memory because it has a destructor.
struct RawTensor {
  ~RawTensor() {}  // NOLINT(modernize-use-equals-default)
  void* implementation;
};

// The layout of c10::IntArrayRef.
struct RawList {
  const int64_t* data;
  size_t size;
};

// PyTorch is built with libstdc++, whichever library we are. This is its std::tuple of two tensors,
// which holds the last first.
struct RawPair {
  RawTensor second;
  RawTensor first;
};

// The layout of its std::optional<int64_t>.
struct RawOptional {
  int64_t value;
  bool has_value;
};

using StackValue = uint64_t;
using BoxedKernel = void (*)(StackValue* stack, uint64_t arguments, uint64_t results);

// The C functions return 0 for success.
struct Runtime {
  // The stack's conventions are those of release 2.10.
  static constexpr uint64_t interface_version = uint64_t{2} << 56 | uint64_t{10} << 48;

  int32_t (*open_library)(const char* space, const char* key, const char* file, uint32_t line,
                          void** library);
  int32_t (*add_kernel)(void* library, const char* name, BoxedKernel kernel, uint64_t version);
  int32_t (*close_library)(void* library);

  int32_t (*list_size)(void* list, size_t* size);
  int32_t (*list_item)(void* list, size_t number, StackValue* item);
  int32_t (*delete_list)(void* list);

  int32_t (*new_undefined)(RawTensor** tensor);
  int32_t (*new_strided)(int64_t rank, const int64_t* sizes, const int64_t* strides, int32_t type,
                         int32_t device, int32_t device_number, RawTensor** tensor);
  int32_t (*delete_tensor)(RawTensor* tensor);
  int32_t (*copy)(RawTensor* to, RawTensor* from, int32_t is_asynchronous);
  int32_t (*rank_of)(RawTensor* tensor, int64_t* rank);
  int32_t (*sizes_of)(RawTensor* tensor, int64_t** sizes);
  int32_t (*strides_of)(RawTensor* tensor, int64_t** strides);
  int32_t (*type_of)(RawTensor* tensor, int32_t* type);
  int32_t (*device_of)(RawTensor* tensor, int32_t* device);
  int32_t (*data_of)(RawTensor* tensor, const void** data);

  int32_t (*thread_count)(uint32_t* count);
  int32_t (*parallel_for)(int64_t begin, int64_t end, int64_t grain,
                          void (*body)(int64_t begin, int64_t end, void* context), void* context);
  bool (*records_gradients)();

  // The C++ functions. A member function takes its object first.
  bool (*has_dispatch_mode)();
  bool (*has_python_dispatch)(const RawTensor& tensor);
  bool (*is_negated)(const RawTensor& tensor);
  bool (*is_implicit_zero)(const RawTensor& tensor);
  bool (*has_names)(const void* implementation);  // null in releases without named tensors
  bool (*requires_gradient)(const void* implementation);
  const RawTensor& (*tangent_of)(const void* implementation, uint64_t level, const RawTensor& self);
  void* (*global_context)();
  bool (*wants_determinism)(const void* context);

  const void* plain_virtual_table;  // every wrapper of a tensor has another
  const void* undefined_implementation;
  int32_t cpu;
  int32_t float_types[4];  // in the order of pool.h
  int32_t index_type;
  void* library;
};

extern Runtime runtime;

// `path` names the libtorch_cpu that is loaded. These two throw if something is missing.
void load_runtime(const char* path);
void* find_symbol(const std::string& name);

}  // namespace pool::torch
