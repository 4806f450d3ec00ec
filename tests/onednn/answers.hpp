// What a library says about its objects, as text that two libraries must agree on.
#pragma once

#include <string>

#include "onednn/driver/primitive.hpp"

namespace pool::test::onednn {

// The status, or every field and the size.
std::string describe_tensor(const Library& library, const Object& descriptor);

// The answer to every query, but for the implementation's name and its scratch memory.
std::string describe_primitive(const Primitive& primitive, bool with_workspace = true);

}  // namespace pool::test::onednn
