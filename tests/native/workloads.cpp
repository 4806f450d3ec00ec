#include "native/workloads.hpp"

#include <algorithm>
#include <utility>

namespace pool::test {
namespace {

// Their sums depend on the order of adding.
Values uneven_values(const pool_tensor_t& tensor) {
  int64_t bytes = 0;
  EXPECT_EQ(pool_tensor_bytes(&tensor, &bytes), POOL_SUCCESS);
  Values values(bytes / sizeof(float));
  uint32_t state = 1;
  for (float& value : values) {
    state = state * 1664525 + 1013904223;
    value = static_cast<float>(state >> 8) / 3e6F - 2;
  }
  return values;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const char*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

Workload workload_of(const char* name, uint32_t operation, pool_desc_t desc,
                     const pool_tensor_t& whole) {
  pool_tensor_t pooled = whole;
  EXPECT_EQ(pool_infer_output(&desc, &whole, &pooled), POOL_SUCCESS) << pool_last_error();
  desc.operation = operation;
  if (operation == POOL_FORWARD) return {name, desc, whole, pooled};
  return {name, desc, pooled, whole};
}

pool_desc_t indexed_max() {
  pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 2, .stride = 2});
  desc.indices = POOL_INDICES_PLANE;
  return desc;
}

}  // namespace

Workload::Workload(std::string name, const pool_desc_t& desc, const pool_tensor_t& input,
                   const pool_tensor_t& output)
    : name_(std::move(name)),
      desc_(desc),
      plan_(plan_of(desc, input, output)),
      input_(uneven_values(input)),
      output_(uneven_values(output)),
      forward_input_(output_) {
  if (desc.indices == POOL_INDICES_NONE) return;
  if (desc.operation == POOL_FORWARD) {
    indices_.resize(output_.size());
    return;
  }
  pool_desc_t forward = desc;
  forward.operation = POOL_FORWARD;
  forward.thread_count = 1;
  indices_.resize(input_.size());
  EXPECT_EQ(pool_compute(&forward, &output, forward_input_.data(), &input, input_.data(),
                         indices_.data()),
            POOL_SUCCESS);
}

int64_t Workload::part_count() const {
  int64_t count = 0;
  EXPECT_EQ(pool_plan_part_count(plan(), &count), POOL_SUCCESS);
  return count;
}

pool_execution_t Workload::blank_execution() {
  std::ranges::fill(output_, 77);
  if (desc_.operation == POOL_FORWARD) std::ranges::fill(indices_, 77);
  pool_execution_t execution = execution_of(input_.data(), output_.data(), forward_input_.data());
  if (!indices_.empty()) execution.indices = indices_.data();
  return execution;
}

std::string Workload::bits() const { return bytes_of(output_) + bytes_of(indices_); }

std::string Workload::run(int32_t thread_count, decltype(pool_execution_t::run_tasks) run_tasks,
                          void* pool) {
  pool_execution_t execution = blank_execution();
  execution.thread_count = thread_count;
  execution.run_tasks = run_tasks;
  execution.pool = pool;
  EXPECT_EQ(pool_plan_run(plan(), &execution), POOL_SUCCESS) << pool_last_error();
  return bits();
}

Workload divisible_workload(int32_t thread_count) {
  pool_desc_t desc = indexed_max();
  desc.thread_count = thread_count;
  return workload_of("max with indices", POOL_FORWARD, desc, tensor_of({4, 8, 64, 80}));
}

std::vector<Workload> workloads() {
  const pool_tensor_t planes = tensor_of({2, 9, 64, 60});
  const pool_desc_t mean = desc_of(POOL_MEAN, {.kernel = 3, .stride = 2, .padding = 1});
  pool_desc_t norm = desc_of(POOL_ROOT_MEAN_SQUARE, {.kernel = 2, .stride = 2});
  std::vector<Workload> all;
  all.push_back(divisible_workload());
  all.push_back(workload_of("blocked mean", POOL_FORWARD, mean,
                            tensor_of({2, 9, 50, 50}, POOL_LAYOUT_BLOCKED_8)));
  all.push_back(workload_of("gradient of mean", POOL_BACKWARD, mean, planes));
  all.push_back(workload_of("gradient of max", POOL_BACKWARD, indexed_max(), planes));
  all.push_back(workload_of("gradient of a norm", POOL_BACKWARD, norm, planes));
  all.push_back(workload_of("unpooling", POOL_UNPOOL, indexed_max(), planes));
  norm.window = POOL_WINDOW_GLOBAL;
  all.push_back(workload_of("one large window", POOL_FORWARD, norm, tensor_of({1, 1, 512, 512})));
  return all;
}

}  // namespace pool::test
