// What differs in value between the generations of oneDNN's ABI.
#pragma once

#include <span>

namespace pool::onednn {

struct Name {
  int value;
  const char* text;
};

// The names of one enumeration's values.
struct Names {
  std::span<const Name> names;
  const char* unknown;

  bool contains(int value) const { return (*this)[value] != unknown; }
  const char* operator[](int value) const {
    for (const Name& name : names) {
      if (name.value == value) return name.text;
    }
    return unknown;
  }
};

struct Generation {
  // The release that we follow.
  int major;
  int minor;
  int patch;

  int last_data_type;
  int pooling_kind;
  // A post-op's operand is argument (index + 1) * post_op_argument, joined with its role.
  int post_op_argument;
  // Joined with the argument that they apply to.
  int scales_argument;
  int zero_points_argument;

  // What the format tags spell, from format_tag::first_layout on.
  std::span<const char* const> layouts;
  Names data_types;
  Names format_kinds;
  Names prop_kinds;
  Names primitive_kinds;
  Names algorithms;
};

namespace mkldnn1 {
extern const Generation generation;
}
namespace dnnl2 {
extern const Generation generation;
}
namespace dnnl3 {
extern const Generation generation;
}

}  // namespace pool::onednn
