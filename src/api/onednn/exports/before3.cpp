// 1.0 and 2.x: descriptors that the caller holds by value, iterators, and constant scales.
#include "api/onednn/exports/before3.hpp"

#include <algorithm>
#include <tuple>

#include "api/onednn/views.hpp"

namespace pool::onednn::POOL_GENERATION {

namespace c {
using Iterator = API(primitive_desc_iterator);
}
template <>
struct Behind<c::Iterator> {
  using Type = Iterator;
};

namespace {

// The caller may have edited the descriptor, so it is taken apart and validated again.
PrimitiveDesc create_from(const void* op_desc, const c::Attributes* attr, c::Engine* engine,
                          const c::PrimitiveDesc* hint) {
  POOL_REQUIRE(op_desc != nullptr, "op_desc is null");
  NEED(engine);
  const int kind = *static_cast<const int*>(op_desc);
  POOL_REQUIRE(kind > reorder_kind && generation.primitive_kinds.contains(kind),
               "op_desc has the bad primitive kind %d", kind);
  POOL_SUPPORT(std::ranges::count(c::pooling_kinds, kind) != 0, "%s is not offered",
               generation.primitive_kinds[kind]);
  // Without dilation the caller's struct ends before that member.
  const auto& desc = *static_cast<const PoolingDesc*>(op_desc);
  const PoolingArguments arguments = {desc.is_forward() ? Direction::forward : Direction::backward,
                                      desc.prop_kind,
                                      desc.algorithm,
                                      &desc.given_source(),
                                      &desc.given_destination(),
                                      desc.strides.data(),
                                      desc.kernel.data(),
                                      kind == API(pooling) ? nullptr : desc.dilation.data(),
                                      desc.pad_before.data(),
                                      desc.pad_after.data()};
  return create_pooling(generation, arguments, kind, unwrap(attr), unwrap(hint));
}

}  // namespace
}  // namespace pool::onednn::POOL_GENERATION

extern "C" {

c::Status API(memory_desc_init_by_tag)(c::MemoryDesc* memory_desc, int ndims,
                                       const API(dims_t) dims, c::DataType data_type,
                                       API(format_tag_t) tag) {
  return call(
      [&] { NEED(memory_desc) = describe_by_tag(generation, ndims, dims, data_type, tag); });
}

c::Status API(memory_desc_init_by_strides)(c::MemoryDesc* memory_desc, int ndims,
                                           const API(dims_t) dims, c::DataType data_type,
                                           const API(dims_t) strides) {
  return call([&] {
    NEED(memory_desc) = describe_by_strides(generation, ndims, dims, data_type, strides);
  });
}

c::Status API(memory_desc_init_submemory)(c::MemoryDesc* memory_desc, const c::MemoryDesc* parent,
                                          const API(dims_t) dims, const API(dims_t) offsets) {
  return call([&] { NEED(memory_desc) = submemory(generation, NEED(parent), dims, offsets); });
}

c::Status API(pooling_forward_desc_init)(API(pooling_desc_t) * pool_desc,
                                         API(prop_kind_t) prop_kind, c::Algorithm alg_kind,
                                         const c::MemoryDesc* src_desc,
                                         const c::MemoryDesc* dst_desc, const API(dims_t) strides,
                                         const API(dims_t) kernel, const API(dims_t) padding_l,
                                         const API(dims_t) padding_r) {
  return call([&] {
    initialize_pooling(
        NEED(pool_desc), API(pooling),
        {Direction::forward, static_cast<int>(prop_kind), static_cast<int>(alg_kind),
         unwrap(src_desc), unwrap(dst_desc), strides, kernel, nullptr, padding_l, padding_r});
  });
}

c::Status API(pooling_backward_desc_init)(API(pooling_desc_t) * pool_desc, c::Algorithm alg_kind,
                                          const c::MemoryDesc* diff_src_desc,
                                          const c::MemoryDesc* diff_dst_desc,
                                          const API(dims_t) strides, const API(dims_t) kernel,
                                          const API(dims_t) padding_l,
                                          const API(dims_t) padding_r) {
  return call([&] {
    initialize_pooling(NEED(pool_desc), API(pooling),
                       {Direction::backward, prop_kind::backward_data, static_cast<int>(alg_kind),
                        unwrap(diff_src_desc), unwrap(diff_dst_desc), strides, kernel, nullptr,
                        padding_l, padding_r});
  });
}

c::Status API(primitive_desc_create)(c::PrimitiveDesc** primitive_desc, const void* op_desc,
                                     const c::Attributes* attr, c::Engine* engine,
                                     const c::PrimitiveDesc* hint) {
  return call([&] {
    auto& result = NEED(primitive_desc);
    create(result, create_from(op_desc, attr, engine, hint));
  });
}

c::Status API(primitive_desc_iterator_create)(c::Iterator** iterator, const void* op_desc,
                                              const c::Attributes* attr, c::Engine* engine,
                                              const c::PrimitiveDesc* hint) {
  return call([&] {
    auto& result = NEED(iterator);
    create(result, Iterator{create_from(op_desc, attr, engine, hint)});
  });
}

c::Status API(primitive_desc_iterator_next)(c::Iterator* iterator) {
  return call([&] {
    auto& task = NEED(iterator).current.task;
    if (task) task = task->next();
    return task ? API(success) : API(iterator_ends);
  });
}

c::PrimitiveDesc* API(primitive_desc_iterator_fetch)(const c::Iterator* iterator) {
  c::PrimitiveDesc* result = nullptr;
  call([&] {
    if (NEED(iterator).current.task) create(result, NEED(iterator).current);
  });
  return result;
}

c::Status API(primitive_desc_iterator_destroy)(c::Iterator* iterator) { return destroy(iterator); }

c::Status API(primitive_attr_set_output_scales)(c::Attributes* attr, c::Dim count, int mask,
                                                const float* scales) {
  return call([&] {
    set_scales(NEED(attr), constant_scales(argument::output_scales, count, mask, scales));
  });
}

c::Status API(primitive_attr_get_output_scales)(const c::Attributes* attr, c::Dim* count, int* mask,
                                                const float** scales) {
  return call([&] {
    lend_scales(NEED(attr), argument::output_scales, NEED(count), NEED(mask), NEED(scales));
  });
}

c::Status API(post_ops_append_sum)(c::PostOps* post_ops, float scale) {
  return call(
      [&] { NEED(post_ops).append(generation, {.kind = PostOpEntry::Kind::sum, .scale = scale}); });
}

c::Status API(post_ops_get_params_sum)(const c::PostOps* post_ops, int index, float* scale) {
  return call([&] { NEED(scale) = NEED(post_ops).at(index, PostOpEntry::Kind::sum).scale; });
}

c::Status API(post_ops_append_eltwise)(c::PostOps* post_ops, float scale, c::Algorithm alg_kind,
                                       float alpha, float beta) {
  return call([&] {
    NEED(post_ops).append(
        generation,
        {.algorithm = static_cast<int>(alg_kind), .alpha = alpha, .beta = beta, .scale = scale});
  });
}

c::Status API(post_ops_get_params_eltwise)(const c::PostOps* post_ops, int index, float* scale,
                                           c::Algorithm* alg_kind, float* alpha, float* beta) {
  return call([&] {
    const PostOpEntry& entry = NEED(post_ops).at(index, PostOpEntry::Kind::eltwise);
    std::tie(NEED(scale), NEED(alg_kind), NEED(alpha), NEED(beta)) = std::tuple(
        entry.scale, static_cast<c::Algorithm>(entry.algorithm), entry.alpha, entry.beta);
  });
}

}  // extern "C"
