// Max pooling and its gradient as handlers for XLA's foreign function interface. See max_pool.py.
#include <pool/pool.h>

#include "xla/ffi/api/ffi.h"

namespace ffi = xla::ffi;

namespace {

using Floats = ffi::BufferR4<ffi::F32>;
// Each index is 64 bits, which JAX only has on request, so it sees them as pairs of 32.
using Indices = ffi::Buffer<ffi::U32>;

// JAX's images are (N, H, W, C).
pool_tensor_t describe(const Floats& images) {
  const auto sizes = images.dimensions();
  return {.struct_size = sizeof(pool_tensor_t),
          .data_type = POOL_F32,
          .layout = POOL_LAYOUT_CHANNELS_LAST,
          .rank = 4,
          .shape = {sizes[0], sizes[3], sizes[1], sizes[2]}};
}

ffi::Error compute(uint32_t operation, int64_t size, int64_t stride, const Floats& from,
                   const Floats& to, void* indices) {
  const pool_desc_t desc = {.struct_size = sizeof desc,
                            .operation = operation,
                            .reduction = POOL_MAX,
                            .indices = indices == nullptr ? 0U : uint32_t{POOL_INDICES_PLANE},
                            .thread_count = 1,  // XLA has threads of its own
                            .kernel_size = {size, size},
                            .stride = {stride, stride}};
  const pool_tensor_t input = describe(from);
  const pool_tensor_t output = describe(to);
  const pool_status_t status = pool_compute(&desc, &input, from.typed_data(), &output,
                                            to.typed_data(), static_cast<int64_t*>(indices));
  return status == POOL_SUCCESS ? ffi::Error::Success()
                                : ffi::Error::InvalidArgument(pool_last_error());
}

ffi::Error infer(int64_t size, int64_t stride, Floats images, ffi::Result<Floats> maxima) {
  return compute(POOL_FORWARD, size, stride, images, *maxima, nullptr);
}

ffi::Error forward(int64_t size, int64_t stride, Floats images, ffi::Result<Floats> maxima,
                   ffi::Result<Indices> indices) {
  return compute(POOL_FORWARD, size, stride, images, *maxima, indices->untyped_data());
}

ffi::Error backward(int64_t size, int64_t stride, Floats gradient, Indices indices,
                    ffi::Result<Floats> result) {
  return compute(POOL_BACKWARD, size, stride, gradient, *result, indices.untyped_data());
}

auto with_window() {
  return ffi::Ffi::Bind().Attr<int64_t>("size").Attr<int64_t>("stride").Arg<Floats>();
}

}  // namespace

XLA_FFI_DEFINE_HANDLER_SYMBOL(max_pool_infer, infer, with_window().Ret<Floats>());
XLA_FFI_DEFINE_HANDLER_SYMBOL(max_pool_forward, forward,
                              with_window().Ret<Floats>().Ret<Indices>());
XLA_FFI_DEFINE_HANDLER_SYMBOL(max_pool_backward, backward,
                              with_window().Arg<Indices>().Ret<Floats>());
