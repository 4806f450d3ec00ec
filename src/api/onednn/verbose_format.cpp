#include "api/onednn/verbose_format.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <numeric>
#include <tuple>

namespace pool::onednn {
namespace {

// For short pieces.
[[gnu::format(printf, 1, 2)]] std::string print(const char* format, ...) {
  std::array<char, 256> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  return text.data();
}

void join(std::string& list, char separator, const std::string& item) {
  if (!list.empty()) list += separator;
  list += item;
}

std::string format_dims(const Dims& values, int rank) {
  std::string text;
  for (int axis = 0; axis < rank; ++axis)
    join(text, 'x', values[axis] == runtime_size ? "*" : print("%" PRId64, values[axis]));
  return text;
}

std::string spelling_of(const Layout& layout) {
  std::array<int, max_rank> order{};
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](int axis) {
    return std::tuple(layout.strides[axis], layout.padded_sizes[axis] / layout.block_size(axis),
                      -axis);
  };
  std::sort(order.begin(), order.begin() + layout.rank,
            [&](int a, int b) { return key(a) > key(b); });
  std::string text;
  for (const int axis : std::span(order).first(layout.rank))
    text += static_cast<char>((layout.block_size(axis) == 1 ? 'a' : 'A') + axis);
  for (int block = 0; block < layout.block_count; ++block) {
    text += print("%" PRId64 "%c", layout.block_sizes[block],
                  static_cast<char>('a' + layout.block_axes[block]));
  }
  return text;
}

std::string format_tensor(const Generation& generation, const char* role, const MemoryDesc& desc,
                          const MemoryDesc& given) {
  return print("%s%c", role, generation.verbose.role_separator) +
         format_layout(generation, desc, given.format == format_kind::any);
}

std::string format_operand(const Generation& generation, const MemoryDesc& operand) {
  int mask = 0;
  int varying_axes = 0;
  for (int axis = 0; axis < operand.rank; ++axis) {
    if (operand.sizes[axis] == 1) continue;
    mask |= 1 << axis;
    ++varying_axes;
  }
  std::string text = print(":%s:%d", generation.data_types[operand.type], mask);
  if (varying_axes > 1) text += ':' + spelling_of(to_layout(operand));
  return text;
}

// Trailing constants at their defaults are left out.
std::string format_post_op(const Generation& generation, const PostOpEntry& entry) {
  if (entry.kind == PostOpEntry::Kind::sum) {
    const int shown = entry.type != data_type::undef ? 3
                      : entry.zero_point != 0        ? 2
                      : entry.scale != 1             ? 1
                                                     : 0;
    return "sum" + (shown > 0 ? print(":%g", entry.scale) : "") +
           (shown > 1 ? print(":%d", entry.zero_point) : "") +
           (shown > 2 ? print(":%s", generation.data_types[entry.type]) : "");
  }
  std::string text = generation.algorithms[entry.algorithm];
  if (entry.kind == PostOpEntry::Kind::binary)
    return text + format_operand(generation, entry.operand);
  const std::array constants = {entry.alpha, entry.beta, entry.scale};
  const int shown = entry.scale != 1 ? 3 : entry.beta != 0 ? 2 : entry.alpha != 0 ? 1 : 0;
  for (const float constant : std::span(constants).first(shown)) text += print(":%g", constant);
  return text;
}

std::string format_scales(const Generation& generation, const Scales& scales) {
  if (generation.verbose.shows_quantization_types)
    return print("%s:%d:f32", scales.argument == argument::source ? "src0" : "dst", scales.mask);
  if (scales.is_deferred) return print("%d:*", scales.mask);
  return scales.mask == 0 ? print("0:%f", scales.values[0]) : print("%d", scales.mask);
}

std::string format_zero_points(const Generation& generation, const ZeroPoints& points) {
  const bool is_source = points.argument == argument::source;
  if (generation.verbose.shows_quantization_types)
    return print("%s:%d:s32", is_source ? "src0" : "dst", points.mask);
  return print("%s:%d:", is_source ? "src" : "dst", points.mask) +
         (points.is_deferred ? "*" : print("%d", points.values[0]));
}

// The whole field, with the comma after it.
std::string format_attributes(const Generation& generation, const Attributes& attributes) {
  const VerboseStyle& style = generation.verbose;
  if (style.attributes_end == nullptr) return "";
  std::string text;
  const auto add_list = [&](const char* label, const auto& entries, auto format) {
    std::string list;
    for (const auto& entry : entries) join(list, '+', format(generation, entry));
    if (!list.empty()) join(text, ' ', label + list);
  };
  const Modes& modes = attributes.modes;
  if (modes.scratchpad == Modes::user_scratchpad) text = "attr-scratchpad:user";
  if (modes.fpmath != 0) join(text, ' ', style.fpmath_modes[modes.fpmath]);
  if (modes.accumulation != 0)
    join(text, ' ', modes.accumulation == 1 ? "attr-acc-mode:relaxed" : "attr-acc-mode:any");
  if (modes.deterministic) join(text, ' ', "attr-deterministic:1");
  add_list(style.scales_label, attributes.scales, format_scales);
  add_list("attr-zero-points:", attributes.zero_points, format_zero_points);
  add_list("attr-post-ops:", attributes.post_ops.entries, format_post_op);
  return text.empty() ? "," : text + style.attributes_end + ',';
}

std::string format_geometry(const Generation& generation, const PoolingDesc& desc) {
  const MemoryDesc& source = desc.given_source();
  std::string text = print("mb%" PRId64 "ic%" PRId64, source.sizes[0], source.sizes[1]);
  const int shown_axes = std::max(source.rank - 2, generation.verbose.fewest_spatial_axes);
  for (int axis = 3 - shown_axes; axis < 3; ++axis) {
    const int place = axis + source.rank - 5;
    const auto add = [&](char letter, const int64_t* values, int64_t absent) {
      text += print("%c%c%" PRId64, letter, "dhw"[axis], place < 0 ? absent : values[place]);
    };
    text += '_';
    add('i', &source.sizes[2], 1);
    add('o', &desc.given_destination().sizes[2], 1);
    add('k', desc.kernel.data(), 1);
    add('s', desc.strides.data(), 1);
    if (generation.verbose.shows_dilation) add('d', desc.dilation.data(), 0);
    add('p', desc.pad_before.data(), 0);
  }
  return text;
}

}  // namespace

std::string format_layout(const Generation& generation, const MemoryDesc& desc, bool was_any) {
  const Layout layout = to_layout(desc);
  const bool is_blocked = desc.format == format_kind::blocked;
  std::string text = print("%s:%s%s%s%s:%s:", generation.data_types[desc.type],
                           was_any && generation.verbose.shows_any_and_strides ? "a" : "",
                           layout.padded_sizes != layout.sizes ? "p" : "",
                           layout.padded_offsets != Dims{} ? "o" : "",
                           layout.offset != 0 ? "0" : "", generation.format_kinds[desc.format]);
  const bool is_open = has_runtime_sizes(desc);
  const bool has_open_strides = std::ranges::count(layout.strides, runtime_size) != 0;
  if (is_blocked) text += has_open_strides ? "*" : spelling_of(layout);
  if (generation.verbose.shows_any_and_strides) {
    text += ':';
    if (is_blocked && !is_open && layout.extent() != layout.padded_element_count())
      text += format_dims(layout.strides, layout.rank);
  }
  return text + print(":f%" PRIx64, desc.extra_flags);
}

std::string format_sizes(const MemoryDesc& desc) { return format_dims(desc.sizes, desc.rank); }

std::string format_pooling(const Generation& generation, const PoolingDesc& desc,
                           const Tensors& tensors, const Attributes& attributes,
                           const char* kernel) {
  std::string text =
      print("%s,%s,%s,", generation.verbose.pooling, kernel, generation.prop_kinds[desc.prop_kind]);
  text += format_tensor(generation, "src", tensors.source, desc.given_source());
  join(text, ' ', format_tensor(generation, "dst", tensors.destination, desc.given_destination()));
  if (tensors.workspace.rank != 0 || generation.verbose.shows_absent_workspace)
    join(text, ' ', format_tensor(generation, "ws", tensors.workspace, no_tensor));
  join(text, ',', format_attributes(generation, attributes));
  return text + print("alg:%s,", generation.algorithms[desc.algorithm]) +
         format_geometry(generation, desc);
}

std::string format_reorder(const Generation& generation, const Tensors& tensors,
                           const Attributes& attributes, const char* kernel,
                           const MemoryDesc& shape) {
  std::string text = print("reorder,%s,undef,", kernel) +
                     format_tensor(generation, "src", tensors.source, no_tensor);
  join(text, ' ', format_tensor(generation, "dst", tensors.destination, no_tensor));
  join(text, ',', format_attributes(generation, attributes));
  int open_axes = 0;
  for (int axis = 0; axis < tensors.source.rank; ++axis)
    open_axes |= tensors.source.sizes[axis] == runtime_size ? 1 << axis : 0;
  if (open_axes != 0 && generation.verbose.shows_runtime_sizes)
    text += print("runtime-dim-mask:%d", open_axes);
  return text + generation.verbose.reorder_auxiliary + ',' + format_sizes(shape);
}

}  // namespace pool::onednn
