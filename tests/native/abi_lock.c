/* What compiled callers of pool.h and armnn.h rely on. Nothing here may ever change; a release
 * only adds lines, and raises the size of a struct that has a struct_size. Compiled as C. */
#include <stddef.h>

#include "pool/armnn.h"
#include "pool/pool.h"

#define LOCK(condition) _Static_assert(condition, #condition)
#define FIELD(owner, name, type, offset)    \
  LOCK(offsetof(owner, name) == (offset) && \
       __builtin_types_compatible_p(__typeof__(((owner*)0)->name), type))
#define CALL(name, type) LOCK(__builtin_types_compatible_p(__typeof__(name), type))

typedef pool_tensor_t tensor;
typedef pool_desc_t desc;
typedef pool_plan_t plan;
typedef pool_execution_t execution;
typedef void (*task)(void*, int64_t);
typedef void (*task_runner)(void*, int64_t, task, void*);
typedef pool_armnn_tensor_info_t info;
typedef pool_armnn_pooling2d_descriptor_t layer2d;
typedef pool_armnn_pooling3d_descriptor_t layer3d;
typedef void (*callback)(void*, const char*, const char*);

FIELD(tensor, struct_size, uint32_t, 0);
FIELD(tensor, data_type, uint32_t, 4);
FIELD(tensor, layout, uint32_t, 8);
FIELD(tensor, rank, uint32_t, 12);
FIELD(tensor, shape, int64_t[5], 16);
FIELD(tensor, scale, float, 56);
FIELD(tensor, zero_point, int32_t, 60);
FIELD(tensor, strides, int64_t[5], 64);
FIELD(tensor, block_count, int64_t, 104);
FIELD(tensor, block_sizes, int64_t[12], 112);
FIELD(tensor, block_axes, int64_t[12], 208);
LOCK(sizeof(tensor) == 304);

FIELD(desc, struct_size, uint32_t, 0);
FIELD(desc, operation, uint32_t, 4);
FIELD(desc, reduction, uint32_t, 8);
FIELD(desc, convention, uint32_t, 12);
FIELD(desc, window, uint32_t, 16);
FIELD(desc, padding, uint32_t, 20);
FIELD(desc, rounding, uint32_t, 24);
FIELD(desc, divisor, uint32_t, 28);
FIELD(desc, nan_rule, uint32_t, 32);
FIELD(desc, ties, uint32_t, 36);
FIELD(desc, indices, uint32_t, 40);
FIELD(desc, thread_count, int32_t, 44);
FIELD(desc, kernel_size, int64_t[3], 48);
FIELD(desc, stride, int64_t[3], 72);
FIELD(desc, dilation, int64_t[3], 96);
FIELD(desc, padding_before, int64_t[3], 120);
FIELD(desc, padding_after, int64_t[3], 144);
FIELD(desc, output_size, int64_t[3], 168);
FIELD(desc, divisor_override, int64_t, 192);
FIELD(desc, power, double, 200);
FIELD(desc, scales_to_whole_kernel, int64_t, 208);
LOCK(sizeof(desc) == 216);

FIELD(execution, struct_size, uint32_t, 0);
FIELD(execution, thread_count, int32_t, 4);
FIELD(execution, input_data, const void*, 8);
FIELD(execution, output_data, void*, 16);
FIELD(execution, indices, int64_t*, 24);
FIELD(execution, forward_input_data, const void*, 32);
FIELD(execution, run_tasks, task_runner, 40);
FIELD(execution, pool, void*, 48);
LOCK(sizeof(execution) == 56);
LOCK(__builtin_types_compatible_p(pool_task_t, task));

FIELD(info, rank, uint32_t, 0);
FIELD(info, shape, uint32_t[5], 4);
FIELD(info, data_type, uint32_t, 24);
FIELD(info, scale, float, 28);
FIELD(info, offset, int32_t, 32);
LOCK(sizeof(info) == 36);

FIELD(layer2d, pool_type, uint32_t, 0);
FIELD(layer2d, pad_left, uint32_t, 4);
FIELD(layer2d, pad_right, uint32_t, 8);
FIELD(layer2d, pad_top, uint32_t, 12);
FIELD(layer2d, pad_bottom, uint32_t, 16);
FIELD(layer2d, pool_width, uint32_t, 20);
FIELD(layer2d, pool_height, uint32_t, 24);
FIELD(layer2d, stride_x, uint32_t, 28);
FIELD(layer2d, stride_y, uint32_t, 32);
FIELD(layer2d, output_shape_rounding, uint32_t, 36);
FIELD(layer2d, padding_method, uint32_t, 40);
FIELD(layer2d, data_layout, uint32_t, 44);
LOCK(sizeof(layer2d) == 48);

FIELD(layer3d, pool_type, uint32_t, 0);
FIELD(layer3d, pad_left, uint32_t, 4);
FIELD(layer3d, pad_right, uint32_t, 8);
FIELD(layer3d, pad_top, uint32_t, 12);
FIELD(layer3d, pad_bottom, uint32_t, 16);
FIELD(layer3d, pad_front, uint32_t, 20);
FIELD(layer3d, pad_back, uint32_t, 24);
FIELD(layer3d, pool_width, uint32_t, 28);
FIELD(layer3d, pool_height, uint32_t, 32);
FIELD(layer3d, pool_depth, uint32_t, 36);
FIELD(layer3d, stride_x, uint32_t, 40);
FIELD(layer3d, stride_y, uint32_t, 44);
FIELD(layer3d, stride_z, uint32_t, 48);
FIELD(layer3d, output_shape_rounding, uint32_t, 52);
FIELD(layer3d, padding_method, uint32_t, 56);
FIELD(layer3d, data_layout, uint32_t, 60);
LOCK(sizeof(layer3d) == 64);

LOCK(POOL_SUCCESS == 0 && POOL_INVALID_ARGUMENT == 1 && POOL_UNSUPPORTED == 2 &&
     POOL_OUT_OF_MEMORY == 3 && POOL_INTERNAL_ERROR == 4);
LOCK(POOL_F32 == 1 && POOL_F64 == 2 && POOL_F16 == 3 && POOL_BF16 == 4 && POOL_S32 == 5 &&
     POOL_S16 == 6 && POOL_S8 == 7 && POOL_U8 == 8);
LOCK(POOL_BOOL == 9 && POOL_U16 == 10 && POOL_U32 == 11 && POOL_S64 == 12 && POOL_U64 == 13 &&
     POOL_F8_E5M2 == 14 && POOL_F8_E4M3 == 15);
LOCK(POOL_LAYOUT_PLAIN == 0 && POOL_LAYOUT_CHANNELS_LAST == 1 && POOL_LAYOUT_BLOCKED_8 == 2 &&
     POOL_LAYOUT_BLOCKED_16 == 3 && POOL_LAYOUT_CUSTOM == 4);
LOCK(POOL_FORWARD == 0 && POOL_BACKWARD == 1 && POOL_UNPOOL == 2);
LOCK(POOL_MAX == 0 && POOL_MIN == 1 && POOL_SUM == 2 && POOL_MEAN == 3 &&
     POOL_ROOT_MEAN_SQUARE == 4 && POOL_LP == 5);
LOCK(POOL_CONVENTION_PYTORCH == 0 && POOL_CONVENTION_ONNX == 1 && POOL_CONVENTION_ONEDNN == 2 &&
     POOL_CONVENTION_ARMNN == 3);
LOCK(POOL_CONVENTION_TENSORFLOW == 4);
LOCK(POOL_WINDOW_FIXED == 0 && POOL_WINDOW_GLOBAL == 1 && POOL_WINDOW_ADAPTIVE == 2);
LOCK(POOL_PADDING_EXPLICIT == 0 && POOL_PADDING_SAME_UPPER == 1 && POOL_PADDING_SAME_LOWER == 2);
LOCK(POOL_ROUNDING_FLOOR == 0 && POOL_ROUNDING_CEIL == 1);
LOCK(POOL_DIVISOR_BY_CONVENTION == 0 && POOL_DIVISOR_WHOLE_KERNEL == 1 &&
     POOL_DIVISOR_PADDED_WINDOW == 2 && POOL_DIVISOR_REAL_ELEMENTS == 3);
LOCK(POOL_NAN_BY_CONVENTION == 0 && POOL_NAN_PROPAGATE == 1 && POOL_NAN_SKIP == 2);
LOCK(POOL_NAN_SKIP_IN_SUMS_TOO == 3);
LOCK(POOL_TIES_BY_CONVENTION == 0 && POOL_TIES_TO_EVEN == 1 && POOL_TIES_AWAY_FROM_ZERO == 2);
LOCK(POOL_INDICES_NONE == 0 && POOL_INDICES_BY_CONVENTION == 1 && POOL_INDICES_PLANE == 2 &&
     POOL_INDICES_TENSOR == 3 && POOL_INDICES_TENSOR_COLUMN_MAJOR == 4);
LOCK(POOL_ARMNN_MAX == 0 && POOL_ARMNN_AVERAGE == 1 && POOL_ARMNN_L2 == 2);
LOCK(POOL_ARMNN_FLOOR == 0 && POOL_ARMNN_CEILING == 1);
LOCK(POOL_ARMNN_IGNORE_VALUE == 0 && POOL_ARMNN_EXCLUDE == 1);
LOCK(POOL_ARMNN_NCHW == 1 && POOL_ARMNN_NHWC == 2 && POOL_ARMNN_NDHWC == 3 &&
     POOL_ARMNN_NCDHW == 4);
LOCK(POOL_ARMNN_FLOAT16 == 0 && POOL_ARMNN_FLOAT32 == 1 && POOL_ARMNN_QASYMM_U8 == 2 &&
     POOL_ARMNN_QSYMM_S16 == 5 && POOL_ARMNN_QASYMM_S8 == 8 && POOL_ARMNN_BFLOAT16 == 9);

CALL(pool_last_error, const char*(void));
CALL(pool_tensor_bytes, int32_t(const tensor*, int64_t*));
CALL(pool_infer_output, int32_t(const desc*, const tensor*, tensor*));
CALL(pool_compute,
     int32_t(const desc*, const tensor*, const void*, const tensor*, void*, int64_t*));
CALL(pool_plan_create, int32_t(const desc*, const tensor*, const tensor*, plan**));
CALL(pool_plan_execute, int32_t(const plan*, const void*, void*, int64_t*));
CALL(pool_plan_run, int32_t(const plan*, const execution*));
CALL(pool_plan_part_count, int32_t(const plan*, int64_t*));
CALL(pool_plan_run_part, int32_t(const plan*, const execution*, int64_t));
CALL(pool_plan_kernel_name, int32_t(const plan*, const char**));
CALL(pool_plan_destroy, void(plan*));
CALL(pool_set_thread_count, int32_t(int32_t));
CALL(pool_get_thread_count, int32_t(void));
CALL(pool_version, const char*(void));
CALL(pool_armnn_pooling2d_infer_output, int32_t(const info*, info*, const layer2d*));
CALL(pool_armnn_pooling3d_infer_output, int32_t(const info*, info*, const layer3d*));
CALL(pool_armnn_pooling2d, int32_t(const void*, void*, const info*, const info*, const layer2d*));
CALL(pool_armnn_pooling3d, int32_t(const void*, void*, const info*, const info*, const layer3d*));
CALL(pool_armnn_pooling2d_stringify, int32_t(const layer2d*, callback, void*));
CALL(pool_armnn_pooling3d_stringify, int32_t(const layer3d*, callback, void*));
