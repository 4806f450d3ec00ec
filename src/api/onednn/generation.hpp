// What differs between the generations of oneDNN's ABI.
#pragma once

#include <array>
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

// How verbose lines are asked for and spelled.
struct VerboseStyle {
  const char* own_variable = nullptr;  // read before those that all have
  bool takes_words = false;            // rather than a level
  bool has_timestamps = false;
  const char* prefix;
  const char* product;
  const char* template_label = nullptr;  // null for the short header, which has no template
  const char* component = "";
  const char* creation;
  const char* pooling;
  char role_separator;
  bool shows_any_and_strides = false;
  bool shows_absent_workspace = false;
  bool shows_runtime_sizes = false;  // their mask, and their values at execution
  bool shows_dilation = false;
  int fewest_spatial_axes = 1;
  const char* reorder_auxiliary = "";
  const char* attributes_end = nullptr;  // of a list that is not empty; null for no such field
  const char* scales_label = "";
  bool shows_quantization_types = false;      // rather than values
  std::array<const char*, 5> fpmath_modes{};  // by their values
};

struct Generation {
  // The release that we follow.
  int major;
  int minor;
  int patch;

  int last_data_type;
  int pooling_kind;
  int dilated_pooling_kind = 0;  // where that is a kind of its own
  // A post-op's operand is argument (index + 1) * post_op_argument, joined with its role.
  int post_op_argument = 0;
  // Joined with the argument that they apply to.
  int scales_argument = 0;
  int zero_points_argument = 0;
  // Where the attributes keep the scales that multiply a reorder's source.
  int source_scales_key;

  // Memory descriptors.
  bool has_opaque_descriptors = false;
  bool has_host_scalars = false;
  bool has_runtime_sizes = false;
  bool gives_empty_axes_stride_1 = false;
  bool refuses_overlapping_strides = false;
  bool ignores_strides_of_single_steps = false;  // in equality and in sizes
  bool gives_views_size_0 = false;

  // Post-ops.
  bool has_pooling_post_ops = false;
  bool has_scaled_eltwise = false;
  bool has_fixed_eltwise_constants = false;  // for soft_relu, hardswish and the like
  bool checks_clip_bounds = false;
  bool broadcasts_trailing_axes = false;  // those that an operand lacks

  // Primitives and streams.
  bool accumulates_bytes_in_s32 = false;
  bool backward_any_follows_source = false;    // rather than the destination
  bool reorder_of_any_is_unsupported = false;  // rather than invalid
  bool takes_only_default_stream_flags = false;
  unsigned profiling_stream_flag = 0;
  // Of the queries that another generation answers.
  std::span<const int> unanswered_queries;

  // What the format tags spell, from format_tag::first_layout on.
  std::span<const char* const> layouts;
  const char* any_tag_name;
  Names data_types;
  Names format_kinds;
  Names prop_kinds;
  Names primitive_kinds;
  Names algorithms;
  VerboseStyle verbose;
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
