#include "api/torch/plans.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "api/torch/runtime.hpp"

namespace pool::torch {
namespace {

// More than the distinct poolings of a model. Each takes about 20 KB.
constexpr size_t most_plans = 256;

// These structs have no padding, so their bytes identify them.
struct Key {
  pool_desc_t desc;
  pool_tensor_t input;
  pool_tensor_t output;

  std::string_view bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }
  bool operator==(const Key& other) const { return bytes() == other.bytes(); }
};

struct Hash {
  size_t operator()(const Key& key) const { return std::hash<std::string_view>()(key.bytes()); }
};

struct Destroy {
  void operator()(pool_plan_t* plan) const { pool_plan_destroy(plan); }
};
using OwnedPlan = std::unique_ptr<pool_plan_t, Destroy>;

OwnedPlan make_plan(const Key& key) {
  pool_plan_t* made = nullptr;
  if (pool_plan_create(&key.desc, &key.input, &key.output, &made) != POOL_SUCCESS) return nullptr;
  OwnedPlan plan(made);
  const char* name = "";
  pool_plan_kernel_name(made, &name);
  if (std::string_view(name).ends_with(":reference")) return nullptr;
  return plan;
}

void run_tasks(void* /*pool*/, int64_t count, pool_task_t task, void* context) {
  auto run_range = [&](int64_t begin, int64_t end) {
    for (int64_t number = begin; number < end; ++number) task(context, number);
  };
  runtime.parallel_for(
      0, count, 1,
      [](int64_t begin, int64_t end, void* body) {
        (*static_cast<decltype(run_range)*>(body))(begin, end);
      },
      &run_range);
}

}  // namespace

const pool_plan_t* find_plan(const pool_desc_t& desc, const pool_tensor_t& input,
                             const pool_tensor_t& output) {
  thread_local std::unordered_map<Key, OwnedPlan, Hash> plans;
  const Key key = {desc, input, output};
  if (const auto found = plans.find(key); found != plans.end()) return found->second.get();
  if (plans.size() == most_plans) plans.clear();
  return plans.emplace(key, make_plan(key)).first->second.get();
}

bool run_plan(const pool_plan_t* plan, const void* input, void* output, void* indices) {
  uint32_t threads = 1;
  runtime.thread_count(&threads);
  pool_execution_t execution = {};
  execution.struct_size = sizeof execution;
  execution.thread_count = static_cast<int32_t>(std::min(threads, 1024U));
  execution.input_data = input;
  execution.output_data = output;
  execution.indices = static_cast<int64_t*>(indices);
  execution.run_tasks = run_tasks;
  return pool_plan_run(plan, &execution) == POOL_SUCCESS;
}

}  // namespace pool::torch
