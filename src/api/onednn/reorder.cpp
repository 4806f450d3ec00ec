#include "api/onednn/reorder.hpp"

#include <algorithm>
#include <cinttypes>

#include "common/arithmetic.hpp"

namespace pool::onednn {
namespace {

// The mask of one argument's values, without the bits that name no axis.
template <class Value>
int mask_of(const std::vector<Quantization<Value>>& entries, int argument, const Layout& layout,
            int type, const char* name) {
  const Quantization<Value>* entry = find(entries, argument);
  if (entry == nullptr) return Reorder::absent;
  POOL_SUPPORT(entry->type == type && !entry->is_elaborate,
               "a reorder takes only static %s without groups", name);
  const int mask = entry->mask & ((1 << layout.rank) - 1);
  const int64_t count = value_count(mask, layout);
  POOL_REQUIRE(entry->is_deferred || std::ssize(entry->values) >= count,
               "there are %zu %s, but the mask calls for %" PRId64, entry->values.size(), name,
               count);
  return mask;
}

void translate(const MemoryDesc& desc, const char* name, Layout& layout, DataType& type) {
  if (has_runtime_sizes(desc)) return translate(with_runtime_sizes_as_0(desc), name, layout, type);
  layout = to_layout(desc);
  type = computable_type(desc, name);
}

void translate_quantization(const Generation& generation, const Attributes& attributes,
                            Reorder& reorder) {
  const int source_key = generation.source_scales_key;
  for (const Scales& scales : attributes.scales) {
    POOL_SUPPORT(scales.argument == source_key || scales.argument == argument::destination,
                 "a reorder takes no scales for argument %d", scales.argument);
  }
  for (const ZeroPoints& points : attributes.zero_points) {
    POOL_SUPPORT(points.argument == argument::source || points.argument == argument::destination,
                 "a reorder takes no zero points for argument %d", points.argument);
  }
  const auto scales = [&](int key) {
    return mask_of(attributes.scales, key, reorder.source, data_type::f32, "f32 scales");
  };
  const auto zero_points = [&](int key) {
    return mask_of(attributes.zero_points, key, reorder.source, data_type::s32, "s32 zero points");
  };
  reorder.source_scale_mask = scales(source_key);
  reorder.destination_scale_mask = scales(argument::destination);
  reorder.source_zero_point_mask = zero_points(argument::source);
  reorder.destination_zero_point_mask = zero_points(argument::destination);
}

}  // namespace

int64_t value_count(int mask, const Layout& layout) {
  int64_t count = 1;
  for (int axis = 0; axis < layout.rank; ++axis) {
    if ((mask >> axis & 1) != 0) count = saturating_multiply(count, layout.sizes[axis]);
  }
  return count;
}

Reorder to_reorder(const Generation& generation, const MemoryDesc& source,
                   const MemoryDesc& destination, const Attributes& attributes) {
  validate(generation, source, "the source");
  validate(generation, destination, "the destination");
  if (source.format == format_kind::any || destination.format == format_kind::any) {
    fail(generation.reorder_of_any_is_unsupported ? Status::unsupported : Status::invalid,
         "a reorder's tensors cannot have format `any`");
  }
  POOL_REQUIRE(source.rank == destination.rank &&
                   std::equal(source.sizes.begin(), source.sizes.begin() + source.rank,
                              destination.sizes.begin()),
               "the source and the destination differ in shape");
  Reorder reorder;
  translate(source, "the source", reorder.source, reorder.source_type);
  translate(destination, "the destination", reorder.destination, reorder.destination_type);

  require_ordinary(attributes);
  translate_quantization(generation, attributes, reorder);
  for (const PostOpEntry& entry : attributes.post_ops.entries) {
    POOL_SUPPORT(attributes.post_ops.entries.size() == 1 && entry.kind == PostOpEntry::Kind::sum &&
                     (entry.type == data_type::undef || entry.type == destination.type),
                 "a reorder's only post-op is one sum in the destination's type");
    reorder.accumulate = entry.scale;
    reorder.accumulate_zero_point = entry.zero_point;
  }
  return reorder;
}

}  // namespace pool::onednn
