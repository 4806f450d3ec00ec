// Pools {1, 5, 3, 2} to {5, 3} through the interface that USE_* names. USE_SYSTEM2 takes
// oneDNN's own header and libpool's code.
#if defined(USE_NATIVE)

#include <pool/pool.h>

static int pool(float* source, float* destination) {
  const pool_desc_t desc = {.struct_size = sizeof desc, .kernel_size = {2}, .stride = {2}};
  const pool_tensor_t input = {
      .struct_size = sizeof input, .data_type = POOL_F32, .rank = 3, .shape = {1, 1, 4}};
  pool_tensor_t output = {.struct_size = sizeof output};
  return pool_infer_output(&desc, &input, &output) ||
         pool_compute(&desc, &input, source, &output, destination, 0);
}

#else

#ifdef USE_MKLDNN1
#include <mkldnn.h>
#define API(name) mkldnn_##name
#else
#include <dnnl.h>
#define API(name) dnnl_##name
#endif
#include <string.h>

#ifdef USE_DNNL3
#define DESCRIBE dnnl_memory_desc_create_with_tag
#define PASS(descriptor) descriptor
#else
#define DESCRIBE API(memory_desc_init_by_tag)
#define PASS(descriptor) &descriptor
#endif

static int pool(float* source, float* destination) {
  const API(dims_t) input_shape = {1, 1, 4}, output_shape = {1, 1, 2}, two = {2}, zero = {0};
  API(engine_t) engine;
  API(stream_t) stream;
  API(memory_desc_t) input, output;
  API(primitive_desc_t) descriptor;
  if (API(engine_create)(&engine, API(cpu), 0) ||
      API(stream_create)(&stream, engine, API(stream_default_flags)) ||
      DESCRIBE(&input, 3, input_shape, API(f32), API(ncw)) ||
      DESCRIBE(&output, 3, output_shape, API(f32), API(ncw))) {
    return 1;
  }
#ifdef USE_DNNL3
  if (dnnl_pooling_forward_primitive_desc_create(&descriptor, engine, dnnl_forward_inference,
                                                 dnnl_pooling_max, input, output, two, two, zero,
                                                 zero, zero, NULL)) {
    return 1;
  }
#else
  API(pooling_desc_t) pooling;
  if (API(pooling_forward_desc_init)(&pooling, API(forward_inference), API(pooling_max), &input,
                                     &output, two, two, zero, zero) ||
      API(primitive_desc_create)(&descriptor, &pooling, NULL, engine, NULL)) {
    return 1;
  }
#endif
  const char* kernel;
  API(primitive_t) primitive;
  API(exec_arg_t) arguments[] = {{1, NULL}, {17, NULL}};  // source and destination
  return API(primitive_desc_query)(descriptor, API(query_impl_info_str), 0, (void*)&kernel) ||
         strncmp(kernel, "libpool:", 8) != 0 || API(primitive_create)(&primitive, descriptor) ||
         API(memory_create)(&arguments[0].memory, PASS(input), engine, source) ||
         API(memory_create)(&arguments[1].memory, PASS(output), engine, destination) ||
         API(primitive_execute)(primitive, stream, 2, arguments) || API(stream_wait)(stream);
}

#endif

int main(void) {
  float source[] = {1, 5, 3, 2};
  float destination[2] = {0};
  return pool(source, destination) != 0 || destination[0] != 5 || destination[1] != 3;
}
