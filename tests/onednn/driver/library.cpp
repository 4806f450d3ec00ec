#include "onednn/driver/library.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace pool::test::onednn {
namespace {

std::string spelling(const std::string& tag, size_t rank) {
  std::string letters = std::string("abcdefghijkl").substr(0, rank);
  if (tag == "plain" || (tag == "last" && rank < 3)) return letters;
  if (tag == "last") return "a" + letters.substr(2) + "b";
  if (std::isdigit(tag[0]) != 0) return "aB" + letters.substr(2) + tag + "b";
  return tag;
}

}  // namespace

Library::Library(const std::string& path, int generation)
    : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)), generation_(generation) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());
  constexpr int cpu = 1;
  constexpr unsigned default_flags = 1;
  engine_ = create("engine", "engine_create", cpu, size_t{0});
  stream_ = create("stream", "stream_create", engine(), default_flags);
  if (!stream_) throw std::runtime_error("no stream from " + path);
  for (int tag = 2; tag < 2000; ++tag) {
    const std::string name = call<const char*>("fmt_tag2str", tag);
    if (name.find_first_not_of("abcdefghijklABCDEFGHIJKL0123456789") == std::string::npos) {
      tags_.emplace(name, tag);
    }
  }
}

void* Library::find(const std::string& function) const {
  void* address = dlsym(handle_, function.c_str());
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

void* Library::symbol(const std::string& name) const {
  const auto redirection = redirections_.find(name);
  if (redirection != redirections_.end()) return redirection->second;
  return find((generation_ == 1 ? "mkldnn_" : "dnnl_") + name);
}

void Library::redirect(const std::string& name, const std::string& function) {
  redirections_[name] = find(function);
}

Object Library::own(const std::string& kind, void* object) const {
  return {success, {object, reinterpret_cast<Status (*)(void*)>(symbol(kind + "_destroy"))}};
}

Object Library::descriptor(const Sizes& sizes, Type type, int tag) const {
  return make_descriptor("init_by_tag", "create_with_tag", static_cast<int>(sizes.size()),
                         Array(sizes).get(), type, tag);
}

Object Library::view(const Object& parent, const Sizes& sizes, const Sizes& corner) const {
  return make_descriptor("init_submemory", "create_submemory", parent.get(), Array(sizes).get(),
                         Array(corner).get());
}

Object Library::zero_descriptor() const { return descriptor({}, no_type, 0); }

Object Library::descriptor(const TensorSpec& spec) const {
  const Sizes& sizes = spec.parent.empty() ? spec.sizes : spec.parent;
  if (sizes.empty()) return zero_descriptor();
  if (spec.tag == "any") return descriptor(spec.sizes, spec.type, 1);
  const Object whole =
      spec.strides.empty()
          ? descriptor(sizes, spec.type, tags_.at(spelling(spec.tag, sizes.size())))
          : make_descriptor("init_by_strides", "create_with_strides",
                            static_cast<int>(sizes.size()), Array(sizes).get(), spec.type,
                            Array(spec.strides).get());
  return whole && !spec.parent.empty() ? view(whole, spec.sizes, spec.corner) : whole;
}

Fields Library::fields(const void* descriptor) const {
  if (generation_ < 3) return *static_cast<const Fields*>(descriptor);
  Fields fields{};
  const auto read = [&](int what, auto& value) {
    call("memory_desc_query", descriptor, what, &value);
  };
  const auto read_array = [&](int what, Dims& values) {
    const Dims* array = nullptr;
    read(what, array);
    if (array != nullptr) values = *array;
  };
  read(256, fields.rank);
  read_array(257, fields.sizes);
  read(258, fields.type);
  read(259, fields.offset);
  read_array(260, fields.padded_sizes);
  read_array(261, fields.padded_offsets);
  read(262, fields.format);
  read_array(query::strides, fields.strides);
  read(263, fields.block_count);
  read_array(264, fields.block_sizes);
  read_array(265, fields.block_axes);
  return fields;
}

Object Library::memory(const void* descriptor, void* data) const {
  return create("memory", "memory_create", descriptor, engine(), data);
}

Array::Array(const Sizes& values) : values_(values) {
  if (!values.empty()) values_.resize(std::max(values.size(), Dims().size()));
}

std::string to_text(const Sizes& values) {
  std::string text;
  for (const int64_t value : values) text += (text.empty() ? "" : ",") + std::to_string(value);
  return "[" + text + "]";
}

std::string to_text(const Dims& values, int count) {
  return to_text(Sizes(values.begin(), values.begin() + std::clamp(count, 0, 12)));
}

std::string to_text(const Fields& fields) {
  if (fields.rank == 0) return "none";
  return "sizes " + to_text(fields.sizes, fields.rank) + " type " + std::to_string(fields.type) +
         " padded " + to_text(fields.padded_sizes, fields.rank) + " from " +
         to_text(fields.padded_offsets, fields.rank) + " offset " + std::to_string(fields.offset) +
         " format " + std::to_string(fields.format) + " strides " +
         to_text(fields.strides, fields.rank) + " blocks " +
         to_text(fields.block_sizes, fields.block_count) + " on " +
         to_text(fields.block_axes, fields.block_count) + " flags " +
         std::to_string(fields.extra[0]);
}

std::string to_text(const TensorSpec& spec) {
  std::string text =
      to_text(spec.sizes) + " type " + std::to_string(spec.type) + " " +
      (spec.strides.empty() ? "tag " + spec.tag : "strides " + to_text(spec.strides));
  if (!spec.parent.empty()) text += " at " + to_text(spec.corner) + " of " + to_text(spec.parent);
  return text;
}

}  // namespace pool::test::onednn
