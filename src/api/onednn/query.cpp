#include "api/onednn/query.hpp"

#include <algorithm>
#include <cstring>

#include "api/onednn/constants.hpp"
#include "common/error.hpp"

namespace pool::onednn {
namespace {

using namespace queries;

template <class Value>
bool answer(void* result, Value value) {
  std::memcpy(result, &value,
              sizeof(Value));  // NOLINT(bugprone-sizeof-expression): may be a pointer
  return true;
}

bool is_answered(const Generation& generation, int what) {
  return std::ranges::count(generation.unanswered_queries, what) == 0;
}

bool query_pooling(const PoolingDesc& desc, int what, int index, void* result) {
  POOL_REQUIRE(index == 0 || what != operation_desc, "index must be 0");
  switch (what) {
    case pass: return answer(result, desc.prop_kind);
    case operation_desc:
    case pooling_desc:
    case pooling_v2_desc: return answer(result, &desc);
    case strides: return answer(result, &desc.strides);
    case dilations: return answer(result, &desc.dilation);
    case pad_before: return answer(result, &desc.pad_before);
    case pad_after: return answer(result, &desc.pad_after);
    case kernel: return answer(result, &desc.kernel);
    case pooling_algorithm: return answer(result, desc.algorithm);
    default: return false;
  }
}

bool query_desc(const MemoryDesc& desc, int what, void* result) {
  switch (what) {
    case rank: return answer(result, desc.rank);
    case sizes: return answer(result, &desc.sizes);
    case type: return answer(result, desc.type);
    case offset: return answer(result, desc.offset);
    case padded_sizes: return answer(result, &desc.padded_sizes);
    case padded_offsets: return answer(result, &desc.padded_offsets);
    case format: return answer(result, desc.format);
    case strides: return answer(result, &desc.strides);
    case block_count: return answer(result, desc.block_count);
    case block_sizes: return answer(result, &desc.block_sizes);
    case block_axes: return answer(result, &desc.block_axes);
    case handle_count: return answer(result, 1);
    default: return false;
  }
}

}  // namespace

const MemoryDesc* query_tensor(const Task& task, int what, int index) {
  const auto only = [&](int role) { return index == 0 ? &task.tensor(role) : &no_tensor; };
  switch (what) {
    case source: return only(argument::source);
    case source_gradient: return only(argument::source_gradient);
    case destination: return only(argument::destination);
    case destination_gradient: return only(argument::destination_gradient);
    case workspace: return only(argument::workspace);
    case weights:
    case weights_gradient:
    case scratchpad: return &no_tensor;
    case tensor_of_argument:
      return is_answered(task.generation, what) ? &task.tensor(index) : nullptr;
    default: return nullptr;
  }
}

int query_count(const Task& task, int what) {
  const int workspaces = task.tensors.workspace.rank != 0 ? 1 : 0;
  if (what == output_count) return 1 + (task.is_forward() ? workspaces : 0);
  if (what != input_count) return 0;
  int inputs = 1 + (task.is_forward() ? 0 : workspaces);
  for (const PostOpEntry& entry : task.attributes.post_ops.entries) {
    inputs += (entry.operand.rank != 0 ? 1 : 0) + (entry.condition.rank != 0 ? 1 : 0);
  }
  return inputs;
}

bool query(const Task& task, int what, int index, void* result) {
  if (const MemoryDesc* tensor = query_tensor(task, what, index)) return answer(result, tensor);
  const PoolingDesc* pooling = task.pooling();
  if (!is_answered(task.generation, what)) return false;
  switch (what) {
    case engine:
    case scratchpad_engine: return answer(result, &cpu_engine);
    case reorder_source_engine:
    case reorder_destination_engine: return pooling == nullptr && answer(result, &cpu_engine);
    case primitive_kind:
      return answer(result, pooling != nullptr ? pooling->primitive_kind : reorder_kind);
    case input_count:
    case output_count: return answer(result, query_count(task, what));
    case memory_consumption: return answer(result, int64_t{0});
    case kernel_name: return answer(result, task.kernel_name());
    case cache_blob_id_size: return answer(result, int64_t{0});
    case cache_blob_id: return answer<const uint8_t*>(result, nullptr);
    default: return pooling != nullptr && query_pooling(*pooling, what, index, result);
  }
}

Status query(const MemoryDesc& desc, int what, void* result) {
  const bool needs_strides = what == strides || (what >= block_count && what <= block_axes);
  if (what == sparse_encoding || what == nonzero_count ||
      (needs_strides && desc.format != format_kind::blocked))
    return Status::invalid;
  return query_desc(desc, what, result) ? Status::success : Status::unsupported;
}

}  // namespace pool::onednn
