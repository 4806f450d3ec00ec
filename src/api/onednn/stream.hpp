// Whose threads run a stream's work.
#pragma once

#include <functional>

#include "cpu/threading.hpp"

namespace dnnl::threadpool_interop {
struct threadpool_iface;
}

namespace pool::onednn {

using ThreadPool = dnnl::threadpool_interop::threadpool_iface;

// As an executor it serves only while it does not defer.
class Stream final : public Executor {
 public:
  // Null keeps to the calling thread.
  explicit Stream(const Executor* executor = own_executor()) : executor_(executor) {}
  // Before oneDNN 3.11, an asynchronous pool did not keep its jobs in order and had no wait().
  Stream(ThreadPool* pool, bool keeps_order) : pool_(pool), keeps_order_(keeps_order) {}

  int thread_count(int wanted) const override;
  void run(int64_t count, TaskFunction task, void* context) const override;

  // Whether work has to go through submit(), because the pool is asynchronous.
  bool defers() const;
  // Makes `work`, which must not throw, one job of the pool. Waits only if the pool keeps no order.
  void submit(std::function<void(const Threads&)> work) const;
  // For a pool that keeps order.
  void wait() const;

  ThreadPool* pool() const { return pool_; }
  // For the verbose header.
  const char* runtime_name() const;
  int size() const;

 private:
  bool is_asynchronous() const;

  const Executor* executor_ = nullptr;
  ThreadPool* pool_ = nullptr;
  bool keeps_order_ = true;
};

}  // namespace pool::onednn
