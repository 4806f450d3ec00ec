// The few calls of oneDNN's C ABI that the tool needs, in three generations, found at run time.
#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace bench {

// The library declines to create something.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Handle = std::shared_ptr<void>;

// Such as "status 3 (unimplemented)".
std::string describe_status(int status);

// A C function. The caller passes arguments of exactly the types that it takes.
class Function {
 public:
  Function() = default;
  Function(void* address, std::string name) : address_(address), name_(std::move(name)) {}

  explicit operator bool() const { return address_ != nullptr; }

  template <class Result = int, class... Arguments>
  Result call(Arguments... arguments) const {
    if (address_ == nullptr) throw Refusal("the library has no " + name_);
    return reinterpret_cast<Result (*)(Arguments...)>(address_)(arguments...);
  }

  // Turns a bad status into an exception.
  template <class Error = Refusal, class... Arguments>
  void require(Arguments... arguments) const {
    const int status = call(arguments...);
    if (status != 0) throw Error(name_ + " returned " + describe_status(status));
  }

  // For a function that returns a new object through its first argument.
  template <class... Arguments>
  Handle create(const Function& destroy, Arguments... arguments) const {
    void* object = nullptr;
    require(&object, arguments...);
    return {object, [&destroy](void* doomed) { destroy.call(doomed); }};
  }

 private:
  void* address_ = nullptr;
  std::string name_;
};

// Stays loaded until the process ends, as its threads may.
class Library {
 public:
  // Generation 0 picks the newest that the file has.
  Library(const std::string& path, int generation);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  // A library that ships its own C++ run time needs that copy to be the first in the process.
  static void load_bundled_runtime(const std::string& path);

  int generation() const { return generation_; }
  void* engine() const { return engine_.get(); }
  void* stream() const { return stream_.get(); }
  Handle stream_on(void* thread_pool) const;
  // Path and version.
  std::string description() const;
  void disable_primitive_cache() const;
  // For a tag such as aBcd16b; zero if the library has none.
  int tag_code(const std::string& letters) const;

 private:
  Function find(const std::string& name) const;
  // By its name in each generation.
  Function find(const char* first, const char* second, const char* third) const;

  std::string path_;
  void* file_;
  int generation_;

 public:
  const Function describe_memory =
      find("memory_desc_init_by_tag", "memory_desc_init_by_tag", "memory_desc_create_with_tag");
  const Function describe_strided_memory =
      find("memory_desc_init_by_strides", "memory_desc_init_by_strides",
           "memory_desc_create_with_strides");
  const Function describe_forward =
      find("pooling_forward_desc_init", "pooling_v2_forward_desc_init",
           "pooling_forward_primitive_desc_create");
  const Function describe_backward =
      find("pooling_backward_desc_init", "pooling_v2_backward_desc_init",
           "pooling_backward_primitive_desc_create");
  const Function describe_reorder = find("reorder_primitive_desc_create");
  const Function memory_desc_destroy = find("memory_desc_destroy");
  const Function memory_desc_get_size = find("memory_desc_get_size");
  const Function memory_create = find("memory_create");
  const Function memory_destroy = find("memory_destroy");
  const Function attr_create = find("primitive_attr_create");
  const Function attr_set_post_ops = find("primitive_attr_set_post_ops");
  const Function attr_set_accumulation = find("primitive_attr_set_accumulation_mode");
  const Function attr_destroy = find("primitive_attr_destroy");
  const Function post_ops_create = find("post_ops_create");
  const Function append_eltwise = find("post_ops_append_eltwise");
  const Function append_binary = find("post_ops_append_binary");
  const Function post_ops_destroy = find("post_ops_destroy");
  const Function primitive_desc_create = find("primitive_desc_create");
  const Function primitive_desc_query = find("primitive_desc_query");
  const Function primitive_desc_query_md = find("primitive_desc_query_md");
  const Function primitive_desc_destroy = find("primitive_desc_destroy");
  const Function primitive_create = find("primitive_create");
  const Function primitive_execute = find("primitive_execute");
  const Function primitive_destroy = find("primitive_destroy");
  const Function stream_wait = find("stream_wait");

 private:
  const Function engine_destroy_ = find("engine_destroy");
  const Function stream_destroy_ = find("stream_destroy");
  std::map<std::string, int> tag_codes_;
  Handle engine_;
  Handle stream_;
};

}  // namespace bench
