// What the calls of 1.0 and 2.x share with those that only 2.x has.
#pragma once

#include <cstddef>
#include <cstring>

#include "api/onednn/exports/boundary.hpp"

namespace pool::onednn::POOL_GENERATION {

static_assert(sizeof(c::MemoryDesc) == sizeof(MemoryDesc));
static_assert(sizeof(API(pooling_desc_t)) == offsetof(PoolingDesc, dilation));

// `Public` is a pooling descriptor with or without dilation.
template <class Public>
void initialize_pooling(Public& result, int primitive_kind, const PoolingArguments& arguments) {
  PoolingDesc desc = describe_pooling(generation, arguments);
  desc.primitive_kind = primitive_kind;
  std::memcpy(&result, &desc, sizeof(Public));
}

// Lends an argument's constant scales or zero points, or one neutral value if it has none.
template <class Value>
void lend_values(const Quantization<Value>* entry, const Value& neutral, c::Dim* count, int* mask,
                 const Value** values) {
  store_if_asked(count, entry != nullptr ? entry->values.size() : 1);
  store_if_asked(mask, entry != nullptr ? entry->mask : 0);
  store_if_asked(values, entry != nullptr ? entry->values.data() : &neutral);
}

inline void lend_scales(const Attributes& attributes, int argument, c::Dim& count, int& mask,
                        const float*& scales) {
  static constexpr float neutral = 1;
  lend_values(find(attributes.scales, argument), neutral, &count, &mask, &scales);
}

}  // namespace pool::onednn::POOL_GENERATION
