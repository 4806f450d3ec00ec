/* Max pooling with indices, in one call.
 *
 *   cc max_pool.c $(pkg-config --cflags --libs pool-native)
 */
#include <pool/pool.h>
#include <stdio.h>

int main(void) {
  const float image[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
  float maxima[4];
  int64_t indices[4];

  const pool_desc_t desc = {.struct_size = sizeof desc,
                            .reduction = POOL_MAX,
                            .indices = POOL_INDICES_PLANE,
                            .kernel_size = {2, 2},
                            .stride = {2, 2}};
  const pool_tensor_t input = {
      .struct_size = sizeof input, .data_type = POOL_F32, .rank = 4, .shape = {1, 1, 4, 4}};
  pool_tensor_t output = {.struct_size = sizeof output};

  if (pool_infer_output(&desc, &input, &output) != POOL_SUCCESS ||
      pool_compute(&desc, &input, image, &output, maxima, indices) != POOL_SUCCESS) {
    fprintf(stderr, "%s\n", pool_last_error());
    return 1;
  }
  for (int i = 0; i < 4; ++i) printf("%g at %d\n", maxima[i], (int)indices[i]);
  return maxima[0] == 6 && indices[3] == 15 ? 0 : 1;
}
