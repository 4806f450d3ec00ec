/* Streams that run on the program's own thread pool. */
#ifndef POOL_DNNL3_DNNL_THREADPOOL_H
#define POOL_DNNL3_DNNL_THREADPOOL_H

#include "dnnl_types.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* `threadpool` points to a threadpool_iface of dnnl_threadpool_iface.hpp, which must outlive the
 * stream and its work. Null keeps the work on the calling thread. */
dnnl_status_t dnnl_threadpool_interop_stream_create(dnnl_stream_t* stream, dnnl_engine_t engine,
                                                    void* threadpool);

/* Gives null for a stream that was made without one. */
dnnl_status_t dnnl_threadpool_interop_stream_get_threadpool(dnnl_stream_t stream,
                                                            void** threadpool);

/* A number that each thread keeps but that has no effect: primitives suit a pool of any size. */
dnnl_status_t dnnl_threadpool_interop_set_max_concurrency(int max_concurrency);
dnnl_status_t dnnl_threadpool_interop_get_max_concurrency(int* max_concurrency);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
