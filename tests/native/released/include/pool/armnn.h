/* Arm NN's Pooling2d and Pooling3d layers, as its reference backend computes them.
 *
 * Statuses, pool_last_error and the thread count are those of pool.h: 0 is success, and a call that
 * fails has written nothing. docs/semantics.md has the rules, and where we depart from Arm NN.
 */
#ifndef POOL_ARMNN_H
#define POOL_ARMNN_H

#include <stdint.h>

#include "pool.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* pool_type. L2 is the root mean square. */
enum { POOL_ARMNN_MAX = 0, POOL_ARMNN_AVERAGE = 1, POOL_ARMNN_L2 = 2 };

/* output_shape_rounding */
enum { POOL_ARMNN_FLOOR = 0, POOL_ARMNN_CEILING = 1 };

/* padding_method. IGNORE_VALUE counts the padding in the divisor; EXCLUDE does not. */
enum { POOL_ARMNN_IGNORE_VALUE = 0, POOL_ARMNN_EXCLUDE = 1 };

/* data_layout */
enum { POOL_ARMNN_NCHW = 1, POOL_ARMNN_NHWC = 2, POOL_ARMNN_NDHWC = 3, POOL_ARMNN_NCDHW = 4 };

/* data_type. The numbers are Arm NN 20.08's; its later releases renumber, so map by name. */
enum {
  POOL_ARMNN_FLOAT16 = 0,
  POOL_ARMNN_FLOAT32 = 1,
  POOL_ARMNN_QASYMM_U8 = 2,
  POOL_ARMNN_QSYMM_S16 = 5,
  POOL_ARMNN_QASYMM_S8 = 8,
  POOL_ARMNN_BFLOAT16 = 9
};

/* A dense tensor. A quantized value q stands for (q - offset) * scale; floats ignore both. */
typedef struct pool_armnn_tensor_info {
  uint32_t rank;
  uint32_t shape[5]; /* in memory order: {N, H, W, C} for NHWC */
  uint32_t data_type;
  float scale;
  int32_t offset;
} pool_armnn_tensor_info_t;

/* X, left and right belong to the width; Y, top and bottom to the height. If every stride is 0,
 * each plane has one window, of the given size, which starts in the padding before it. */
typedef struct pool_armnn_pooling2d_descriptor {
  uint32_t pool_type;
  uint32_t pad_left;
  uint32_t pad_right;
  uint32_t pad_top;
  uint32_t pad_bottom;
  uint32_t pool_width;
  uint32_t pool_height;
  uint32_t stride_x;
  uint32_t stride_y;
  uint32_t output_shape_rounding;
  uint32_t padding_method;
  uint32_t data_layout; /* NCHW or NHWC */
} pool_armnn_pooling2d_descriptor_t;

/* As above; Z, front and back belong to the depth. */
typedef struct pool_armnn_pooling3d_descriptor {
  uint32_t pool_type;
  uint32_t pad_left;
  uint32_t pad_right;
  uint32_t pad_top;
  uint32_t pad_bottom;
  uint32_t pad_front;
  uint32_t pad_back;
  uint32_t pool_width;
  uint32_t pool_height;
  uint32_t pool_depth;
  uint32_t stride_x;
  uint32_t stride_y;
  uint32_t stride_z;
  uint32_t output_shape_rounding;
  uint32_t padding_method;
  uint32_t data_layout; /* NCDHW or NDHWC */
} pool_armnn_pooling3d_descriptor_t;

/* These fill `output_info` with the pooled shape and the input's type, scale and offset. */
pool_status_t pool_armnn_pooling2d_infer_output(
    const pool_armnn_tensor_info_t* input_info, pool_armnn_tensor_info_t* output_info,
    const pool_armnn_pooling2d_descriptor_t* descriptor);
pool_status_t pool_armnn_pooling3d_infer_output(
    const pool_armnn_tensor_info_t* input_info, pool_armnn_tensor_info_t* output_info,
    const pool_armnn_pooling3d_descriptor_t* descriptor);

/* These pool. The output must have the inferred shape and the input's type, and must not overlap
 * the input. Its scale and offset are its own. A window that holds only padding gives 0. */
pool_status_t pool_armnn_pooling2d(const void* input, void* output,
                                   const pool_armnn_tensor_info_t* input_info,
                                   const pool_armnn_tensor_info_t* output_info,
                                   const pool_armnn_pooling2d_descriptor_t* descriptor);
pool_status_t pool_armnn_pooling3d(const void* input, void* output,
                                   const pool_armnn_tensor_info_t* input_info,
                                   const pool_armnn_tensor_info_t* output_info,
                                   const pool_armnn_pooling3d_descriptor_t* descriptor);

/* `key` and `value` last until the callback returns. */
typedef void (*pool_armnn_stringify_callback_t)(void* user_data, const char* key,
                                                const char* value);

/* These call back with the seven pairs of Arm NN's StringifyLayerParameters, in its order. An enum
 * value out of range reads "Unknown". */
pool_status_t pool_armnn_pooling2d_stringify(const pool_armnn_pooling2d_descriptor_t* descriptor,
                                             pool_armnn_stringify_callback_t callback,
                                             void* user_data);
pool_status_t pool_armnn_pooling3d_stringify(const pool_armnn_pooling3d_descriptor_t* descriptor,
                                             pool_armnn_stringify_callback_t callback,
                                             void* user_data);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* POOL_ARMNN_H */
