// The thread pool that a pool_execution_t names.
#pragma once

#include "cpu/base/threading.hpp"
#include "pool/pool.h"

namespace pool::native {

class CallersPool final : public Executor {
 public:
  explicit CallersPool(const pool_execution_t& execution) : execution_(execution) {}

  int thread_count(int wanted) const override { return wanted > 0 ? wanted : max_threads; }
  void run(int64_t count, TaskFunction task, void* context) const override;

 private:
  const pool_execution_t& execution_;
};

}  // namespace pool::native
