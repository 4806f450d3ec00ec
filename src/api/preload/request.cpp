#include "api/preload/request.hpp"

#include <algorithm>

#include "api/onednn/constants.hpp"
#include "common/error.hpp"

namespace pool::preload {
namespace {

using onednn::MemoryDesc;
using onednn::PoolingDesc;
using onednn::PostOpEntry;
using onednn::queries::Query;
namespace argument = onednn::argument;

constexpr int cpu_engine = 1;

void check(int status) { POOL_SUPPORT(status == 0, "oneDNN refused a query"); }

struct Reader {
  const RealLibrary& library;
  const void* descriptor;
  const onednn::Generation& generation = library.generation;

  template <class Answer>
  Answer ask(Query what, int index = 0) const {
    Answer answer{};
    check(library.query(descriptor, what, index, &answer));
    return answer;
  }

  bool is_forward() const { return ask<int>(Query::pass) != onednn::prop_kind::backward_data; }

  MemoryDesc opaque_tensor(const void* handle) const {
    const auto read = [&](Query what, auto& value) {
      check(library.query_tensor(handle, what, &value));
    };
    const auto read_array = [&](Query what, int count, Dims& values) {
      const int64_t* array = nullptr;
      read(what, array);
      std::copy_n(array, count, values.begin());
    };
    MemoryDesc desc;
    read(Query::rank, desc.rank);
    if (desc.rank == 0) return desc;
    read(Query::type, desc.type);
    read(Query::format, desc.format);
    read(Query::offset, desc.offset);
    read(Query::block_count, desc.block_count);
    read_array(Query::sizes, desc.rank, desc.sizes);
    read_array(Query::padded_sizes, desc.rank, desc.padded_sizes);
    read_array(Query::padded_offsets, desc.rank, desc.padded_offsets);
    read_array(Query::strides, desc.rank, desc.strides);
    read_array(Query::block_sizes, desc.block_count, desc.block_sizes);
    read_array(Query::block_axes, desc.block_count, desc.block_axes);
    return desc;
  }

  MemoryDesc tensor(Query what, int index = 0) const {
    const auto* handle = ask<const void*>(what, index);
    return generation.has_opaque_descriptors ? opaque_tensor(handle)
                                             : *static_cast<const MemoryDesc*>(handle);
  }

  onednn::Tensors tensors() const {
    const bool forward = is_forward();
    return {tensor(forward ? Query::source : Query::source_gradient),
            tensor(forward ? Query::destination : Query::destination_gradient),
            tensor(Query::workspace)};
  }

  PoolingDesc pooling(const onednn::Tensors& tensors) const {
    const auto describe = [&](int algorithm, auto... window) {
      return onednn::describe_pooling(
          generation,
          {is_forward() ? Direction::forward : Direction::backward, ask<int>(Query::pass),
           algorithm, &tensors.source, &tensors.destination, window...});
    };
    if (generation.has_opaque_descriptors) {
      const auto array = [&](Query what) { return ask<const int64_t*>(what); };
      return describe(ask<int>(Query::pooling_algorithm), array(Query::strides),
                      array(Query::kernel), array(Query::dilations), array(Query::pad_before),
                      array(Query::pad_after));
    }
    const PoolingDesc& given = *ask<const PoolingDesc*>(Query::operation_desc);
    const bool is_dilated = ask<int>(Query::primitive_kind) == generation.dilated_pooling_kind;
    return describe(given.algorithm, given.strides.data(), given.kernel.data(),
                    is_dilated ? given.dilation.data() : nullptr, given.pad_before.data(),
                    given.pad_after.data());
  }

  int operand_role(size_t step, int role) const {
    return static_cast<int>(step + 1) * generation.post_op_argument | role;
  }

  PostOpEntry post_op(const void* chain, int step) const {
    PostOpEntry entry;
    const void* given_operand = nullptr;  // may have format `any`, unlike the argument's
    if (library.get_binary(chain, step, &entry.algorithm, &given_operand) == 0) {
      entry.kind = PostOpEntry::Kind::binary;
      entry.operand = tensor(Query::tensor_of_argument, operand_role(step, argument::source_1));
      if (onednn::to_post_op(generation, entry).operation == Operation::select) {
        entry.condition = tensor(Query::tensor_of_argument, operand_role(step, argument::source_2));
      }
    } else if (generation.has_scaled_eltwise) {
      check(library.get_scaled_eltwise(chain, step, &entry.scale, &entry.algorithm, &entry.alpha,
                                       &entry.beta));
    } else {
      check(library.get_eltwise(chain, step, &entry.algorithm, &entry.alpha, &entry.beta));
    }
    return entry;
  }

  onednn::PostOps post_ops() const {
    const void* attributes = nullptr;
    const void* chain = nullptr;
    check(library.get_attributes(descriptor, &attributes));
    check(library.get_post_ops(attributes, &chain));
    onednn::PostOps post_ops;
    for (int step = 0; step < library.post_op_count(chain); ++step) {
      post_ops.append(generation, post_op(chain, step));
    }
    return post_ops;
  }

  void* data(std::span<const Argument> arguments, int role) const {
    const auto has_role = [role](const Argument& given) {
      return given.role == role && given.memory != nullptr;
    };
    POOL_REQUIRE(std::ranges::count_if(arguments, has_role) == 1,
                 "argument %d is missing or repeated", role);
    void* data = nullptr;
    check(library.get_data_handle(std::ranges::find_if(arguments, has_role)->memory, &data));
    return data;
  }
};

}  // namespace

const void* cpu_pooling_descriptor(const RealLibrary& library, const void* primitive) noexcept {
  const void* descriptor = nullptr;
  const auto ask = [&](Query what, void* answer) {
    return library.query(descriptor, what, 0, answer) == 0;
  };
  int kind = 0;
  if (library.get_primitive_desc(primitive, &descriptor) != 0 || !ask(Query::primitive_kind, &kind))
    return nullptr;
  const onednn::Generation& generation = library.generation;
  if (kind != generation.pooling_kind && kind != generation.dilated_pooling_kind) return nullptr;
  const void* engine = nullptr;
  const bool is_on_cpu = ask(Query::engine, &engine) &&
                         library.get_engine_kind(engine, &kind) == 0 && kind == cpu_engine;
  return is_on_cpu ? descriptor : nullptr;
}

Request::Request(const RealLibrary& library, const void* descriptor,
                 std::span<const Argument> arguments)
    : tensors(Reader{library, descriptor}.tensors()),
      pooling(Reader{library, descriptor}.pooling(tensors)) {
  const Reader reader{library, descriptor};
  pooling.primitive_kind = reader.ask<int>(Query::primitive_kind);
  attributes.post_ops = reader.post_ops();

  // No release so far accepts these on pooling, and attributes cannot be asked for them.
  const int quantization =
      reader.generation.scales_argument | reader.generation.zero_points_argument;
  for (const Argument& given : arguments) {
    POOL_SUPPORT((given.role & quantization) == 0, "scales or zero points are given");
  }
  const bool is_forward = pooling.is_forward();
  buffers.input =
      reader.data(arguments, is_forward ? argument::source : argument::destination_gradient);
  buffers.output =
      reader.data(arguments, is_forward ? argument::destination : argument::source_gradient);
  if (tensors.workspace.rank != 0) {
    // The size that oneDNN reports leaves the offset out, so the buffer may be too small for it.
    POOL_SUPPORT(tensors.workspace.offset == 0, "the workspace has an offset");
    onednn::validate(reader.generation, tensors.workspace, "the workspace");
    buffers.indices = reader.data(arguments, argument::workspace);
  }
  buffers.operands = operands.data();
  for (size_t step = 0; step < attributes.post_ops.entries.size(); ++step) {
    const PostOpEntry& entry = attributes.post_ops.entries[step];
    const auto data = [&](const MemoryDesc& desc, int role) {
      return desc.rank != 0 ? reader.data(arguments, reader.operand_role(step, role)) : nullptr;
    };
    operands[step] = {data(entry.operand, argument::source_1),
                      data(entry.condition, argument::source_2)};
  }
}

}  // namespace pool::preload
