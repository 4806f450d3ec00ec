// Makes, edits, stores and transforms memory descriptors, then computes with those that are
// accepted. The library allocates their buffers, so the sanitizer checks its sizes too.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "fuzz/onednn_harness.hpp"

namespace pool::test::onednn {
namespace {

Sizes numbers(Choices& choices, int64_t count) {
  Sizes values(count);
  for (int64_t& value : values)
    value = choices.one_in(8) ? extreme_number(choices) : choices.between(0, 9);
  return values;
}

Object make(Choices& choices, const Library& library) {
  const auto type = static_cast<Type>(choices.one_in(4) ? choices.between(0, 17) : f32);
  const int64_t way = choices.between(0, 3);
  if (way == 0) return library.descriptor(random_tensor(choices, {2, 9, 3, 4}, type));
  const Sizes sizes = numbers(choices, choices.between(1, 13));
  if (way == 1)
    return library.descriptor({sizes, type, "plain", numbers(choices, std::ssize(sizes))});
  if (way == 2 || library.generation() < 3) {
    const int64_t page = choices.between(0, 4);
    return library.descriptor(sizes, type, static_cast<int>(256 * page + choices.between(-1, 254)));
  }
  std::string tag(choices.between(0, 30), ' ');
  for (char& letter : tag) letter = "abcdeABCm0123689-z"[choices.between(0, 17)];
  return library.create("memory_desc", "memory_desc_create_with_string_tag",
                        static_cast<int>(sizes.size()), Array(sizes).get(), type, tag.c_str());
}

// Overwrites one aligned field of 4 or 8 bytes.
void edit(Choices& choices, std::span<uint8_t> bytes) {
  const int64_t value = extreme_number(choices);
  const int64_t width = choices.pick({8, 8, 4});
  std::memcpy(&bytes[width * choices.between(0, std::ssize(bytes) / width - 1)], &value, width);
}

// Renews the checksum at a blob's end, so that the checks behind it are reached.
void seal(std::span<uint8_t> blob) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const uint8_t byte : blob.first(blob.size() - 8)) hash = (hash ^ byte) * 0x100000001b3;
  std::memcpy(blob.last(8).data(), &hash, 8);
}

Object edited(Choices& choices, const Library& library, const Object& original) {
  if (library.generation() < 3) {
    const auto fields = std::make_shared<Fields>(library.fields(original.get()));
    edit(choices, {reinterpret_cast<uint8_t*>(fields.get()), sizeof(Fields)});
    return {success, fields};
  }
  size_t size = 0;
  library.call("memory_desc_get_blob", nullptr, &size, original.get());
  std::vector<uint8_t> blob(size);
  require(library.call("memory_desc_get_blob", blob.data(), &size, original.get()) == success,
          "no blob");
  const auto load = [&] {
    return library.create("memory_desc", "memory_desc_create_with_blob", blob.data());
  };
  require(library.call<int>("memory_desc_equal", load().get(), original.get()) == 1,
          "a blob did not restore its descriptor");
  const std::vector<uint8_t> intact = blob;
  edit(choices, blob);
  require(blob == intact || !load(), "a damaged blob was accepted");
  seal(blob);
  return load();
}

Object transformed(Choices& choices, const Library& library, const Object& original) {
  const int rank = std::clamp(library.fields(original.get()).rank, 1, 12);
  const int64_t way = choices.between(0, library.generation() == 1 ? 2 : 4);
  if (way < 2) return edited(choices, library, original);
  if (way == 2) {
    const Sizes sizes = numbers(choices, rank);
    return library.view(original, sizes, numbers(choices, rank));
  }
  if (way == 3) {
    const Sizes sizes = numbers(choices, choices.between(1, 13));
    return library.make_descriptor("reshape", "reshape", original.get(),
                                   static_cast<int>(sizes.size()), Array(sizes).get());
  }
  std::array<int, 12> permutation{};
  std::iota(permutation.begin(), permutation.end(), 0);
  std::swap(permutation[0], permutation[choices.between(0, rank - 1)]);
  if (choices.one_in(4)) permutation[1] = static_cast<int>(extreme_number(choices));
  return library.make_descriptor("permute_axes", "permute_axes", original.get(),
                                 permutation.data());
}

bool is_small(const Library& library, const Object& descriptor) {
  const Fields fields = library.fields(descriptor.get());
  double elements = 1;
  // oneDNN's size can fall short of what the strides reach, which is what the library allocates.
  double reach = 0;
  for (int axis = 0; axis < fields.rank; ++axis) {
    const double size = std::max<double>(1, fields.padded_sizes[axis]);
    elements *= size;
    reach += (size - 1) * static_cast<double>(fields.strides[axis]);
  }
  return elements < 20000 && reach < 1e6 && fields.offset < 20000 &&
         library.call<size_t>("memory_desc_get_size", descriptor.get()) < 200000;
}

// Any status will do, but no fault.
void copy(const Library& library, const Object& from, const Object& to) {
  const Object reorder =
      library.create("primitive_desc", "reorder_primitive_desc_create", from.get(),
                     library.engine(), to.get(), library.engine(), nullptr);
  if (!reorder || !is_small(library, from) || !is_small(library, to)) return;
  void* const allocate = reinterpret_cast<void*>(~uintptr_t{0});
  const Object source = library.memory(from.get(), allocate);
  const Object destination = library.memory(to.get(), allocate);
  const std::array<Argument, 2> arguments = {
      {{argument::source, source.get()}, {argument::destination, destination.get()}}};
  library.call("primitive_execute",
               library.create("primitive", "primitive_create", reorder.get()).get(),
               library.stream(), 2, arguments.data());
}

void use(const Library& library, const Object& descriptor) {
  library.call<size_t>("memory_desc_get_size", descriptor.get());
  require(library.call<int>("memory_desc_equal", descriptor.get(), descriptor.get()) == 1,
          "a descriptor differs from itself");
  const Fields fields = library.fields(descriptor.get());
  const Object plain = library.make_descriptor("init_by_strides", "create_with_strides",
                                               fields.rank, fields.sizes.data(), f32, nullptr);
  copy(library, descriptor, plain);
  copy(library, plain, descriptor);
}

void fuzz(Choices& choices) {
  const Library& library = libraries.at(choices.between(0, 2));
  Object descriptor = make(choices, library);
  for (int64_t left = choices.between(0, 4); descriptor; --left) {
    use(library, descriptor);
    if (left == 0) return;
    descriptor = transformed(choices, library, descriptor);
  }
}

}  // namespace
}  // namespace pool::test::onednn

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pool::test::onednn::Choices choices(0, {data, size});
  pool::test::onednn::fuzz(choices);
  return 0;
}
