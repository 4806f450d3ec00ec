/* Calls of MKL-DNN 1.0 that exist so that programs link. Each returns mkldnn_unimplemented. OpenCL
 * handles are spelled void*. */
#ifndef POOL_MKLDNN1_MKLDNN_UNSUPPORTED_H
#define POOL_MKLDNN1_MKLDNN_UNSUPPORTED_H

#include "mkldnn_types.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

mkldnn_status_t mkldnn_memory_get_ocl_mem_object(const_mkldnn_memory_t memory, void* object);
mkldnn_status_t mkldnn_memory_set_ocl_mem_object(mkldnn_memory_t memory, void* object);
mkldnn_status_t mkldnn_engine_create_ocl(mkldnn_engine_t* engine, mkldnn_engine_kind_t kind,
                                         void* device, void* context);
mkldnn_status_t mkldnn_engine_get_ocl_context(mkldnn_engine_t engine, void* context);
mkldnn_status_t mkldnn_engine_get_ocl_device(mkldnn_engine_t engine, void* device);
mkldnn_status_t mkldnn_stream_create_ocl(mkldnn_stream_t* stream, mkldnn_engine_t engine,
                                         void* queue);
mkldnn_status_t mkldnn_stream_get_ocl_command_queue(mkldnn_stream_t stream, void* queue);
mkldnn_status_t mkldnn_primitive_attr_set_rnn_data_qparams(mkldnn_primitive_attr_t attr,
                                                           float scale, float shift);
mkldnn_status_t mkldnn_primitive_attr_set_rnn_weights_qparams(mkldnn_primitive_attr_t attr,
                                                              mkldnn_dim_t count, int mask,
                                                              const float* scales);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
