// 3.x: streams on the program's own thread pool.
#include <algorithm>
#include <optional>
#include <thread>

#include "api/onednn/exports/boundary.hpp"
#include "pool/dnnl3/dnnl_threadpool.h"

namespace {
thread_local std::optional<int> assumed_concurrency;
}

extern "C" {

c::Status dnnl_threadpool_interop_stream_create(c::Stream** stream, c::Engine* engine,
                                                void* threadpool) {
  return call([&] {
    NEED(engine);
    // Nothing tells which header the pool was written for.
    create(NEED(stream), static_cast<ThreadPool*>(threadpool), /*may_defer=*/false);
  });
}

c::Status dnnl_threadpool_interop_stream_get_threadpool(c::Stream* stream, void** threadpool) {
  return call([&] { NEED(threadpool) = NEED(stream).pool(); });
}

c::Status dnnl_threadpool_interop_set_max_concurrency(int max_concurrency) {
  assumed_concurrency = max_concurrency;
  return dnnl_success;
}

c::Status dnnl_threadpool_interop_get_max_concurrency(int* max_concurrency) {
  return call([&] {
    NEED(max_concurrency) =
        assumed_concurrency.value_or(std::max(1U, std::thread::hardware_concurrency()));
  });
}

}  // extern "C"
