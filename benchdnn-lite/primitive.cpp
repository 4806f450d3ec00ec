#include "primitive.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr int forward_training = 64;
constexpr int forward_inference = 96;
constexpr std::array algorithm_codes = {0x1ff, 0x2ff, 0x3ff};
constexpr int query_implementation = 8;
constexpr int query_workspace = 135;

constexpr int role_source = 1;
constexpr int role_operand = 2;
constexpr int role_destination = 17;
constexpr int role_workspace = 64;
constexpr int role_gradient = 128;  // added to the role of a source or destination
constexpr std::array role_post_op_step = {0, 16384, 32768};

// Before generation 3, descriptors are structs in the caller's memory.
using MemoryStruct = std::array<int64_t, 696 / 8>;
using PoolingStruct = std::array<int64_t, 3288 / 8>;

// The ABI's array of a value for each dimension.
std::array<int64_t, 12> by_dimension(const Sizes& values, int spatial_rank) {
  std::array<int64_t, 12> result = {values[0], values[1]};
  std::copy(values.end() - spatial_rank, values.end(), result.begin() + 2);
  return result;
}

Handle describe_memory(const Library& library, const TensorInfo& info) {
  if (info.type >= Type::f8_e5m2 && library.generation() < 3) {
    throw Refusal("this ABI generation has no f8");
  }
  const auto describe = [&](const Function& function, auto tag_or_strides) {
    const auto sizes = by_dimension(info.sizes, info.spatial_rank);
    const int rank = 2 + info.spatial_rank;
    const int type = static_cast<int>(info.type);
    if (library.generation() == 3) {
      return function.create(library.memory_desc_destroy, rank, sizes.data(), type, tag_or_strides);
    }
    Handle descriptor = std::make_shared<MemoryStruct>();
    function.require(descriptor.get(), rank, sizes.data(), type, tag_or_strides);
    return descriptor;
  };
  const Layout layout = info.layout();
  const std::string letters = letters_of(layout.tag());
  if (const int code = library.tag_code(letters)) return describe(library.describe_memory, code);
  if (!info.tag.blocks.empty()) throw Refusal("the library has no tag " + letters);
  return describe(library.describe_strided_memory,
                  by_dimension(layout.strides(), info.spatial_rank).data());
}

// Before generation 3, two algorithms have their parameters built in.
bool can_express(int generation, const PostOp& post_op) {
  if (post_op.operation->codes[generation - 1] == 0) return false;
  if (generation == 3) return true;
  if (post_op.operation->name == "soft_relu") return post_op.alpha == 1;
  return post_op.operation->name != "hardswish" ||
         (std::abs(post_op.alpha - 1.0 / 6) < 1e-6 && post_op.beta == 0.5);
}

Handle make_post_ops(const Library& library, const Problem& problem) {
  Handle chain = library.post_ops_create.create(library.post_ops_destroy);
  for (const PostOp& post_op : problem.post_ops.chain) {
    if (!can_express(library.generation(), post_op)) {
      throw Refusal("this ABI generation has no such " + std::string(post_op.operation->name));
    }
    const int code = post_op.operation->codes[library.generation() - 1];
    if (post_op.operation->is_binary()) {
      const Handle operand = describe_memory(library, operand_info(problem, post_op));
      library.append_binary.require(chain.get(), code, operand.get());
    } else if (library.generation() == 3) {
      library.append_eltwise.require(chain.get(), code, post_op.alpha, post_op.beta);
    } else {
      library.append_eltwise.require(chain.get(), 1.0F, code, post_op.alpha, post_op.beta);
    }
  }
  return chain;
}

Handle make_attributes(const Library& library, const Problem& problem) {
  // Strict accumulation is what a relaxed mode gets from a library that lacks the choice.
  const bool sets_accumulation =
      problem.accumulation > (library.generation() == 3 ? Accumulation::strict : Accumulation::any);
  if (problem.post_ops.chain.empty() && !sets_accumulation) return nullptr;
  Handle attributes = library.attr_create.create(library.attr_destroy);
  library.attr_set_post_ops.require(attributes.get(), make_post_ops(library, problem).get());
  if (sets_accumulation) {
    library.attr_set_accumulation.require(attributes.get(), static_cast<int>(problem.accumulation));
  }
  return attributes;
}

// Of the paddings that give the output size, the one nearest zero.
int64_t padding_after(const Axis& axis) {
  const int64_t least = (axis.output - 1) * axis.stride + axis.span() - axis.input - axis.padding;
  return std::clamp<int64_t>(0, least, least + axis.stride - 1);
}

}  // namespace

Request::Request(const Library& library, const Problem& problem)
    : library_(library),
      pass_(problem.pass),
      algorithm_(algorithm_codes[static_cast<size_t>(problem.algorithm)]),
      source_(describe_memory(library, source_info(problem))),
      destination_(describe_memory(library, destination_info(problem))) {
  for (int index = 0; index < problem.shape.spatial_rank; ++index) {
    const Axis& axis = problem.shape.axes[3 - problem.shape.spatial_rank + index];
    if (axis.dilation != 0 && library.generation() == 1) throw Refusal("MKL-DNN has no dilation");
    strides_[index] = axis.stride;
    kernel_[index] = axis.kernel;
    dilation_[index] = axis.dilation;
    padding_before_[index] = axis.padding;
    padding_after_[index] = padding_after(axis);
  }
  if (pass_ == Pass::backward) hint_ = describe(Pass::training);
  attributes_ = make_attributes(library, problem);
}

Handle Request::describe(Pass pass) const {
  const Function& destroy = library_.primitive_desc_destroy;
  void* engine = library_.engine();
  if (pass == Pass::reorder) {
    return library_.describe_reorder.create(destroy, source_.get(), engine, destination_.get(),
                                            engine, attributes_.get());
  }
  const bool backward = pass == Pass::backward;
  const int propagation = pass == Pass::training ? forward_training : forward_inference;
  const Function& function = backward ? library_.describe_backward : library_.describe_forward;
  // Calls `use` with the arguments that forward and backward calls share.
  const auto with_window = [&](auto use, auto... dilation) {
    return use(algorithm_, source_.get(), destination_.get(), strides_.data(), kernel_.data(),
               dilation..., padding_before_.data(), padding_after_.data());
  };
  if (library_.generation() == 3) {
    const auto create = [&](auto... window) {
      return backward ? function.create(destroy, engine, window..., hint_.get(), attributes_.get())
                      : function.create(destroy, engine, propagation, window..., attributes_.get());
    };
    return with_window(create, dilation_.data());
  }
  PoolingStruct operation;
  const auto initialise = [&](auto... window) {
    return backward ? function.require(&operation, window...)
                    : function.require(&operation, propagation, window...);
  };
  library_.generation() == 2 ? with_window(initialise, dilation_.data()) : with_window(initialise);
  return library_.primitive_desc_create.create(destroy, &operation, attributes_.get(), engine,
                                               hint_.get());
}

Primitive Request::create() const {
  Handle descriptor = describe(pass_);
  Handle primitive = library_.primitive_create.create(library_.primitive_destroy, descriptor.get());
  return {std::move(descriptor), std::move(primitive)};
}

std::string kernel_name(const Library& library, const Primitive& primitive) {
  const char* name = "";
  library.primitive_desc_query.require(primitive.descriptor.get(), query_implementation, 0, &name);
  return name;
}

Execution::Execution(const Library& library, const Problem& problem, Primitive primitive,
                     const Tensors& tensors)
    : library_(library), primitive_(std::move(primitive)) {
  const auto bind_tensor = [&](int role, const Tensor& tensor) {
    bind(role, describe_memory(library, tensor.info()).get(), tensor);
  };
  const int shift = problem.pass == Pass::backward ? role_gradient : 0;
  bind_tensor(role_source + shift, tensors.source);
  bind_tensor(role_destination + shift, tensors.destination);
  if (tensors.workspace) {
    const auto* descriptor = library.primitive_desc_query_md.call<const void*>(
        primitive_.descriptor.get(), query_workspace, 0);
    bind(role_workspace, descriptor, *tensors.workspace);
  }
  int role = role_operand;
  for (const auto& operand : tensors.operands) {
    role += role_post_op_step[library.generation() - 1];
    if (operand) bind_tensor(role, *operand);
  }
}

void Execution::bind(int role, const void* descriptor, const Tensor& tensor) {
  if (library_.memory_desc_get_size.call<int64_t>(descriptor) != tensor.bytes()) {
    throw std::runtime_error("the library wants another size for argument " + std::to_string(role));
  }
  memories_.push_back(library_.memory_create.create(library_.memory_destroy, descriptor,
                                                    library_.engine(), tensor.data()));
  arguments_.push_back({role, memories_.back().get()});
}

void Execution::run(void* stream) const {
  if (stream == nullptr) stream = library_.stream();
  library_.primitive_execute.require<std::runtime_error>(
      primitive_.primitive.get(), stream, static_cast<int>(arguments_.size()), arguments_.data());
  library_.stream_wait.require<std::runtime_error>(stream);
}

void prepare_backward(Problem problem, const Library& library, Tensors& tensors) {
  problem.pass = Pass::training;
  if (tensors.workspace) {
    Execution(library, problem, Request(library, problem).create(), tensors).run();
  }
  tensors.destination.fill_random(2);
}

}  // namespace bench
