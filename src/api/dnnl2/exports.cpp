// The calls that only 2.x has, or spells in its own way.
#include "api/onednn/exports/before3.hpp"
#include "api/onednn/views.hpp"

static_assert(sizeof(dnnl_pooling_v2_desc_t) == sizeof(PoolingDesc));

extern "C" {

c::Status dnnl_memory_desc_reshape(c::MemoryDesc* memory_desc, const c::MemoryDesc* original,
                                   int ndims, const dnnl_dims_t dims) {
  return call([&] { NEED(memory_desc) = reshaped(generation, NEED(original), ndims, dims); });
}

c::Status dnnl_memory_desc_permute_axes(c::MemoryDesc* memory_desc, const c::MemoryDesc* original,
                                        const int* permutation) {
  return call([&] { NEED(memory_desc) = permuted(generation, NEED(original), permutation); });
}

c::Status dnnl_memory_set_data_handle_v2(c::Memory* memory, void* handle, c::Stream* /*stream*/) {
  return dnnl_memory_set_data_handle(memory, handle);
}

c::Status dnnl_pooling_v2_forward_desc_init(dnnl_pooling_v2_desc_t* pool_desc,
                                            dnnl_prop_kind_t prop_kind, c::Algorithm alg_kind,
                                            const c::MemoryDesc* src_desc,
                                            const c::MemoryDesc* dst_desc,
                                            const dnnl_dims_t strides, const dnnl_dims_t kernel,
                                            const dnnl_dims_t dilation, const dnnl_dims_t padding_l,
                                            const dnnl_dims_t padding_r) {
  return call([&] {
    initialize_pooling(
        NEED(pool_desc), dnnl_pooling_v2,
        {Direction::forward, static_cast<int>(prop_kind), static_cast<int>(alg_kind),
         unwrap(src_desc), unwrap(dst_desc), strides, kernel, dilation, padding_l, padding_r});
  });
}

c::Status dnnl_pooling_v2_backward_desc_init(
    dnnl_pooling_v2_desc_t* pool_desc, c::Algorithm alg_kind, const c::MemoryDesc* diff_src_desc,
    const c::MemoryDesc* diff_dst_desc, const dnnl_dims_t strides, const dnnl_dims_t kernel,
    const dnnl_dims_t dilation, const dnnl_dims_t padding_l, const dnnl_dims_t padding_r) {
  return call([&] {
    initialize_pooling(NEED(pool_desc), dnnl_pooling_v2,
                       {Direction::backward, prop_kind::backward_data, static_cast<int>(alg_kind),
                        unwrap(diff_src_desc), unwrap(diff_dst_desc), strides, kernel, dilation,
                        padding_l, padding_r});
  });
}

c::Status dnnl_primitive_attr_set_scales(c::Attributes* attr, int arg, c::Dim count, int mask,
                                         const float* scales) {
  return call([&] {
    POOL_REQUIRE(arg == DNNL_ARG_SRC_0 || arg == DNNL_ARG_SRC_1, "argument %d cannot have scales",
                 arg);
    set_scales(NEED(attr), constant_scales(arg, count, mask, scales));
  });
}

c::Status dnnl_primitive_attr_get_scales(c::Attributes* attr, int arg, c::Dim* count, int* mask,
                                         const float** scales) {
  return call([&] {
    POOL_REQUIRE(arg == DNNL_ARG_SRC_0 || arg == DNNL_ARG_SRC_1, "argument %d cannot have scales",
                 arg);
    lend_scales(NEED(attr), arg, NEED(count), NEED(mask), NEED(scales));
  });
}

c::Status dnnl_primitive_attr_set_zero_points(c::Attributes* attr, int arg, c::Dim count, int mask,
                                              const int32_t* zero_points) {
  return call([&] {
    Attributes& attributes = NEED(attr);
    POOL_REQUIRE(count > 0 && mask >= 0, "count must be positive and mask not negative");
    const int32_t value = NEED(zero_points);
    const bool is_deferred = value == runtime_zero_point;
    const bool is_activation = arg == DNNL_ARG_SRC || arg == DNNL_ARG_DST;
    POOL_SUPPORT(is_activation || arg == DNNL_ARG_WEIGHTS || value == 0,
                 "argument %d cannot have zero points", arg);
    POOL_SUPPORT(count == 1 && (mask == 0 || (is_deferred && is_activation)),
                 "zero points that vary must be given at execution");
    set_zero_points(attributes, {.argument = arg,
                                 .mask = mask,
                                 .type = data_type::s32,
                                 .is_deferred = is_deferred,
                                 .values = {value}});
  });
}

c::Status dnnl_primitive_attr_get_zero_points(const c::Attributes* attr, int arg, c::Dim* count,
                                              int* mask, const int32_t** zero_points) {
  static constexpr int32_t neutral = 0;
  return call(
      [&] { lend_values(find(NEED(attr).zero_points, arg), neutral, count, mask, zero_points); });
}

c::Status dnnl_post_ops_append_sum_v2(c::PostOps* post_ops, float scale, c::DataType data_type) {
  return dnnl_post_ops_append_sum_v3(post_ops, scale, 0, data_type);
}

c::Status dnnl_post_ops_append_sum_v3(c::PostOps* post_ops, float scale, int32_t zero_point,
                                      c::DataType data_type) {
  return call([&] { append_sum(NEED(post_ops), scale, zero_point, data_type); });
}

c::Status dnnl_post_ops_get_params_sum_v2(const c::PostOps* post_ops, int index, float* scale,
                                          c::DataType* data_type) {
  return dnnl_post_ops_get_params_sum_v3(post_ops, index, scale, nullptr, data_type);
}

c::Status dnnl_post_ops_get_params_sum_v3(const c::PostOps* post_ops, int index, float* scale,
                                          int32_t* zero_point, c::DataType* data_type) {
  return call([&] { read_sum(NEED(post_ops), index, scale, zero_point, data_type); });
}

}  // extern "C"
