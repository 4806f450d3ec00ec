/* oneDNN 2.x, passed off as a build that is not at hand. */
#include <stddef.h>

/* The layout of dnnl_version_t. */
struct Version {
  int major, minor, patch;
  const char* hash;
  unsigned cpu_runtime, gpu_runtime;
};

static struct Version version = {2, 9, 1, "disguised", 0, 0};
static int engine_kind;
static void* thread_pool;

#pragma GCC visibility push(default)

/* Returns a stream that the preload has not met, up to sixteen times. */
void* disguise_as(int major, unsigned cpu_runtime, int kind, void* pool) {
  static void* streams[16];
  static size_t count;
  version.major = major;
  version.cpu_runtime = cpu_runtime;
  engine_kind = kind;
  thread_pool = pool;
  void** stream = &streams[count++ % 16];
  *stream = stream;
  return stream;
}

const struct Version* dnnl_version(void) { return &version; }

int dnnl_engine_get_kind(void* engine, int* kind) {
  (void)engine;
  *kind = engine_kind;
  return 0;
}

int dnnl_threadpool_interop_stream_get_threadpool(void* stream, void** pool) {
  (void)stream;
  *pool = thread_pool;
  return 0;
}

/* Answers with a status that shows who was called. */
int dnnl_primitive_execute(void* primitive, void* stream, int count, void* arguments) {
  (void)primitive, (void)stream, (void)count, (void)arguments;
  return 77;
}

#pragma GCC visibility pop
