#include "library.hpp"

#include <dlfcn.h>

#include <array>

namespace bench {
namespace {

constexpr int cpu_engine = 1;
constexpr unsigned default_stream_flags = 1;

void* open_file(const std::string& path) {
  void* file = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (file == nullptr) throw std::runtime_error(dlerror());
  return file;
}

int find_generation(void* file, const std::string& path, int wanted) {
  constexpr std::array marks = {"mkldnn_pooling_forward_desc_init",
                                "dnnl_pooling_v2_forward_desc_init",
                                "dnnl_pooling_forward_primitive_desc_create"};
  for (int generation = 3; generation >= 1; --generation) {
    if ((wanted == 0 || wanted == generation) && dlsym(file, marks[generation - 1])) {
      return generation;
    }
  }
  throw std::runtime_error(path + " lacks the pooling calls of " +
                           (wanted == 0 ? "oneDNN" : "ABI generation " + std::to_string(wanted)));
}

// The codes differ between generations, and each release adds some.
std::map<std::string, int> list_tags(const Function& name_of_tag) {
  constexpr int first_tag = 2;
  constexpr int most_tags = 4096;
  std::map<std::string, int> codes;
  for (int code = first_tag; name_of_tag && code < most_tags; ++code) {
    const std::string name = name_of_tag.call<const char*>(code);
    if (name == "format_tag_last") break;
    codes.emplace(name, code);
  }
  return codes;
}

}  // namespace

std::string describe_status(int status) {
  constexpr std::array names = {"", " (out of memory)", " (invalid arguments)", " (unimplemented)"};
  return "status " + std::to_string(status) +
         (status > 0 && status < std::ssize(names) ? names[status] : "");
}

Library::Library(const std::string& path, int generation)
    : path_(path), file_(open_file(path)), generation_(find_generation(file_, path, generation)) {
  tag_codes_ = list_tags(find("fmt_tag2str"));
  engine_ = find("engine_create").create(engine_destroy_, cpu_engine, size_t{0});
  stream_ = find("stream_create").create(stream_destroy_, engine(), default_stream_flags);
}

void Library::load_bundled_runtime(const std::string& path) {
  const size_t slash = path.rfind('/');
  if (slash == path.npos) return;
  dlopen((path.substr(0, slash) + "/libstdc++.so.6").c_str(), RTLD_NOW | RTLD_LOCAL);
}

Handle Library::stream_on(void* thread_pool) const {
  return find("threadpool_interop_stream_create").create(stream_destroy_, engine(), thread_pool);
}

std::string Library::description() const {
  const int* version = find("version").call<const int*>();
  return path_ + " (" + (generation_ == 1 ? "MKL-DNN " : "oneDNN ") + std::to_string(version[0]) +
         "." + std::to_string(version[1]) + "." + std::to_string(version[2]) + " interface)";
}

void Library::disable_primitive_cache() const {
  if (const Function set_capacity = find("set_primitive_cache_capacity")) set_capacity.call(0);
}

int Library::tag_code(const std::string& letters) const {
  const auto entry = tag_codes_.find(letters);
  return entry == tag_codes_.end() ? 0 : entry->second;
}

Function Library::find(const std::string& name) const {
  const std::string symbol = (generation_ == 1 ? "mkldnn_" : "dnnl_") + name;
  return {dlsym(file_, symbol.c_str()), symbol};
}

Function Library::find(const char* first, const char* second, const char* third) const {
  return find(std::array{first, second, third}[generation_ - 1]);
}

}  // namespace bench
