/* Calls oneDNN through the loader, so that a preload sees the call. */
#include <dnnl.h>

#pragma GCC visibility push(default)

dnnl_status_t execute_by_call(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                              const dnnl_exec_arg_t* arguments) {
  const volatile dnnl_status_t status = dnnl_primitive_execute(primitive, stream, count, arguments);
  return status;
}

/* The return address is that of this function's caller, which knows nothing of oneDNN. */
dnnl_status_t execute_by_jump(const_dnnl_primitive_t primitive, dnnl_stream_t stream, int count,
                              const dnnl_exec_arg_t* arguments) {
  return dnnl_primitive_execute(primitive, stream, count, arguments);
}

#pragma GCC visibility pop
