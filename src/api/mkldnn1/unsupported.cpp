// The calls of MKL-DNN 1.0 for features that we do not offer.
#include "api/onednn/exports/boundary.hpp"

extern "C" {

c::Status mkldnn_memory_get_ocl_mem_object(const_mkldnn_memory_t, void*) {
  return not_offered("OpenCL is not offered");
}

c::Status mkldnn_memory_set_ocl_mem_object(mkldnn_memory_t, void*) {
  return not_offered("OpenCL is not offered");
}

c::Status mkldnn_engine_create_ocl(mkldnn_engine_t*, mkldnn_engine_kind_t, void*, void*) {
  return not_offered("OpenCL is not offered");
}

c::Status mkldnn_engine_get_ocl_context(mkldnn_engine_t, void*) {
  return not_offered("OpenCL is not offered");
}

c::Status mkldnn_engine_get_ocl_device(mkldnn_engine_t, void*) {
  return not_offered("OpenCL is not offered");
}

c::Status mkldnn_stream_create_ocl(mkldnn_stream_t*, mkldnn_engine_t, void*) {
  return not_offered("OpenCL is not offered");
}

c::Status mkldnn_stream_get_ocl_command_queue(mkldnn_stream_t, void*) {
  return not_offered("OpenCL is not offered");
}

c::Status mkldnn_primitive_attr_set_rnn_data_qparams(mkldnn_primitive_attr_t, float, float) {
  return not_offered("recurrent networks are not offered");
}

c::Status mkldnn_primitive_attr_set_rnn_weights_qparams(mkldnn_primitive_attr_t, mkldnn_dim_t, int,
                                                        const float*) {
  return not_offered("recurrent networks are not offered");
}

}  // extern "C"
