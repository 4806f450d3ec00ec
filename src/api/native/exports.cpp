// The calls of pool.h that describe, plan and compute.
#include <cinttypes>
#include <variant>

#include "api/native/call.hpp"
#include "api/native/callers_pool.hpp"
#include "api/native/structs.hpp"
#include "api/native/translate.hpp"
#include "cpu/base/float_environment.hpp"
#include "cpu/ops/pooling.hpp"

using namespace pool;
using namespace pool::native;

namespace {

struct AnyPlan {
  std::variant<Plan, UnpoolPlan> core;
  int thread_count;
  bool has_indices;
  bool is_pooled_empty;
};

AnyPlan make_plan(const pool_desc_t* given, const pool_tensor_t* input,
                  const pool_tensor_t* output) {
  const DefaultFloatEnvironment environment;
  const pool_desc_t desc = read_desc(given);
  const Tensor from = read_tensor(input, "input");
  const Tensor to = read_tensor(output, "output");
  const bool has_indices = desc.indices != POOL_INDICES_NONE;
  const bool is_empty = (desc.operation == POOL_FORWARD ? to : from).layout.element_count() == 0;
  if (desc.operation == POOL_UNPOOL) {
    return {UnpoolPlan(to_unpool(desc, from, to)), desc.thread_count, has_indices, is_empty};
  }
  return {Plan(to_problem(desc, from, to)), desc.thread_count, has_indices, is_empty};
}

void check_indices(const AnyPlan& plan, const Buffers& buffers) {
  POOL_REQUIRE(plan.has_indices || buffers.indices == nullptr,
               "indices were passed, but desc.indices is POOL_INDICES_NONE");
  POOL_REQUIRE(!plan.has_indices || plan.is_pooled_empty || buffers.indices != nullptr,
               "indices is null, but desc.indices calls for them");
}

void execute(const AnyPlan& plan, const Buffers& buffers, const Threads& threads) {
  check_indices(plan, buffers);
  std::visit([&](const auto& core) { core.execute(buffers, threads); }, plan.core);
}

// For the calls that have no place for a forward input.
void execute(const AnyPlan& plan, const Buffers& buffers) {
  const Plan* pooling = std::get_if<Plan>(&plan.core);
  POOL_REQUIRE(
      pooling == nullptr || pooling->problem().is_forward() || !pooling->problem().is_norm(),
      "the gradient of Lp or root mean square needs the forward input: pass it to "
      "pool_plan_run");
  execute(plan, buffers, thread_limit(plan.thread_count));
}

Buffers buffers_of(const pool_execution_t& execution) {
  return {.input = execution.input_data,
          .output = execution.output_data,
          .indices = execution.indices,
          .forward_input = execution.forward_input_data};
}

int64_t part_count(const AnyPlan& plan) {
  const Plan* pooling = std::get_if<Plan>(&plan.core);
  return pooling != nullptr ? pooling->part_count() : 1;
}

}  // namespace

struct pool_plan : AnyPlan {
  explicit pool_plan(AnyPlan plan) : AnyPlan(std::move(plan)) {
    if (Plan* pooling = std::get_if<Plan>(&core)) pooling->record(replay);
  }

  Replay replay;
};

pool_status_t pool_tensor_bytes(const pool_tensor_t* tensor, int64_t* bytes) {
  return call([&] {
    const Tensor read = read_tensor(tensor, "tensor");
    required(bytes, "bytes") = read.layout.extent() * traits(read.type).bytes;
  });
}

pool_status_t pool_infer_output(const pool_desc_t* desc, const pool_tensor_t* input,
                                pool_tensor_t* output) {
  return call([&] {
    const Layout layout = read_tensor(input, "input").layout;
    const Dims sizes = infer_output_sizes(read_desc(desc), layout);
    write_tensor_like(input, std::span(sizes).first(layout.rank), output);
  });
}

pool_status_t pool_compute(const pool_desc_t* desc, const pool_tensor_t* input,
                           const void* input_data, const pool_tensor_t* output, void* output_data,
                           int64_t* indices) {
  return call([&] { execute(make_plan(desc, input, output), {input_data, output_data, indices}); });
}

pool_status_t pool_plan_create(const pool_desc_t* desc, const pool_tensor_t* input,
                               const pool_tensor_t* output, pool_plan_t** plan) {
  return call([&] {
    pool_plan_t*& result = required(plan, "plan");
    result = new pool_plan(make_plan(desc, input, output));
  });
}

pool_status_t pool_plan_execute(const pool_plan_t* plan, const void* input_data, void* output_data,
                                int64_t* indices) {
  return call([&] { execute(required(plan, "plan"), {input_data, output_data, indices}); });
}

pool_status_t pool_plan_run(const pool_plan_t* plan, const pool_execution_t* execution) {
  return call([&] {
    const AnyPlan& given = required(plan, "plan");
    const pool_execution_t how = read_execution(execution);
    const CallersPool pool(how);
    execute(given, buffers_of(how),
            {thread_limit(how.thread_count != 0 ? how.thread_count : given.thread_count),
             how.run_tasks != nullptr ? &pool : own_executor()});
  });
}

pool_status_t pool_plan_part_count(const pool_plan_t* plan, int64_t* count) {
  return call([&] { required(count, "count") = part_count(required(plan, "plan")); });
}

pool_status_t pool_plan_run_part(const pool_plan_t* plan, const pool_execution_t* execution,
                                 int64_t part) {
  return call([&] {
    const int64_t parts = part_count(required(plan, "plan"));
    const Buffers buffers = buffers_of(read_execution(execution));
    POOL_REQUIRE(part >= 0 && part < parts, "part must be from 0 to %" PRId64 ", not %" PRId64,
                 parts - 1, part);
    if (parts == 1) return execute(*plan, buffers, {1, nullptr});
    check_indices(*plan, buffers);
    std::get<Plan>(plan->core).execute_part(buffers, part);
  });
}

pool_status_t pool_plan_kernel_name(const pool_plan_t* plan, const char** name) {
  return call([&] {
    const Plan* pooling = std::get_if<Plan>(&required(plan, "plan").core);
    required(name, "name") =
        pooling != nullptr ? pooling->implementation().name : UnpoolPlan::kernel_name;
  });
}

void pool_plan_destroy(pool_plan_t* plan) { delete plan; }
