// 3.x: primitive descriptors, made directly from the arguments.
#include "api/onednn/exports/boundary.hpp"

extern "C" {

c::Status dnnl_pooling_forward_primitive_desc_create(
    c::PrimitiveDesc** primitive_desc, c::Engine* engine, dnnl_prop_kind_t prop_kind,
    c::Algorithm alg_kind, const c::MemoryDesc* src_desc, const c::MemoryDesc* dst_desc,
    const dnnl_dims_t strides, const dnnl_dims_t kernel, const dnnl_dims_t dilation,
    const dnnl_dims_t padding_l, const dnnl_dims_t padding_r, const c::Attributes* attr) {
  return call([&] {
    auto& result = NEED(primitive_desc);
    NEED(engine);
    const PoolingArguments arguments = {Direction::forward,
                                        static_cast<int>(prop_kind),
                                        static_cast<int>(alg_kind),
                                        unwrap(src_desc),
                                        unwrap(dst_desc),
                                        strides,
                                        kernel,
                                        dilation,
                                        padding_l,
                                        padding_r};
    create(result, create_pooling(generation, arguments, dnnl_pooling, unwrap(attr), nullptr));
  });
}

c::Status dnnl_pooling_backward_primitive_desc_create(
    c::PrimitiveDesc** primitive_desc, c::Engine* engine, c::Algorithm alg_kind,
    const c::MemoryDesc* diff_src_desc, const c::MemoryDesc* diff_dst_desc,
    const dnnl_dims_t strides, const dnnl_dims_t kernel, const dnnl_dims_t dilation,
    const dnnl_dims_t padding_l, const dnnl_dims_t padding_r, const c::PrimitiveDesc* hint,
    const c::Attributes* attr) {
  return call([&] {
    auto& result = NEED(primitive_desc);
    NEED(engine);
    const PoolingArguments arguments = {Direction::backward,
                                        prop_kind::backward_data,
                                        static_cast<int>(alg_kind),
                                        unwrap(diff_src_desc),
                                        unwrap(diff_dst_desc),
                                        strides,
                                        kernel,
                                        dilation,
                                        padding_l,
                                        padding_r};
    create(result, create_pooling(generation, arguments, dnnl_pooling, unwrap(attr), unwrap(hint)));
  });
}

c::Status dnnl_primitive_desc_next_impl(c::PrimitiveDesc* primitive_desc) {
  return call([&] {
    auto& task = NEED(primitive_desc).task;
    auto next = task->next();
    if (!next) return dnnl_last_impl_reached;
    task = std::move(next);
    return dnnl_success;
  });
}

}  // extern "C"
