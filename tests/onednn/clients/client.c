/* A training step as a C program writes it. Built on upstream's dnnl.h and on ours, 2.x and 3.x,
 * and on our mkldnn.h. It exits with 0 if libpool ran it and the values are right. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef CLIENT_MKLDNN
#include <mkldnn.h>
#define ABI(name) mkldnn_##name
#define CONST_ABI(name) const_mkldnn_##name
#define MACRO(name) MKLDNN_##name
#else
#include <dnnl.h>
#define ABI(name) dnnl_##name
#define CONST_ABI(name) const_dnnl_##name
#define MACRO(name) DNNL_##name
#endif

#define REQUIRE(condition) require(condition, #condition)
#define CHECK(call) REQUIRE((call) == ABI(success))

static void require(int condition, const char* text) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", text);
  exit(1);
}

static const ABI(dims_t) source_sizes = {1, 1, 2, 4};
static const ABI(dims_t) destination_sizes = {1, 1, 1, 2};
static const ABI(dims_t) twos = {2, 2};
static const ABI(dims_t) zeros = {0, 0};
static ABI(engine_t) engine;
static ABI(stream_t) stream;

#if MACRO(VERSION_MAJOR) == 3
static void describe(dnnl_primitive_desc_t* forward, dnnl_primitive_desc_t* backward) {
  dnnl_memory_desc_t source;
  dnnl_memory_desc_t destination;
  CHECK(dnnl_memory_desc_create_with_tag(&source, 4, source_sizes, dnnl_f32, dnnl_nhwc));
  CHECK(dnnl_memory_desc_create_with_tag(&destination, 4, destination_sizes, dnnl_f32,
                                         dnnl_format_tag_any));
  CHECK(dnnl_pooling_forward_primitive_desc_create(forward, engine, dnnl_forward_training,
                                                   dnnl_pooling_max, source, destination, twos,
                                                   twos, zeros, zeros, zeros, NULL));
  CHECK(dnnl_pooling_backward_primitive_desc_create(backward, engine, dnnl_pooling_max, source,
                                                    destination, twos, twos, zeros, zeros, zeros,
                                                    *forward, NULL));
  CHECK(dnnl_memory_desc_destroy(source));
  CHECK(dnnl_memory_desc_destroy(destination));
}
#else
static void describe(ABI(primitive_desc_t) * forward, ABI(primitive_desc_t) * backward) {
  ABI(memory_desc_t) source;
  ABI(memory_desc_t) destination;
  ABI(pooling_desc_t) pooling;
  CHECK(ABI(memory_desc_init_by_tag)(&source, 4, source_sizes, ABI(f32), ABI(nhwc)));
  CHECK(ABI(memory_desc_init_by_tag)(&destination, 4, destination_sizes, ABI(f32),
                                     ABI(format_tag_any)));
  CHECK(ABI(pooling_forward_desc_init)(&pooling, ABI(forward_training), ABI(pooling_max), &source,
                                       &destination, twos, twos, zeros, zeros));
  CHECK(ABI(primitive_desc_create)(forward, &pooling, NULL, engine, NULL));
  CHECK(ABI(pooling_backward_desc_init)(&pooling, ABI(pooling_max), &source, &destination, twos,
                                        twos, zeros, zeros));
  CHECK(ABI(primitive_desc_create)(backward, &pooling, NULL, engine, *forward));
}
#endif

static ABI(memory_t) wrap(CONST_ABI(primitive_desc_t) descriptor, ABI(query_t) what, void* data) {
  ABI(memory_t) memory;
  CHECK(
      ABI(memory_create)(&memory, ABI(primitive_desc_query_md)(descriptor, what, 0), engine, data));
  return memory;
}

/* Frees the descriptor and the first two arguments. */
static void run(ABI(primitive_desc_t) descriptor, const ABI(exec_arg_t) arguments[3]) {
  const char* name;
  ABI(primitive_t) primitive;
  CHECK(ABI(primitive_desc_query)(descriptor, ABI(query_impl_info_str), 0, &name));
  REQUIRE(strncmp(name, "libpool:", 8) == 0);
  CHECK(ABI(primitive_create)(&primitive, descriptor));
  CHECK(ABI(primitive_desc_destroy)(descriptor));
  CHECK(ABI(primitive_execute)(primitive, stream, 3, arguments));
  CHECK(ABI(stream_wait)(stream));
  CHECK(ABI(primitive_destroy)(primitive));
  CHECK(ABI(memory_destroy)(arguments[0].memory));
  CHECK(ABI(memory_destroy)(arguments[1].memory));
}

int main(void) {
  float source[8] = {1, 9, 3, 4, 5, 6, 8, 7};
  float destination[2] = {0};
  const float gradient[8] = {0, 9, 0, 0, 0, 0, 8, 0};
  ABI(primitive_desc_t) forward;
  ABI(primitive_desc_t) backward;
  CHECK(ABI(engine_create)(&engine, ABI(cpu), 0));
  CHECK(ABI(stream_create)(&stream, engine, ABI(stream_default_flags)));
  describe(&forward, &backward);

  ABI(memory_t) workspace = wrap(forward, ABI(query_workspace_md), MACRO(MEMORY_ALLOCATE));
  const ABI(exec_arg_t)
      forward_arguments[] = {{MACRO(ARG_SRC), wrap(forward, ABI(query_src_md), source)},
                             {MACRO(ARG_DST), wrap(forward, ABI(query_dst_md), destination)},
                             {MACRO(ARG_WORKSPACE), workspace}};
  run(forward, forward_arguments);
  REQUIRE(destination[0] == 9 && destination[1] == 8);

  const ABI(exec_arg_t) backward_arguments[] = {
      {MACRO(ARG_DIFF_SRC), wrap(backward, ABI(query_diff_src_md), source)},
      {MACRO(ARG_DIFF_DST), wrap(backward, ABI(query_diff_dst_md), destination)},
      {MACRO(ARG_WORKSPACE), workspace}};
  run(backward, backward_arguments);
  for (int index = 0; index < 8; ++index) REQUIRE(source[index] == gradient[index]);

  CHECK(ABI(memory_destroy)(workspace));
  CHECK(ABI(stream_destroy)(stream));
  CHECK(ABI(engine_destroy)(engine));
  return 0;
}
