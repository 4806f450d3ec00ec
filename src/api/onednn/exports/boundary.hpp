// Crossing the C boundary. The files of this folder are compiled once for each generation, whose
// abi.hpp brings its public header, API(), which prefixes a name, and POOL_GENERATION.
#pragma once

#include <type_traits>
#include <utility>

#include "abi.hpp"
#include "api/onednn/primitive.hpp"
#include "api/onednn/verbose.hpp"
#include "common/error.hpp"

namespace pool::onednn::POOL_GENERATION {

// The public types.
namespace c {
using Status = API(status_t);
using DataType = API(data_type_t);
using Algorithm = API(alg_kind_t);
using Dim = API(dim_t);
using Engine = API(engine);
using Stream = API(stream);
using Memory = API(memory);
using PostOps = API(post_ops);
using Attributes = API(primitive_attr);
using PrimitiveDesc = API(primitive_desc);
using Primitive = API(primitive);
}  // namespace c

// The object behind each public type.
template <class Public>
struct Behind {
  using Type = Public;
};
template <class Public>
struct Behind<const Public> {
  using Type = const typename Behind<Public>::Type;
};
// clang-format off
template <> struct Behind<c::Engine> { using Type = Engine; };
template <> struct Behind<c::Stream> { using Type = Stream; };
template <> struct Behind<c::MemoryDesc> { using Type = MemoryDesc; };
template <> struct Behind<c::Memory> { using Type = Memory; };
template <> struct Behind<c::PostOps> { using Type = PostOps; };
template <> struct Behind<c::Attributes> { using Type = Attributes; };
template <> struct Behind<c::PrimitiveDesc> { using Type = PrimitiveDesc; };
template <> struct Behind<c::Primitive> { using Type = Primitive; };
template <> struct Behind<API(exec_arg_t)> { using Type = Argument; };
// clang-format on

template <class Public>
auto* unwrap(Public* pointer) {
  return reinterpret_cast<typename Behind<Public>::Type*>(pointer);
}

template <class Public>
Public* wrap(typename Behind<Public>::Type* object) {
  return reinterpret_cast<Public*>(object);
}

template <class Public>
auto& required(Public* pointer, const char* name) {
  POOL_REQUIRE(pointer != nullptr, "%s is null", name);
  return *unwrap(pointer);
}

// What a parameter points to; refuses null by the parameter's name.
#define NEED(parameter) required(parameter, #parameter)

// Hands the caller a new object.
template <class Public, class... Arguments>
void create(Public*& handle, Arguments&&... arguments) {
  handle = wrap<Public>(new typename Behind<Public>::Type(std::forward<Arguments>(arguments)...));
}

// Hands the caller an object that stays ours.
template <class Public>
void lend(Public*& handle, typename Behind<Public>::Type& object) {
  handle = wrap<Public>(&object);
}

template <class Public>
c::Status destroy(Public* handle) {
  delete unwrap(handle);
  return API(success);
}

// For results that the caller may decline with null.
template <class Public, class Value>
void store_if_asked(Public* result, Value value) {
  if (result != nullptr) *result = static_cast<Public>(value);
}

inline c::Status to_public(Status status) {
  switch (status) {
    case Status::success: return API(success);
    case Status::invalid: return API(invalid_arguments);
    case Status::unsupported: return API(unimplemented);
    case Status::out_of_memory: return API(out_of_memory);
    case Status::internal: break;
  }
  return API(runtime_error);
}

// Runs the body of an exported call. If the body returns a status, that is the call's.
template <class Body>
c::Status call(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  c::Status result = API(success);
  const auto run = [&] {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
    } else {
      result = body();
    }
  };
  const Status status = guarded(
      run, [&](const Error& error) { log_refusal(generation, function, error.message.data()); });
  return status == Status::success ? result : to_public(status);
}

inline c::Status not_offered(const char* feature, const char* function = __builtin_FUNCTION()) {
  log_refusal(generation, function, feature);
  return API(unimplemented);
}

inline void append_sum(PostOps& post_ops, float scale, int32_t zero_point, int type) {
  POOL_REQUIRE(type == data_type::undef || bits_of(generation, type) != 0, "%d is not a data type",
               type);
  post_ops.append(
      generation,
      {.kind = PostOpEntry::Kind::sum, .scale = scale, .zero_point = zero_point, .type = type});
}

inline void read_sum(const PostOps& post_ops, int index, float* scale, int32_t* zero_point,
                     c::DataType* type) {
  const PostOpEntry& entry = post_ops.at(index, PostOpEntry::Kind::sum);
  store_if_asked(scale, entry.scale);
  store_if_asked(zero_point, entry.zero_point);
  store_if_asked(type, entry.type);
}

// The fpmath mode that new attributes start with.
int default_fpmath_mode();

}  // namespace pool::onednn::POOL_GENERATION

// Exported functions are global, like their declarations.
using namespace pool;
using namespace pool::onednn;
using namespace pool::onednn::POOL_GENERATION;
