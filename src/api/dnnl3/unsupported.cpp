// The calls of oneDNN 3.x for features that we do not offer.
#include "api/onednn/exports/boundary.hpp"

extern "C" {

c::Status dnnl_memory_desc_create_with_coo_encoding(dnnl_memory_desc_t*, int, const dnnl_dims_t,
                                                    dnnl_data_type_t, dnnl_dim_t,
                                                    dnnl_data_type_t) {
  return not_offered("sparse tensors are not offered");
}

c::Status dnnl_memory_desc_create_with_csr_encoding(dnnl_memory_desc_t*, int, const dnnl_dims_t,
                                                    dnnl_data_type_t, dnnl_dim_t, dnnl_data_type_t,
                                                    dnnl_data_type_t) {
  return not_offered("sparse tensors are not offered");
}

c::Status dnnl_memory_desc_create_with_packed_encoding(dnnl_memory_desc_t*, int, const dnnl_dims_t,
                                                       dnnl_data_type_t, dnnl_dim_t) {
  return not_offered("sparse tensors are not offered");
}

c::Status dnnl_primitive_attr_get_rnn_data_qparams(const_dnnl_primitive_attr_t, float*, float*) {
  return not_offered("recurrent networks are not offered");
}

c::Status dnnl_primitive_attr_get_rnn_weights_projection_qparams(const_dnnl_primitive_attr_t,
                                                                 dnnl_dim_t*, int*, const float**) {
  return not_offered("recurrent networks are not offered");
}

c::Status dnnl_primitive_attr_get_rnn_weights_qparams(const_dnnl_primitive_attr_t, dnnl_dim_t*,
                                                      int*, const float**) {
  return not_offered("recurrent networks are not offered");
}

c::Status dnnl_primitive_attr_set_precomputed_reductions(dnnl_primitive_attr_t, int, int, int,
                                                         const dnnl_dims_t, dnnl_data_type_t) {
  return not_offered("precomputed reductions are not offered");
}

c::Status dnnl_primitive_attr_set_rnn_data_qparams(dnnl_primitive_attr_t, float, float) {
  return not_offered("recurrent networks are not offered");
}

c::Status dnnl_primitive_attr_set_rnn_weights_projection_qparams(dnnl_primitive_attr_t, dnnl_dim_t,
                                                                 int, const float*) {
  return not_offered("recurrent networks are not offered");
}

c::Status dnnl_primitive_attr_set_rnn_weights_qparams(dnnl_primitive_attr_t, dnnl_dim_t, int,
                                                      const float*) {
  return not_offered("recurrent networks are not offered");
}

c::Status dnnl_post_ops_append_dw(dnnl_post_ops_t, dnnl_data_type_t, dnnl_data_type_t,
                                  dnnl_data_type_t, dnnl_dim_t, dnnl_dim_t, dnnl_dim_t) {
  return not_offered("convolutions are not offered");
}

c::Status dnnl_post_ops_get_params_dw(const_dnnl_post_ops_t, int, dnnl_data_type_t*,
                                      dnnl_data_type_t*, dnnl_data_type_t*, dnnl_dim_t*,
                                      dnnl_dim_t*, dnnl_dim_t*) {
  return not_offered("convolutions are not offered");
}

}  // extern "C"
