/* Every native call that takes a struct, with each struct ending at an unreadable page: a library
 * whose structs have grown must neither read nor write past the caller's. */
#include <pool/pool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

static void check(int holds, const char* text) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n%s\n", text, pool_last_error());
  exit(1);
}

/* Zeroed, but for the struct_size that each struct starts with. */
static void* new_struct(uint32_t size) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
  uint32_t* result = (uint32_t*)(pages + page - size);
  *result = size;
  return result;
}

int main(void) {
  pool_desc_t* desc = new_struct(sizeof *desc);
  pool_tensor_t* input = new_struct(sizeof *input);
  pool_tensor_t* output = new_struct(sizeof *output);
  desc->reduction = POOL_LP;
  desc->power = 1;
  desc->rounding = POOL_ROUNDING_CEIL;
  desc->kernel_size[0] = desc->stride[0] = 2;
  input->data_type = POOL_F32;
  input->rank = 3;
  input->shape[0] = input->shape[1] = 1;
  input->shape[2] = 3;

  int64_t bytes = 0;
  CHECK(pool_infer_output(desc, input, output) == POOL_SUCCESS);
  CHECK(output->struct_size == sizeof *output && output->shape[2] == 2);
  CHECK(pool_tensor_bytes(output, &bytes) == POOL_SUCCESS && bytes == 8);

  /* The short last window is not scaled: options of later releases are off. */
  const float values[3] = {-3, 4, 2};
  float pooled[2] = {0};
  CHECK(pool_compute(desc, input, values, output, pooled, NULL) == POOL_SUCCESS);
  CHECK(pooled[0] == 7 && pooled[1] == 2);

  pool_plan_t* plan = NULL;
  int64_t indices[2] = {0};
  desc->reduction = POOL_MAX;
  desc->indices = POOL_INDICES_PLANE;
  CHECK(pool_plan_create(desc, input, output, &plan) == POOL_SUCCESS);
  CHECK(pool_plan_execute(plan, values, pooled, indices) == POOL_SUCCESS);
  CHECK(pooled[0] == 4 && indices[0] == 1 && indices[1] == 2);
  pool_plan_destroy(plan);
  return 0;
}
