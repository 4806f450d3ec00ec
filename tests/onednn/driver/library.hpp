// Any library with the ABI of MKL-DNN 1.0, oneDNN 2.x or oneDNN 3.x, loaded privately by path.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "onednn/driver/abi.hpp"

namespace pool::test::onednn {

// An object of a library, which its last copy destroys; null unless `status` is success.
struct Object {
  Status status = success;
  std::shared_ptr<void> owner;

  void* get() const { return owner.get(); }
  explicit operator bool() const { return owner != nullptr; }
};

// A tensor as a client asks for it.
struct TensorSpec {
  Sizes sizes;
  Type type = f32;
  std::string tag = "plain";  // also "last", "8", "16" and so on, "any", or spelled as "aBcd8b"
  Sizes strides = {};         // if given, they replace the tag
  Sizes parent = {};          // if given, the tensor is cut from one of these sizes
  Sizes corner = {};
};

class Library {
 public:
  Library(const std::string& path, int generation);

  int generation() const { return generation_; }
  void* engine() const { return engine_.get(); }
  void* stream() const { return stream_.get(); }

  void* symbol(const std::string& name) const;
  // Names go without their prefix. Arguments must have the exact types of the ABI.
  template <class Result = Status, class... Arguments>
  Result call(const std::string& name, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(symbol(name))(arguments...);
  }
  // For calls whose first argument receives an object that `kind`_destroy frees.
  template <class... Arguments>
  Object create(const std::string& kind, const std::string& name, Arguments... arguments) const {
    void* object = nullptr;
    const Status status = call(name, &object, arguments...);
    return status == success ? own(kind, object) : Object{status, nullptr};
  }
  Object own(const std::string& kind, void* object) const;

  // For calls that make a memory descriptor, under their names before and from 3.0.
  template <class... Arguments>
  Object make_descriptor(const std::string& old_name, const std::string& new_name,
                         Arguments... arguments) const {
    if (generation_ == 3) return create("memory_desc", "memory_desc_" + new_name, arguments...);
    auto fields = std::make_shared<Fields>();
    const Status status = call("memory_desc_" + old_name, fields.get(), arguments...);
    return {status, status == success ? fields : nullptr};
  }
  Object descriptor(const TensorSpec& spec) const;
  Object descriptor(const Sizes& sizes, Type type, int tag) const;
  Object view(const Object& parent, const Sizes& sizes, const Sizes& corner) const;
  Object zero_descriptor() const;
  Fields fields(const void* descriptor) const;
  Object memory(const void* descriptor, void* data) const;

  // The tags that are spelled with letters, by name.
  const std::map<std::string, int>& tags() const { return tags_; }

  // Makes calls to `name` go to another function of the loaded file, given by its full name.
  void redirect(const std::string& name, const std::string& function);

 private:
  void* find(const std::string& function) const;

  void* handle_;
  int generation_;
  std::map<std::string, void*> redirections_;
  std::map<std::string, int> tags_;
  Object engine_;
  Object stream_;
};

// Pads an array to the length of the ABI's, which libraries may copy whole. Empty gives null.
class Array {
 public:
  explicit Array(const Sizes& values);
  const int64_t* get() const { return values_.empty() ? nullptr : values_.data(); }

 private:
  Sizes values_;
};

std::string to_text(const Sizes& values);
std::string to_text(const Dims& values, int count);
std::string to_text(const Fields& fields);
std::string to_text(const TensorSpec& spec);

}  // namespace pool::test::onednn
