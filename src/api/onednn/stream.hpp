// Whose threads run a stream's work.
#pragma once

#include <functional>

#include "cpu/base/open_mp.hpp"

namespace dnnl::threadpool_interop {
struct threadpool_iface;
}

namespace pool::onednn {

using ThreadPool = dnnl::threadpool_interop::threadpool_iface;

// As an executor it serves only where it need not submit.
class Stream final : public Executor {
 public:
  // Null keeps to the calling thread.
  explicit Stream(const Executor* executor = linked_open_mp()) : executor_(executor) {}
  // Work may outlast its call only on a pool that is known to be for oneDNN 3.11 or later. Earlier
  // asynchronous ones keep no order, and have their destructor in the place of wait().
  Stream(ThreadPool* pool, bool may_defer) : pool_(pool), may_defer_(may_defer) {}

  int thread_count(int wanted) const override;
  void run(int64_t count, TaskFunction task, void* context) const override;

  // Whether work has to go through submit(), because the pool is asynchronous.
  bool must_submit() const;
  // Makes `work`, which must not throw, one job of the pool. Waits for it, unless it may defer.
  void submit(std::function<void(const Threads&)> work) const;

  ThreadPool* pool() const { return pool_; }
  // For the verbose header.
  const char* runtime_name() const;
  int size() const;

 private:
  const Executor* executor_ = nullptr;
  ThreadPool* pool_ = nullptr;
  bool may_defer_ = false;
};

}  // namespace pool::onednn
