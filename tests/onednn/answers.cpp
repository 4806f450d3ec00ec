#include "onednn/answers.hpp"

#include <sstream>

namespace pool::test::onednn {
namespace {

constexpr int dilated_pooling_kind = 20;

std::string describe_operation(const OperationFields& operation) {
  const int axes = std::max(operation.tensors[0].rank, operation.tensors[1].rank) - 2;
  std::string text = to_text(
      Sizes{operation.kind, operation.pass, operation.algorithm, operation.accumulation_type});
  for (const Dims* array : {&operation.strides, &operation.kernel, &operation.padding_before,
                            &operation.padding_after}) {
    text += to_text(*array, axes);
  }
  if (operation.kind == dilated_pooling_kind) text += to_text(operation.dilation, axes);
  for (const Fields& tensor : operation.tensors) text += "\n  " + to_text(tensor);
  return text;
}

union Answer {
  int number;
  const void* pointer;
  const Dims* array;
  const OperationFields* operation;
};

std::string describe_answer(const Primitive& primitive, int what, const Answer& answer) {
  const Library& library = primitive.library();
  if (what > 128) {
    Fields fields = library.fields(answer.pointer);
    // MKL-DNN 1.0 places axes of size 1 in another order, which moves no element.
    for (int axis = 0; axis < fields.rank && library.generation() == 1; ++axis) {
      if (fields.padded_sizes[axis] <= 1) fields.strides[axis] = 0;
    }
    return to_text(fields);
  }
  if (what >= query::operation) return describe_operation(*answer.operation);
  switch (what) {
    case query::engine: return answer.pointer == library.engine() ? "the engine" : "another engine";
    case query::kind:
    case query::inputs:
    case query::outputs:
    case query::pass:
    case query::algorithm: return std::to_string(answer.number);
    case query::strides:
    case query::dilations:
    case query::padding_before:
    case query::padding_after:
    case query::kernel:
      return to_text(*answer.array, std::max(primitive.fields(query::source).rank,
                                             primitive.fields(query::diff_source).rank) -
                                        2);
    default: return "answered";
  }
}

}  // namespace

std::string describe_tensor(const Library& library, const Object& descriptor) {
  if (!descriptor) return "status " + std::to_string(descriptor.status);
  const Fields fields = library.fields(descriptor.get());
  // Upstream's size of a view leaves out the offset or is 0, and so is of no use.
  if (fields.offset != 0) return to_text(fields);
  return to_text(fields) + " bytes " +
         std::to_string(library.call<size_t>("memory_desc_get_size", descriptor.get()));
}

std::string describe_primitive(const Primitive& primitive, bool with_workspace) {
  const Library& library = primitive.library();
  int kind = 0;
  library.call("primitive_desc_query", primitive.get(), query::kind, 0, &kind);
  const bool is_reorder = kind == 1;
  std::ostringstream text;
  const auto ask = [&](int what, int index) {
    Answer answer{.pointer = nullptr};
    const Status status =
        library.call("primitive_desc_query", primitive.get(), what, index, &answer);
    if (status == unimplemented) return;
    text << "query " << what << "/" << index << ": "
         << (status == success ? describe_answer(primitive, what, answer)
                               : "status " + std::to_string(status))
         << "\n";
  };
  for (int what = 0; what < query::scratchpad; ++what) {
    if (what == query::workspace && !with_workspace) continue;
    // A reorder has no public operation descriptor.
    if (what == query::operation && is_reorder) continue;
    ask(what, 0);
    if (what > 128 && what != query::workspace) ask(what, 1);
  }
  for (const int role : {argument::source, argument::destination, argument::diff_source,
                         argument::diff_destination, with_workspace ? argument::workspace : 0}) {
    ask(query::argument, role);
  }
  for (const auto& input : primitive.extra_inputs()) {
    if (!is_reorder) ask(query::argument, input.first);
  }
  return text.str();
}

}  // namespace pool::test::onednn
