/* The enumerations of MKL-DNN 1.0. */
#ifndef POOL_MKLDNN1_MKLDNN_ENUMS_H
#define POOL_MKLDNN1_MKLDNN_ENUMS_H

#include "../abi_enum.h"

/* clang-format off */
/* What a call returns. */
typedef POOL_ABI_ENUM {
  mkldnn_success = 0,
  mkldnn_out_of_memory = 1,
  mkldnn_invalid_arguments = 2,
  mkldnn_unimplemented = 3,
  mkldnn_iterator_ends = 4,
  mkldnn_runtime_error = 5,
  mkldnn_not_required = 6
} mkldnn_status_t;

/* Element types. */
typedef POOL_ABI_ENUM {
  mkldnn_data_type_undef = 0,
  mkldnn_f16 = 1,
  mkldnn_bf16 = 2,
  mkldnn_f32 = 3,
  mkldnn_s32 = 4,
  mkldnn_s8 = 5,
  mkldnn_u8 = 6
} mkldnn_data_type_t;

/* How a memory descriptor gives its layout. */
typedef POOL_ABI_ENUM {
  mkldnn_format_kind_undef = 0,
  mkldnn_format_kind_any = 1,
  mkldnn_blocked = 2,
  mkldnn_format_kind_wino = 3,
  mkldnn_format_kind_rnn_packed = 4
} mkldnn_format_kind_t;

/* Which pass a primitive computes. */
typedef POOL_ABI_ENUM {
  mkldnn_prop_kind_undef = 0,
  mkldnn_forward_training = 64,
  mkldnn_forward_inference = 96,
  mkldnn_forward_scoring = mkldnn_forward_inference,
  mkldnn_forward = mkldnn_forward_training,
  mkldnn_backward = 128,
  mkldnn_backward_data = 160,
  mkldnn_backward_weights = 192,
  mkldnn_backward_bias = 193
} mkldnn_prop_kind_t;

/* Of these, pooling and reorder exist as primitives; others name post-ops. */
typedef POOL_ABI_ENUM {
  mkldnn_undefined_primitive = 0,
  mkldnn_reorder = 1,
  mkldnn_shuffle = 2,
  mkldnn_concat = 3,
  mkldnn_sum = 4,
  mkldnn_convolution = 5,
  mkldnn_deconvolution = 6,
  mkldnn_eltwise = 7,
  mkldnn_softmax = 8,
  mkldnn_pooling = 9,
  mkldnn_lrn = 10,
  mkldnn_batch_normalization = 11,
  mkldnn_inner_product = 12,
  mkldnn_rnn = 13,
  mkldnn_gemm = 14
} mkldnn_primitive_kind_t;

/* The pooling, eltwise and binary algorithms are offered. */
typedef POOL_ABI_ENUM {
  mkldnn_alg_kind_undef = 0x0,
  mkldnn_convolution_direct = 0x1,
  mkldnn_convolution_winograd = 0x2,
  mkldnn_convolution_auto = 0x3,
  mkldnn_deconvolution_direct = 0xa,
  mkldnn_deconvolution_winograd = 0xb,
  mkldnn_eltwise_relu = 0x1f,
  mkldnn_eltwise_tanh = 0x2f,
  mkldnn_eltwise_elu = 0x3f,
  mkldnn_eltwise_square = 0x4f,
  mkldnn_eltwise_abs = 0x5f,
  mkldnn_eltwise_sqrt = 0x6f,
  mkldnn_eltwise_linear = 0x7f,
  mkldnn_eltwise_bounded_relu = 0x8f,
  mkldnn_eltwise_soft_relu = 0x9f,
  mkldnn_eltwise_logistic = 0xaf,
  mkldnn_eltwise_exp = 0xbf,
  mkldnn_eltwise_gelu = 0xcf,
  mkldnn_pooling_max = 0x1ff,
  mkldnn_pooling_avg_include_padding = 0x2ff,
  mkldnn_pooling_avg_exclude_padding = 0x3ff,
  mkldnn_pooling_avg = mkldnn_pooling_avg_exclude_padding,
  mkldnn_lrn_across_channels = 0xaff,
  mkldnn_lrn_within_channel = 0xbff,
  mkldnn_vanilla_rnn = 0x1fff,
  mkldnn_vanilla_lstm = 0x2fff,
  mkldnn_vanilla_gru = 0x3fff,
  mkldnn_lbr_gru = 0x4fff
} mkldnn_alg_kind_t;

/* Only the CPU is offered. */
typedef POOL_ABI_ENUM {
  mkldnn_any_engine = 0,
  mkldnn_cpu = 1,
  mkldnn_gpu = 2
} mkldnn_engine_kind_t;

/* Who provides scratch memory. */
typedef POOL_ABI_ENUM {
  mkldnn_scratchpad_mode_library = 0,
  mkldnn_scratchpad_mode_user = 1
} mkldnn_scratchpad_mode_t;

/* What a query asks for. */
typedef POOL_ABI_ENUM {
  mkldnn_query_undef = 0,
  mkldnn_query_engine = 1,
  mkldnn_query_primitive_kind = 2,
  mkldnn_query_num_of_inputs_s32 = 3,
  mkldnn_query_num_of_outputs_s32 = 4,
  mkldnn_query_time_estimate_f64 = 5,
  mkldnn_query_memory_consumption_s64 = 6,
  mkldnn_query_scratchpad_engine = 7,
  mkldnn_query_impl_info_str = 8,
  mkldnn_query_some_d = 64,
  mkldnn_query_op_d = 65,
  mkldnn_query_convolution_d = 66,
  mkldnn_query_deconvolution_d = 67,
  mkldnn_query_shuffle_d = 68,
  mkldnn_query_eltwise_d = 69,
  mkldnn_query_softmax_d = 70,
  mkldnn_query_pooling_d = 71,
  mkldnn_query_lrn_d = 72,
  mkldnn_query_batch_normalization_d = 73,
  mkldnn_query_inner_product_d = 74,
  mkldnn_query_rnn_d = 75,
  mkldnn_query_gemm_d = 76,
  mkldnn_query_some_md = 128,
  mkldnn_query_src_md = 129,
  mkldnn_query_diff_src_md = 130,
  mkldnn_query_weights_md = 131,
  mkldnn_query_diff_weights_md = 132,
  mkldnn_query_dst_md = 133,
  mkldnn_query_diff_dst_md = 134,
  mkldnn_query_workspace_md = 135,
  mkldnn_query_scratchpad_md = 136
} mkldnn_query_t;

/* Work always runs in order. */
typedef POOL_ABI_ENUM {
  mkldnn_stream_default_order = 1,
  mkldnn_stream_in_order = 2,
  mkldnn_stream_out_of_order = 4,
  mkldnn_stream_default_flags = mkldnn_stream_default_order
} mkldnn_stream_flags_t;

/* Recurrent networks are not offered. */
typedef POOL_ABI_ENUM {
  mkldnn_rnn_flags_undef = 0
} mkldnn_rnn_flags_t;

/* Recurrent networks are not offered. */
typedef POOL_ABI_ENUM {
  mkldnn_unidirectional_left2right = 0,
  mkldnn_unidirectional_right2left = 1,
  mkldnn_bidirectional_concat = 2,
  mkldnn_bidirectional_sum = 3,
  mkldnn_unidirectional = mkldnn_unidirectional_left2right
} mkldnn_rnn_direction_t;
/* clang-format on */

#endif
