#include "api/torch/runtime.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace pool::torch {
namespace {

template <class Function>
void find(Function*& function, const char* name) {
  function = reinterpret_cast<Function*>(find_symbol(name));
}

int32_t constant(const char* name) { return reinterpret_cast<int32_t (*)()>(find_symbol(name))(); }

void find_stable_functions() {
  find(runtime.open_library, "aoti_torch_library_init_impl");
  find(runtime.add_kernel, "torch_library_impl");
  find(runtime.close_library, "aoti_torch_delete_library_object");
  find(runtime.list_size, "torch_list_size");
  find(runtime.list_item, "torch_list_get_item");
  find(runtime.delete_list, "torch_delete_list");
  find(runtime.new_undefined, "aoti_torch_new_uninitialized_tensor");
  find(runtime.new_strided, "aoti_torch_empty_strided");
  find(runtime.delete_tensor, "aoti_torch_delete_tensor_object");
  find(runtime.copy, "aoti_torch_copy_");
  find(runtime.rank_of, "aoti_torch_get_dim");
  find(runtime.sizes_of, "aoti_torch_get_sizes");
  find(runtime.strides_of, "aoti_torch_get_strides");
  find(runtime.type_of, "aoti_torch_get_dtype");
  find(runtime.device_of, "aoti_torch_get_device_type");
  find(runtime.data_of, "torch_get_const_data_ptr");
  find(runtime.thread_count, "torch_get_num_threads");
  find(runtime.parallel_for, "torch_parallel_for");
  find(runtime.records_gradients, "aoti_torch_grad_mode_is_enabled");
}

void find_mangled_functions() {
  find(runtime.has_dispatch_mode, "_ZN3c104impl21dispatch_mode_enabledEv");
  find(runtime.has_python_dispatch, "_ZN2at4impl19tensor_has_dispatchERKNS_6TensorE");
  find(runtime.is_negated, "_ZN2at6native6is_negERKNS_6TensorE");
  find(runtime.is_implicit_zero, "_ZN2at6native14_is_zerotensorERKNS_6TensorE");
  find(runtime.requires_gradient, "_ZNK3c1010TensorImpl13requires_gradEv");
  find(runtime.tangent_of, "_ZNK3c1010TensorImpl8_fw_gradEmRKN2at10TensorBaseE");
  find(runtime.global_context, "_ZN2at13globalContextEv");
  find(runtime.wants_determinism, "_ZNK2at7Context23deterministicAlgorithmsEv");
  runtime.has_names = reinterpret_cast<decltype(runtime.has_names)>(
      dlsym(runtime.library, "_ZN2at4impl9has_namesEPKN3c1010TensorImplE"));
}

void find_constants() {
  runtime.cpu = constant("aoti_torch_device_type_cpu");
  runtime.float_types[0] = constant("aoti_torch_dtype_float32");
  runtime.float_types[1] = constant("aoti_torch_dtype_float64");
  runtime.float_types[2] = constant("aoti_torch_dtype_float16");
  runtime.float_types[3] = constant("aoti_torch_dtype_bfloat16");
  runtime.index_type = constant("aoti_torch_dtype_int64");
  // Objects point past the table's offset to the top and its type information.
  runtime.plain_virtual_table = static_cast<void**>(find_symbol("_ZTVN3c1010TensorImplE")) + 2;
  RawTensor* undefined = nullptr;
  if (runtime.new_undefined(&undefined) != 0) throw std::bad_alloc();
  runtime.undefined_implementation = undefined->implementation;
  runtime.delete_tensor(undefined);
}

}  // namespace

Runtime runtime = {};

void* find_symbol(const std::string& name) {
  void* const address = dlsym(runtime.library, name.c_str());
  if (address == nullptr) throw std::runtime_error("this PyTorch has no " + name);
  return address;
}

void load_runtime(const char* path) {
  runtime.library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
  if (runtime.library == nullptr) throw std::runtime_error(std::string(path) + " is not loaded");
  find_stable_functions();
  find_mangled_functions();
  find_constants();
}

}  // namespace pool::torch
