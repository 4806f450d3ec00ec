/* Calls of oneDNN 2.x that exist so that programs link. Each returns dnnl_unimplemented, or
 * dnnl_invalid_arguments for a null argument or an empty blob in the cache blob calls. */
#ifndef POOL_DNNL2_DNNL_UNSUPPORTED_H
#define POOL_DNNL2_DNNL_UNSUPPORTED_H

#include "dnnl_types.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

dnnl_status_t dnnl_primitive_attr_get_rnn_data_qparams(const_dnnl_primitive_attr_t attr,
                                                       float* scale, float* shift);
dnnl_status_t dnnl_primitive_attr_get_rnn_weights_projection_qparams(
    const_dnnl_primitive_attr_t attr, dnnl_dim_t* count, int* mask, const float** scales);
dnnl_status_t dnnl_primitive_attr_get_rnn_weights_qparams(const_dnnl_primitive_attr_t attr,
                                                          dnnl_dim_t* count, int* mask,
                                                          const float** scales);
dnnl_status_t dnnl_primitive_attr_set_rnn_data_qparams(dnnl_primitive_attr_t attr, float scale,
                                                       float shift);
dnnl_status_t dnnl_primitive_attr_set_rnn_weights_projection_qparams(dnnl_primitive_attr_t attr,
                                                                     dnnl_dim_t count, int mask,
                                                                     const float* scales);
dnnl_status_t dnnl_primitive_attr_set_rnn_weights_qparams(dnnl_primitive_attr_t attr,
                                                          dnnl_dim_t count, int mask,
                                                          const float* scales);
dnnl_status_t dnnl_post_ops_append_dw(dnnl_post_ops_t post_ops, dnnl_data_type_t weights_data_type,
                                      dnnl_data_type_t bias_data_type,
                                      dnnl_data_type_t dst_data_type, dnnl_dim_t kernel_size,
                                      dnnl_dim_t stride_size, dnnl_dim_t padding_l_size,
                                      dnnl_dim_t count, int mask, const float* scales);
dnnl_status_t dnnl_post_ops_append_dw_k3s1p1(dnnl_post_ops_t post_ops,
                                             dnnl_data_type_t weights_data_type,
                                             dnnl_data_type_t bias_data_type,
                                             dnnl_data_type_t dst_data_type, dnnl_dim_t count,
                                             int mask, const float* scales);
dnnl_status_t dnnl_post_ops_append_dw_k3s2p1(dnnl_post_ops_t post_ops,
                                             dnnl_data_type_t weights_data_type,
                                             dnnl_data_type_t bias_data_type,
                                             dnnl_data_type_t dst_data_type, dnnl_dim_t count,
                                             int mask, const float* scales);
dnnl_status_t dnnl_post_ops_get_params_dw(const_dnnl_post_ops_t post_ops, int index,
                                          dnnl_data_type_t* weights_data_type,
                                          dnnl_data_type_t* bias_data_type,
                                          dnnl_data_type_t* dst_data_type, dnnl_dim_t* kernel_size,
                                          dnnl_dim_t* stride_size, dnnl_dim_t* padding_l_size,
                                          dnnl_dim_t* count, int* mask, const float** scales);
dnnl_status_t dnnl_post_ops_get_params_dw_k3s1p1(const_dnnl_post_ops_t post_ops, int index,
                                                 dnnl_data_type_t* weights_data_type,
                                                 dnnl_data_type_t* bias_data_type,
                                                 dnnl_data_type_t* dst_data_type, dnnl_dim_t* count,
                                                 int* mask, const float** scales);
dnnl_status_t dnnl_post_ops_get_params_dw_k3s2p1(const_dnnl_post_ops_t post_ops, int index,
                                                 dnnl_data_type_t* weights_data_type,
                                                 dnnl_data_type_t* bias_data_type,
                                                 dnnl_data_type_t* dst_data_type, dnnl_dim_t* count,
                                                 int* mask, const float** scales);
dnnl_status_t dnnl_primitive_create_from_cache_blob(dnnl_primitive_t* primitive,
                                                    const_dnnl_primitive_desc_t primitive_desc,
                                                    size_t size, const uint8_t* cache_blob);
dnnl_status_t dnnl_primitive_get_cache_blob(const_dnnl_primitive_t primitive, size_t* size,
                                            uint8_t* cache_blob);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
