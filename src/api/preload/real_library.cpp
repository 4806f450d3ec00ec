#include "api/preload/real_library.hpp"

#include <dlfcn.h>
#include <strings.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace pool::preload {
namespace {

constexpr const char* execute_name = "dnnl_primitive_execute";

// Byte for byte dnnl_version_t.
struct Version {
  int major;
  int minor;
  int patch;
  const char* hash;
  unsigned cpu_runtime;
  unsigned gpu_runtime;
};
enum Runtime : unsigned { sequential = 1, open_mp = 2, tbb = 4, thread_pool = 8 };
constexpr std::pair first_with_ordered_pools = {3, 11};

bool is_switched_off() {
  const char* value = std::getenv("POOL_PRELOAD");
  if (value == nullptr) return false;
  for (const char* word : {"0", "off", "false", "no"}) {
    if (strcasecmp(value, word) == 0) return true;
  }
  return false;
}

template <class Function>
bool bind(Function*& function, void* handle, const char* name) {
  function = reinterpret_cast<Function*>(dlsym(handle, name));
  return function != nullptr;
}

// The handle is never closed, so that what we keep of the object stays true.
void* object_holding(const void* address) {
  Dl_info info;
  return dladdr(address, &info) != 0 ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

bool bind_open_mp(RealLibrary& library, void* handle) {
  OpenMpCalls calls = {};
  if (bind(calls.parallel, handle, "GOMP_parallel") &&
      bind(calls.get_max_threads, handle, "omp_get_max_threads") &&
      bind(calls.get_thread_limit, handle, "omp_get_thread_limit") &&
      bind(calls.in_parallel, handle, "omp_in_parallel") &&
      bind(calls.get_num_threads, handle, "omp_get_num_threads") &&
      bind(calls.get_thread_num, handle, "omp_get_thread_num")) {
    library.open_mp.emplace(calls);
  }
  return library.open_mp.has_value();
}

bool bind_thread_pool(RealLibrary& library, void* handle) {
  // A pool takes a std::function, so the library must have been built with libstdc++, as we are.
  return dlsym(handle, "_ZSt25__throw_bad_function_callv") != nullptr &&
         bind(library.get_thread_pool, handle, "dnnl_threadpool_interop_stream_get_threadpool");
}

// False for SYCL, whose streams may hold work that has not finished.
bool bind_threads(RealLibrary& library, void* handle, unsigned runtime) {
  if (runtime == sequential) return true;
  if (runtime == thread_pool) return bind_thread_pool(library, handle);
  if (runtime != open_mp && runtime != tbb) return false;
  // In the order in which the loader searched for the library itself.
  if (bind_open_mp(library, RTLD_DEFAULT) || bind_open_mp(library, handle)) return true;
  void* system_runtime = dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL);
  return system_runtime != nullptr && bind_open_mp(library, system_runtime);
}

bool bind_queries(RealLibrary& library, void* handle) {
  const onednn::Generation& generation = library.generation;
  constexpr const char* eltwise_name = "dnnl_post_ops_get_params_eltwise";
  return bind(library.get_primitive_desc, handle, "dnnl_primitive_get_primitive_desc") &&
         bind(library.query, handle, "dnnl_primitive_desc_query") &&
         bind(library.get_engine_kind, handle, "dnnl_engine_get_kind") &&
         bind(library.get_data_handle, handle, "dnnl_memory_get_data_handle") &&
         bind(library.get_attributes, handle, "dnnl_primitive_desc_get_attr") &&
         bind(library.get_post_ops, handle, "dnnl_primitive_attr_get_post_ops") &&
         bind(library.post_op_count, handle, "dnnl_post_ops_len") &&
         bind(library.get_binary, handle, "dnnl_post_ops_get_params_binary") &&
         (generation.has_scaled_eltwise ? bind(library.get_scaled_eltwise, handle, eltwise_name)
                                        : bind(library.get_eltwise, handle, eltwise_name)) &&
         (!generation.has_opaque_descriptors ||
          bind(library.query_tensor, handle, "dnnl_memory_desc_query"));
}

RealLibrary inspect(void* execute) {
  RealLibrary library{};
  library.execute = reinterpret_cast<decltype(library.execute)>(execute);
  void* handle = object_holding(execute);
  const Version* (*get_version)() = nullptr;
  if (is_switched_off() || handle == nullptr || !bind(get_version, handle, "dnnl_version"))
    return library;
  const Version& version = *get_version();
  // Older versions have a shorter struct, and libpool needs no help.
  if ((version.major != 2 && version.major != 3) || std::strcmp(version.hash, "libpool") == 0)
    return library;
  library.generation = version.major == 2 ? onednn::dnnl2::generation : onednn::dnnl3::generation;
  library.generation.minor = version.minor;
  library.generation.patch = version.patch;
  library.pool_keeps_order = std::pair(version.major, version.minor) >= first_with_ordered_pools;
  library.is_served =
      bind_queries(library, handle) && bind_threads(library, handle, version.cpu_runtime);
  return library;
}

// A list that only grows, by a few entries for each library. It has no lock to be held across a
// fork or to contend with the loader's, and no destructor to run while other threads still call.
struct Entry {
  const void* key;  // an address within the library
  RealLibrary library;
  const Entry* next;
};
std::atomic<const Entry*> entries = nullptr;

const RealLibrary* recall(const void* key) {
  for (const Entry* entry = entries.load(); entry != nullptr; entry = entry->next) {
    if (entry->key == key) return &entry->library;
  }
  return nullptr;
}

const RealLibrary* remember(const void* key, void* execute) {
  auto* entry = new (std::nothrow) Entry{key, inspect(execute), entries.load()};
  if (entry == nullptr) return nullptr;
  while (!entries.compare_exchange_weak(entry->next, entry)) {
  }
  return &entry->library;
}

// The definition that the object holding `address` has or depends on, unless that is ours.
void* execute_seen_from(const void* address) {
  void* handle = object_holding(address);
  void* execute = handle != nullptr ? dlsym(handle, execute_name) : nullptr;
  return execute != nullptr && object_holding(execute) != object_holding(&entries) ? execute
                                                                                   : nullptr;
}

}  // namespace

const RealLibrary* find_real_library(const void* stream, const void* caller) noexcept {
  // oneDNN's streams have virtual functions, so their first word points into the library that made
  // them. Unlike the return address, that survives a tail call.
  if (stream != nullptr) {
    const void* table = *static_cast<const void* const*>(stream);
    if (const RealLibrary* known = recall(table)) return known;
    if (void* execute = execute_seen_from(table)) return remember(table, execute);
  }
  void* execute = dlsym(RTLD_NEXT, execute_name);
  if (execute == nullptr) execute = execute_seen_from(caller);
  if (execute == nullptr) return nullptr;
  const RealLibrary* known = recall(execute);
  return known != nullptr ? known : remember(execute, execute);
}

}  // namespace pool::preload
