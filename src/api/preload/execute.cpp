// The one call that the preload intercepts. It keeps nothing about a primitive between calls:
// oneDNN reuses the addresses of handles, and frameworks make a new primitive for every call.
#include "api/onednn/execution.hpp"
#include "api/onednn/verbose_format.hpp"
#include "api/preload/request.hpp"
#include "common/error.hpp"
#include "cpu/ops/pooling.hpp"

namespace pool::preload {
namespace {

constexpr int success = 0;
constexpr int runtime_error = 5;

onednn::Stream threads_of(const RealLibrary& library, void* stream) {
  if (library.get_thread_pool == nullptr)
    return onednn::Stream(library.open_mp ? &*library.open_mp : nullptr);
  onednn::ThreadPool* pool = nullptr;
  library.get_thread_pool(stream, &pool);  // fails only for a GPU's stream, which has none
  return {pool, library.pool_keeps_order};
}

void execute(const onednn::Generation& generation, const onednn::Stream& stream,
             const Request& request) {
  const Plan plan(to_problem(generation, request.pooling, request.tensors, request.attributes));
  onednn::Execution execution{generation, stream, {}};
  if (is_logged(generation, onednn::Event::execution, onednn::Subject::pooling)) {
    execution.fields = format_pooling(generation, request.pooling, request.tensors,
                                      request.attributes, plan.implementation().name);
  }
  execution.run(plan, request.buffers);
}

// Returns false, with nothing written, if the real library has to. Kept out of line so that other
// primitives do not pay for its stack frame.
[[gnu::noinline]] bool try_pooling(const RealLibrary& library, const void* descriptor,
                                   void* real_stream, std::span<const Argument> arguments) {
  const onednn::Stream stream = threads_of(library, real_stream);
  const auto explain = [&](const Error& error) {
    log_refusal(library.generation, "libpool leaves a pooling to oneDNN", error.message.data(),
                stream);
  };
  return guarded(
             [&] { execute(library.generation, stream, Request(library, descriptor, arguments)); },
             explain) == Status::success;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int dnnl_primitive_execute(const void* primitive,
                                                                     void* stream, int count,
                                                                     const Argument* arguments) {
  const RealLibrary* library = find_real_library(stream, __builtin_return_address(0));
  if (library == nullptr) return runtime_error;
  if (library->is_served && primitive != nullptr && stream != nullptr && count > 0 &&
      arguments != nullptr) {
    const void* descriptor = cpu_pooling_descriptor(*library, primitive);
    if (descriptor != nullptr &&
        try_pooling(*library, descriptor, stream, {arguments, static_cast<size_t>(count)})) {
      return success;
    }
  }
  return library->execute(primitive, stream, count, arguments);
}

}  // namespace pool::preload
