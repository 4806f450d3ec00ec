// The one call that the preload intercepts. It keeps nothing about a primitive between calls:
// oneDNN reuses the addresses of handles, and frameworks make a new primitive for every call.
#include "api/onednn/verbose.hpp"
#include "api/onednn/verbose_format.hpp"
#include "api/preload/request.hpp"
#include "common/error.hpp"
#include "cpu/plan.hpp"

namespace pool::preload {
namespace {

constexpr int success = 0;
constexpr int runtime_error = 5;

void execute(const RealLibrary& library, const Request& request) {
  const onednn::Generation& generation = *library.generation;
  const Plan plan(to_problem(generation, request.pooling, request.tensors, request.attributes));
  const Threads threads(0, library.open_mp ? &*library.open_mp : nullptr);
  if (!is_logged(generation, onednn::Event::execution))
    return plan.execute(request.buffers, threads);
  const std::string fields = format_pooling(generation, request.pooling, request.tensors,
                                            request.attributes, plan.kernel().name);
  const double start = onednn::verbose_clock();
  plan.execute(request.buffers, threads);
  log_primitive(generation, onednn::Event::execution, fields, start,
                onednn::verbose_clock() - start);
}

// Returns false, with nothing written, if the real library has to. Kept out of line so that other
// primitives do not pay for its stack frame.
[[gnu::noinline]] bool try_pooling(const RealLibrary& library, const void* descriptor,
                                   std::span<const Argument> arguments) {
  const auto explain = [&](const Error& error) {
    log_refusal(*library.generation, "libpool leaves a pooling to oneDNN", error.message.data());
  };
  return guarded([&] { execute(library, Request(library, descriptor, arguments)); }, explain) ==
         Status::success;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int dnnl_primitive_execute(const void* primitive,
                                                                     void* stream, int count,
                                                                     const Argument* arguments) {
  const RealLibrary* library = find_real_library(stream, __builtin_return_address(0));
  if (library == nullptr) return runtime_error;
  if (library->generation != nullptr && primitive != nullptr && stream != nullptr && count > 0 &&
      arguments != nullptr) {
    const void* descriptor = cpu_pooling_descriptor(*library, primitive);
    if (descriptor != nullptr &&
        try_pooling(*library, descriptor, {arguments, static_cast<size_t>(count)})) {
      return success;
    }
  }
  return library->execute(primitive, stream, count, arguments);
}

}  // namespace pool::preload
