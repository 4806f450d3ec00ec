// What a program's thread pool implements, so that dnnl_threadpool.h can run primitives on it.
#ifndef POOL_DNNL3_DNNL_THREADPOOL_IFACE_HPP
#define POOL_DNNL3_DNNL_THREADPOOL_IFACE_HPP

#include <cstdint>
#include <functional>

namespace dnnl {
namespace threadpool_interop {

// The order of the functions is part of the ABI.
struct threadpool_iface {
  virtual int get_num_threads() const = 0;
  // True makes a primitive run at once, on the thread that asks.
  virtual bool get_in_parallel() const = 0;
  // One job: calls task(number, count) for each number below `count`, in any order.
  virtual void parallel_for(int count, const std::function<void(int, int)>& task) = 0;
  // 0 or ASYNCHRONOUS.
  virtual uint64_t get_flags() const = 0;
  // Returns when no job is left. libpool never calls it: an execution waits for its own job.
  virtual void wait() = 0;
  virtual ~threadpool_iface() = default;

  // parallel_for may return before its job ends. It then copies `task`, and runs the job without
  // being asked to wait.
  static constexpr uint64_t ASYNCHRONOUS = 1;
};

}  // namespace threadpool_interop
}  // namespace dnnl

#endif
