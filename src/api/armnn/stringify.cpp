// The descriptors as the key and value pairs that Arm NN prints.
#include <array>
#include <string>
#include <utility>

#include "api/native/call.hpp"
#include "pool/armnn.h"

namespace pool::armnn {
namespace {

using Pair = std::pair<const char*, std::string>;
using Geometry = std::array<Pair, 3>;

const char* name_of(uint32_t value, std::initializer_list<const char*> names) {
  return value < names.size() ? names.begin()[value] : "Unknown";
}

std::string tuple(std::initializer_list<uint32_t> values) {
  std::string text;
  for (const uint32_t value : values)
    text.append(text.empty() ? "(" : ",").append(std::to_string(value));
  return text + ")";
}

Geometry geometry(const pool_armnn_pooling2d_descriptor_t& given) {
  return {Pair{"Padding(T,L,B,R)",
               tuple({given.pad_top, given.pad_left, given.pad_bottom, given.pad_right})},
          Pair{"(Width,Height)", tuple({given.pool_width, given.pool_height})},
          Pair{"Stride(X,Y)", tuple({given.stride_x, given.stride_y})}};
}

Geometry geometry(const pool_armnn_pooling3d_descriptor_t& given) {
  return {
      Pair{"Padding(T,L,B,R,F,B)", tuple({given.pad_top, given.pad_left, given.pad_bottom,
                                          given.pad_right, given.pad_front, given.pad_back})},
      Pair{"(Width,Height,Depth)", tuple({given.pool_width, given.pool_height, given.pool_depth})},
      Pair{"Stride(X,Y,Z)", tuple({given.stride_x, given.stride_y, given.stride_z})}};
}

template <class Descriptor>
pool_status_t stringify(const Descriptor* descriptor, pool_armnn_stringify_callback_t callback,
                        void* user_data) {
  return native::call([&] {
    const Descriptor& given = native::required(descriptor, "descriptor");
    POOL_REQUIRE(callback != nullptr, "callback is null");
    const Geometry pairs = geometry(given);  // all that can fail comes before the first call back
    callback(user_data, "Type", name_of(given.pool_type, {"Max", "Average", "L2"}));
    for (const auto& [key, value] : pairs) callback(user_data, key, value.c_str());
    callback(user_data, "OutputShapeRounding",
             name_of(given.output_shape_rounding, {"Floor", "Ceiling"}));
    callback(user_data, "PaddingMethod", name_of(given.padding_method, {"IgnoreValue", "Exclude"}));
    callback(user_data, "DataLayout",
             name_of(given.data_layout, {"Unknown", "NCHW", "NHWC", "NDHWC", "NCDHW"}));
  });
}

}  // namespace
}  // namespace pool::armnn

pool_status_t pool_armnn_pooling2d_stringify(const pool_armnn_pooling2d_descriptor_t* descriptor,
                                             pool_armnn_stringify_callback_t callback,
                                             void* user_data) {
  return pool::armnn::stringify(descriptor, callback, user_data);
}

pool_status_t pool_armnn_pooling3d_stringify(const pool_armnn_pooling3d_descriptor_t* descriptor,
                                             pool_armnn_stringify_callback_t callback,
                                             void* user_data) {
  return pool::armnn::stringify(descriptor, callback, user_data);
}
