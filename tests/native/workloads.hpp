// Plans that are large enough to be shared among threads, one for each way of sharing.
#pragma once

#include <string>

#include "native/owned_plan.hpp"

namespace pool::test {

class Workload {
 public:
  Workload(std::string name, const pool_desc_t& desc, const pool_tensor_t& input,
           const pool_tensor_t& output);

  const std::string& name() const { return name_; }
  const pool_plan_t* plan() const { return plan_.get(); }
  int64_t part_count() const;

  // Spoils what was written before, and names the buffers.
  pool_execution_t blank_execution();
  // What has been written since: the output, then the indices.
  std::string bits() const;

  // Runs the plan on a blank execution with these threads.
  std::string run(int32_t thread_count, decltype(pool_execution_t::run_tasks) run_tasks = nullptr,
                  void* pool = nullptr);

 private:
  std::string name_;
  pool_desc_t desc_;
  OwnedPlan plan_;
  Values input_, output_, forward_input_;
  Shape indices_;
};

std::vector<Workload> workloads();

// One that has several parts on any instruction set.
Workload divisible_workload(int32_t thread_count = 0);

}  // namespace pool::test
