// Most kernels replace PyTorch's for the CPU, below autograd and every transform, which therefore
// work as before. Those of max_pool1d, 2d and 3d replace its composite ones, which would always ask
// for indices.
#include "api/torch/operators.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <stdexcept>
#include <utility>

#include "api/torch/compute.hpp"

namespace pool::torch {
namespace {

// A kernel owns what is on the stack.
void unpack(StackValue value, Tensor& tensor) {
  tensor = Tensor(reinterpret_cast<RawTensor*>(value));
}
void unpack(StackValue value, bool& flag) { flag = static_cast<uint8_t>(value) != 0; }

void unpack(StackValue value, List& list) {
  void* const handle = reinterpret_cast<void*>(value);
  size_t size = 0;
  runtime.list_size(handle, &size);
  list.resize(size);
  for (size_t number = 0; number < size; ++number)
    runtime.list_item(handle, number, reinterpret_cast<StackValue*>(&list[number]));
  runtime.delete_list(handle);
}
void unpack(StackValue value, std::optional<List>& list) { unpack(value, list.emplace()); }

void unpack(StackValue value, std::optional<int64_t>& number) {
  const std::unique_ptr<StackValue> boxed(reinterpret_cast<StackValue*>(value));
  if (boxed) number = static_cast<int64_t>(*boxed);
}

// As PyTorch's own kernels take them.
const RawTensor& raw(const Tensor& tensor) { return *tensor.get(); }
bool raw(bool flag) { return flag; }
RawList raw(const List& list) { return {list.data(), list.size()}; }
RawList raw(const std::optional<List>& list) { return raw(*list); }
RawOptional raw(const std::optional<int64_t>& number) {
  return {number.value_or(0), number.has_value()};
}

Results adopt(const RawTensor& values) { return {Tensor::adopt(values), {}}; }
Results adopt(const RawPair& pair) {
  return {Tensor::adopt(pair.first), Tensor::adopt(pair.second)};
}

// A family of operators that differ only in their rank.
struct Signature {
  Kind kind;
  const char* mangled_arguments;  // after the first, which is a tensor
  void (*unpack)(const StackValue* stack, Call& call);
  Results (*call_original)(void* original, const Call& call);

  // For maxima without indices. All the others are the CPU's kernels.
  bool is_composite() const { return kind.reduction == POOL_MAX && !kind.has_indices; }
};

template <class Result, auto... Arguments>
constexpr Signature signature(Kind kind, const char* mangled_arguments) {
  return {kind, mangled_arguments,
          [](const StackValue* stack, Call& call) { (unpack(*stack++, call.*Arguments), ...); },
          [](void* original, const Call& call) {
            using Function = Result (*)(decltype(raw(call.*Arguments))...);
            return adopt(reinterpret_cast<Function>(original)(raw(call.*Arguments)...));
          }};
}

constexpr auto input = &Call::input;
constexpr auto gradient = &Call::gradient;
constexpr auto indices = &Call::indices;
constexpr auto kernel = &Call::kernel;
constexpr auto stride = &Call::stride;
constexpr auto padding = &Call::padding;
constexpr auto dilation = &Call::dilation;
constexpr auto output_size = &Call::output_size;
constexpr auto ceil_mode = &Call::ceil_mode;
constexpr auto counts_padding = &Call::counts_padding;
constexpr auto divisor = &Call::divisor;

constexpr Signature max = signature<RawTensor, input, kernel, stride, padding, dilation, ceil_mode>(
    {POOL_FORWARD, POOL_MAX, POOL_WINDOW_FIXED, false}, "N3c108ArrayRefIlEES6_S6_S6_b");
constexpr Signature winners =
    signature<RawPair, input, kernel, stride, padding, dilation, ceil_mode>(
        {POOL_FORWARD, POOL_MAX, POOL_WINDOW_FIXED, true}, "N3c108ArrayRefIlEES6_S6_S6_b");
constexpr Signature max_backward =
    signature<RawTensor, gradient, input, kernel, stride, padding, dilation, ceil_mode, indices>(
        {POOL_BACKWARD, POOL_MAX, POOL_WINDOW_FIXED, true}, "S3_N3c108ArrayRefIlEES6_S6_S6_bS3_");
constexpr Signature mean =
    signature<RawTensor, input, kernel, stride, padding, ceil_mode, counts_padding, divisor>(
        {POOL_FORWARD, POOL_MEAN, POOL_WINDOW_FIXED, false},
        "N3c108ArrayRefIlEES6_S6_bbSt8optionalIlE");
constexpr Signature mean_backward =
    signature<RawTensor, gradient, input, kernel, stride, padding, ceil_mode, counts_padding,
              divisor>({POOL_BACKWARD, POOL_MEAN, POOL_WINDOW_FIXED, false},
                       "S3_N3c108ArrayRefIlEES6_S6_bbSt8optionalIlE");
constexpr Signature adaptive_max = signature<RawPair, input, output_size>(
    {POOL_FORWARD, POOL_MAX, POOL_WINDOW_ADAPTIVE, true}, "N3c108ArrayRefIlEE");
constexpr Signature adaptive_max_backward = signature<RawTensor, gradient, input, indices>(
    {POOL_BACKWARD, POOL_MAX, POOL_WINDOW_ADAPTIVE, true}, "S3_S3_");
constexpr Signature adaptive_mean = signature<RawTensor, input, output_size>(
    {POOL_FORWARD, POOL_MEAN, POOL_WINDOW_ADAPTIVE, false}, "N3c108ArrayRefIlEE");
constexpr Signature adaptive_mean_backward = signature<RawTensor, gradient, input>(
    {POOL_BACKWARD, POOL_MEAN, POOL_WINDOW_ADAPTIVE, false}, "S3_");
constexpr Kind unpooling = {POOL_UNPOOL, POOL_MAX, POOL_WINDOW_ADAPTIVE, true};
constexpr Signature unpool_images =
    signature<RawTensor, input, indices, output_size>(unpooling, "S3_N3c108ArrayRefIlEE");
constexpr Signature unpool_volumes =
    signature<RawTensor, input, indices, output_size, stride, padding>(
        unpooling, "S3_N3c108ArrayRefIlEES6_S6_");

struct Operator {
  const char* name;
  size_t rank;
  const Signature& signature;
  // These two are set when it is taken over.
  Habits habits = {};
  void* original = nullptr;
};

// PyTorch computes its other 1D operators through those for 2D.
constinit std::array operators = {
    Operator{"max_pool1d", 1, max},
    Operator{"max_pool2d", 2, max},
    Operator{"max_pool3d", 3, max},
    Operator{"max_pool2d_with_indices", 2, winners},
    Operator{"max_pool3d_with_indices", 3, winners},
    Operator{"max_pool2d_with_indices_backward", 2, max_backward},
    Operator{"max_pool3d_with_indices_backward", 3, max_backward},
    Operator{"avg_pool2d", 2, mean},
    Operator{"avg_pool3d", 3, mean},
    Operator{"avg_pool2d_backward", 2, mean_backward},
    Operator{"avg_pool3d_backward", 3, mean_backward},
    Operator{"adaptive_max_pool2d", 2, adaptive_max},
    Operator{"adaptive_max_pool3d", 3, adaptive_max},
    Operator{"adaptive_max_pool2d_backward", 2, adaptive_max_backward},
    Operator{"adaptive_max_pool3d_backward", 3, adaptive_max_backward},
    Operator{"_adaptive_avg_pool2d", 2, adaptive_mean},
    Operator{"_adaptive_avg_pool3d", 3, adaptive_mean},
    Operator{"_adaptive_avg_pool2d_backward", 2, adaptive_mean_backward},
    Operator{"_adaptive_avg_pool3d_backward", 3, adaptive_mean_backward},
    Operator{"max_unpool2d", 2, unpool_images},
    Operator{"max_unpool3d", 3, unpool_volumes},
};

// A composite kernel runs above autograd and the modes that trace, which must see PyTorch's steps.
bool is_watched(const Call& call) {
  return runtime.has_dispatch_mode() || !call.input.is_plain() || call.input.needs_derivatives();
}

constinit std::atomic<bool> is_enabled = false;

// Exceptions of PyTorch's kernel pass through, back to its dispatcher.
void run(const Operator& op, StackValue* stack) {
  Call call;
  op.signature.unpack(stack, call);
  std::optional<Results> results;
  if (is_enabled && (!op.signature.is_composite() || !is_watched(call)))
    results = compute(op.signature.kind, op.rank, op.habits, call);
  if (!results) results = op.signature.call_original(op.original, call);
  stack[0] = reinterpret_cast<StackValue>(results->values.release());
  if (results->indices) stack[1] = reinterpret_cast<StackValue>(results->indices.release());
}

template <size_t... Number>
constexpr auto make_kernels(std::index_sequence<Number...> /*numbers*/) {
  return std::array<BoxedKernel, sizeof...(Number)>{
      [](StackValue* stack, uint64_t, uint64_t) { run(operators[Number], stack); }...};
}
constexpr auto kernels = make_kernels(std::make_index_sequence<std::size(operators)>());

std::vector<void*> libraries;

std::string mangled(std::string_view name) { return std::to_string(name.size()).append(name); }

}  // namespace

void take_over(std::string_view name, const Habits& habits) {
  Operator* const op = std::ranges::find(operators, name, &Operator::name);
  if (op == operators.end()) throw std::runtime_error("no kernel for " + std::string(name));
  const bool is_composite = op->signature.is_composite();
  op->habits = habits;
  op->original =
      find_symbol("_ZN2at" + mangled(is_composite ? "compositeimplicitautograd" : "cpu") +
                  mangled(name) + "ERKNS_6TensorE" + op->signature.mangled_arguments);
  void*& library = libraries.emplace_back();
  if (runtime.open_library("aten", is_composite ? "CompositeImplicitAutograd" : "CPU", "libpool", 0,
                           &library) != 0 ||
      runtime.add_kernel(library, op->name, kernels[op - operators.data()],
                         Runtime::interface_version) != 0) {
    throw std::runtime_error("PyTorch refused a kernel for " + std::string(name));
  }
}

void set_enabled(bool enabled) { is_enabled = enabled; }

void restore() {
  for (void* const library : std::exchange(libraries, {})) {
    if (library != nullptr) runtime.close_library(library);
  }
}

}  // namespace pool::torch
