/* Arm NN's Pooling2d on a quantized tensor.
 *
 *   cc armnn.c $(pkg-config --cflags --libs pool-native)
 */
#include <pool/armnn.h>
#include <stdio.h>

static void print_pair(void* file, const char* key, const char* value) {
  fprintf(file, "%s: %s\n", key, value);
}

int main(void) {
  const uint8_t image[4] = {10, 20, 30, 40}; /* stands for 0, 5, 10 and 15 */
  uint8_t average = 0;

  const pool_armnn_pooling2d_descriptor_t descriptor = {.pool_type = POOL_ARMNN_AVERAGE,
                                                        .pool_width = 2,
                                                        .pool_height = 2,
                                                        .stride_x = 2,
                                                        .stride_y = 2,
                                                        .padding_method = POOL_ARMNN_EXCLUDE,
                                                        .data_layout = POOL_ARMNN_NHWC};
  const pool_armnn_tensor_info_t input = {4, {1, 2, 2, 1}, POOL_ARMNN_QASYMM_U8, 0.5F, 10};
  const pool_armnn_tensor_info_t output = {4, {1, 1, 1, 1}, POOL_ARMNN_QASYMM_U8, 0.25F, 3};

  if (pool_armnn_pooling2d_stringify(&descriptor, print_pair, stdout) != POOL_SUCCESS ||
      pool_armnn_pooling2d(image, &average, &input, &output, &descriptor) != POOL_SUCCESS) {
    fprintf(stderr, "%s\n", pool_last_error());
    return 1;
  }
  printf("7.5 is stored as %d\n", average);
  return average == 33 ? 0 : 1;
}
