#include "onednn/driver/primitive.hpp"

#include <sstream>

namespace pool::test::onednn {
namespace {

Status append(const Library& library, void* chain, const PostOp& post_op) {
  const bool is_third = library.generation() == 3;
  if (post_op.name == "sum") {
    return is_third ? library.call("post_ops_append_sum", chain, post_op.scale, 0, no_type)
                    : library.call("post_ops_append_sum", chain, post_op.scale);
  }
  const int algorithm = algorithm_number(library, post_op.name);
  if (post_op.name.starts_with("eltwise")) {
    const char* name = "post_ops_append_eltwise";
    return is_third
               ? library.call(name, chain, algorithm, post_op.alpha, post_op.beta)
               : library.call(name, chain, post_op.scale, algorithm, post_op.alpha, post_op.beta);
  }
  const Object operand = library.descriptor(post_op.operand);
  if (post_op.condition.sizes.empty()) {
    return library.call("post_ops_append_binary", chain, algorithm, operand.get());
  }
  return library.call("post_ops_append_binary_v2", chain, algorithm, operand.get(),
                      library.descriptor(post_op.condition).get());
}

struct Request {
  const Library& library;
  const Pooling& pooling;
  void* source;
  void* destination;
  void* attributes;
  void* hint;
  Array strides{pooling.strides};
  Array kernel{pooling.kernel};
  Array dilation{pooling.dilation};
  Array before{pooling.before};
  Array after{pooling.after};

  Object create_directly(Choice choice) const {
    const auto create = [&](const char* name, auto... tail) {
      return [=, this](auto... pass) {
        return library.create("primitive_desc", name, library.engine(), pass..., pooling.algorithm,
                              source, destination, strides.get(), kernel.get(), dilation.get(),
                              before.get(), after.get(), tail...);
      };
    };
    Object result = pooling.pass == backward
                        ? create("pooling_backward_primitive_desc_create", hint, attributes)()
                        : create("pooling_forward_primitive_desc_create", attributes)(pooling.pass);
    while (result && choice == Choice::last &&
           library.call("primitive_desc_next_impl", result.get()) == success) {
    }
    return result;
  }

  Status describe(OperationFields& operation) const {
    const auto init = [&](const std::string& prefix, auto... dilations) {
      const auto call = [&](const char* name, auto... pass) {
        return library.call(prefix + name, &operation, pass..., pooling.algorithm, source,
                            destination, strides.get(), kernel.get(), dilations..., before.get(),
                            after.get());
      };
      return pooling.pass == backward ? call("backward_desc_init")
                                      : call("forward_desc_init", pooling.pass);
    };
    const bool is_undilated = library.generation() == 1 || pooling.undilated_call;
    return is_undilated ? init("pooling_") : init("pooling_v2_", dilation.get());
  }

  Object create_from_operation(Choice choice) const {
    OperationFields operation{};
    if (const Status status = describe(operation); status != success) return {status, nullptr};
    const auto create = [&](const std::string& kind) {
      return library.create(kind, kind + "_create", &operation, attributes, library.engine(), hint);
    };
    if (choice == Choice::first) return create("primitive_desc");
    Object iterator = create("primitive_desc_iterator");
    if (!iterator) return iterator;
    Object result;
    do {
      result = library.own("primitive_desc",
                           library.call<void*>("primitive_desc_iterator_fetch", iterator.get()));
    } while (library.call("primitive_desc_iterator_next", iterator.get()) == success);
    return result;
  }
};

Object create_pooling(const Library& library, const Pooling& pooling, void* hint, Choice choice) {
  const Object source = library.descriptor(pooling.source);
  const Object destination = library.descriptor(pooling.destination);
  const Object attributes = make_attributes(library, pooling.post_ops, pooling.user_scratchpad);
  for (const Object* part : {&source, &destination, &attributes}) {
    if (!*part) return *part;
  }
  const Request request{library, pooling, source.get(), destination.get(), attributes.get(), hint};
  return library.generation() == 3 ? request.create_directly(choice)
                                   : request.create_from_operation(choice);
}

}  // namespace

std::string to_text(const Pooling& pooling) {
  std::ostringstream text;
  text << "pass " << pooling.pass << " algorithm " << pooling.algorithm << "\n source "
       << to_text(pooling.source) << "\n destination " << to_text(pooling.destination)
       << "\n kernel " << to_text(pooling.kernel) << " strides " << to_text(pooling.strides)
       << " dilation " << to_text(pooling.dilation) << " padding " << to_text(pooling.before)
       << to_text(pooling.after) << (pooling.undilated_call ? " by the undilated call" : "");
  for (const PostOp& post_op : pooling.post_ops) {
    text << "\n " << post_op.name << " " << post_op.alpha << " " << post_op.beta << " "
         << post_op.scale << (post_op.operand.sizes.empty() ? "" : " " + to_text(post_op.operand));
  }
  return text.str();
}

int algorithm_number(const Library& library, const std::string& name) {
  const int first = name.starts_with("binary") ? 0x1fff0 : 1;
  for (int number = first; number < first + 0x110; ++number) {
    if (name == library.call<const char*>("alg_kind2str", number)) return number;
  }
  return 0;
}

int operand_role(const Library& library, int index, int which) {
  return (library.generation() == 3 ? 32768 : 16384) * (index + 1) | which;
}

Object make_attributes(const Library& library, const std::vector<PostOp>& post_ops,
                       bool user_scratchpad) {
  const Object chain = library.create("post_ops", "post_ops_create");
  for (const PostOp& post_op : post_ops) {
    const Status status = append(library, chain.get(), post_op);
    if (status != success) return {status, nullptr};
  }
  Object attributes = library.create("primitive_attr", "primitive_attr_create");
  library.call("primitive_attr_set_post_ops", attributes.get(), chain.get());
  library.call("primitive_attr_set_scratchpad_mode", attributes.get(), user_scratchpad ? 1 : 0);
  return attributes;
}

Primitive::Primitive(const Library& library, const Pooling& pooling, const Primitive* hint,
                     Choice choice)
    : library_(&library),
      descriptor_(create_pooling(library, pooling, hint ? hint->get() : nullptr, choice)),
      is_backward_(pooling.pass == backward) {
  for (int index = 0; index < std::ssize(pooling.post_ops); ++index) {
    const PostOp& post_op = pooling.post_ops[index];
    if (!post_op.operand.sizes.empty()) add_input(operand_role(library, index), post_op.operand);
    if (!post_op.condition.sizes.empty()) {
      add_input(operand_role(library, index, argument::condition), post_op.condition);
    }
  }
}

Primitive::Primitive(const Library& library, const TensorSpec& source,
                     const TensorSpec& destination, const Object& attributes)
    : library_(&library),
      descriptor_(library.create("primitive_desc", "reorder_primitive_desc_create",
                                 library.descriptor(source).get(), library.engine(),
                                 library.descriptor(destination).get(), library.engine(),
                                 attributes.get())) {}

std::string Primitive::implementation() const {
  const char* name = "";
  library_->call("primitive_desc_query", get(), query::implementation, 0, &name);
  return name;
}

const void* Primitive::tensor_descriptor(int what, int index) const {
  return library_->call<const void*>("primitive_desc_query_md", get(), what, index);
}

Status Primitive::execute(const std::vector<Argument>& arguments) const {
  const Object primitive = library_->create("primitive", "primitive_create", get());
  if (!primitive) return primitive.status;
  const Status status = library_->call("primitive_execute", primitive.get(), library_->stream(),
                                       static_cast<int>(arguments.size()), arguments.data());
  library_->call("stream_wait", library_->stream());
  return status;
}

Outcome Primitive::run(const Inputs& inputs) const {
  if (status() != success) return {status(), {}, {}, true};
  std::map<int, Tensor> tensors;
  std::vector<Object> memories;
  std::vector<Argument> arguments;
  const bool slack = !is_libpool();  // upstream's kernels reach past their buffers
  const auto bind = [&](int role, const void* descriptor) {
    if (descriptor == nullptr || library_->fields(descriptor).rank == 0) return;
    Tensor& tensor = tensors.try_emplace(role, library_->fields(descriptor), slack).first->second;
    // Before 3.0, making a memory object may write its padded lanes.
    memories.push_back(library_->memory(descriptor, tensor.data()));
    arguments.push_back({role, memories.back().get()});
    if (inputs.contains(role)) tensor.write(inputs.at(role));
  };
  const int output = is_backward_ ? argument::diff_source : argument::destination;
  bind(output, tensor_descriptor(is_backward_ ? query::diff_source : query::destination));
  bind(is_backward_ ? argument::diff_destination : argument::source,
       tensor_descriptor(is_backward_ ? query::diff_destination : query::source));
  bind(argument::workspace, tensor_descriptor(query::workspace));
  bind(argument::scratchpad, tensor_descriptor(query::scratchpad));
  for (const auto& [role, spec] : extra_inputs_) bind(role, library_->descriptor(spec).get());

  Outcome outcome{execute(arguments), tensors.at(output).read(), {}, true};
  for (const int role : {output, argument::workspace}) {
    if (!tensors.contains(role)) continue;
    const Tensor& tensor = tensors.at(role);
    if (role != output) outcome.workspace = tensor.read();
    outcome.is_tidy &= outcome.status == success || inputs.contains(role) ? tensor.is_tidy()
                                                                          : tensor.is_untouched();
  }
  return outcome;
}

}  // namespace pool::test::onednn
