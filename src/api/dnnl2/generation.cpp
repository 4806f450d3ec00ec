// The tables of oneDNN 2.x.
#include "api/onednn/generation.hpp"

#include "api/onednn/constants.hpp"
#include "pool/dnnl2/dnnl_types.h"

namespace pool::onednn::dnnl2 {
namespace {

// clang-format off
#define NAME(name) {dnnl_##name, #name}
#define SPELLING(layout) #layout,

constexpr const char* layouts[] = {
    POOL_DNNL2_LAYOUTS(SPELLING)
    // From 2.7. Our header leaves them out, as they would move dnnl_format_tag_last.
    "Acedb16a", "aBdfec16b", "abdEC64e2c", "abdEC64e4c",
};

constexpr Name data_types[] = {
    {dnnl_data_type_undef, "undef"}, NAME(f16), NAME(bf16), NAME(f32), NAME(s32), NAME(s8),
    NAME(u8), NAME(f64),
};

constexpr Name format_kinds[] = {
    {dnnl_format_kind_undef, "undef"}, {dnnl_format_kind_any, "any"}, NAME(blocked),
    {dnnl_format_kind_wino, "wino"}, {dnnl_format_kind_rnn_packed, "rnn_packed"},
};

constexpr Name prop_kinds[] = {
    {dnnl_prop_kind_undef, "undef"}, NAME(forward_training), NAME(forward_inference),
    NAME(backward), NAME(backward_data), NAME(backward_weights), NAME(backward_bias),
};

constexpr Name primitive_kinds[] = {
    {dnnl_undefined_primitive, "undef"}, NAME(reorder), NAME(shuffle), NAME(concat), NAME(sum),
    NAME(convolution), NAME(deconvolution), NAME(eltwise), NAME(softmax), NAME(pooling), NAME(lrn),
    NAME(batch_normalization), NAME(layer_normalization), NAME(inner_product), NAME(rnn),
    NAME(gemm), NAME(binary), NAME(logsoftmax), NAME(matmul), NAME(resampling), NAME(pooling_v2),
    NAME(reduction), NAME(prelu), NAME(softmax_v2), NAME(primitive_kind_max),
};

constexpr Name algorithms[] = {
    {dnnl_alg_kind_undef, "undef"}, NAME(convolution_direct), NAME(convolution_winograd),
    NAME(convolution_auto), NAME(deconvolution_direct), NAME(deconvolution_winograd),
    NAME(eltwise_relu), NAME(eltwise_tanh), NAME(eltwise_elu), NAME(eltwise_square),
    NAME(eltwise_abs), NAME(eltwise_sqrt), NAME(eltwise_linear), NAME(eltwise_bounded_relu),
    NAME(eltwise_soft_relu), NAME(eltwise_logistic), NAME(eltwise_exp), NAME(eltwise_gelu_tanh),
    NAME(eltwise_swish), NAME(eltwise_log), NAME(eltwise_clip), NAME(eltwise_clip_v2),
    NAME(eltwise_pow), NAME(eltwise_gelu_erf), NAME(eltwise_round), NAME(eltwise_logsigmoid),
    NAME(eltwise_mish), NAME(eltwise_hardswish), NAME(eltwise_relu_use_dst_for_bwd),
    NAME(eltwise_tanh_use_dst_for_bwd), NAME(eltwise_elu_use_dst_for_bwd),
    NAME(eltwise_sqrt_use_dst_for_bwd), NAME(eltwise_logistic_use_dst_for_bwd),
    NAME(eltwise_exp_use_dst_for_bwd), NAME(eltwise_clip_v2_use_dst_for_bwd), NAME(pooling_max),
    NAME(pooling_avg_include_padding), NAME(pooling_avg_exclude_padding),
    NAME(lrn_across_channels), NAME(lrn_within_channel), NAME(vanilla_rnn), NAME(vanilla_lstm),
    NAME(vanilla_gru), NAME(lbr_gru), NAME(vanilla_augru), NAME(lbr_augru), NAME(binary_add),
    NAME(binary_mul), NAME(binary_max), NAME(binary_min), NAME(binary_div), NAME(binary_sub),
    NAME(binary_ge), NAME(binary_gt), NAME(binary_le), NAME(binary_lt), NAME(binary_eq),
    NAME(binary_ne), NAME(resampling_nearest), NAME(resampling_linear), NAME(reduction_max),
    NAME(reduction_min), NAME(reduction_sum), NAME(reduction_mul), NAME(reduction_mean),
    NAME(reduction_norm_lp_max), NAME(reduction_norm_lp_sum), NAME(reduction_norm_lp_power_p_max),
    NAME(reduction_norm_lp_power_p_sum), NAME(softmax_accurate), NAME(softmax_log),
    NAME(eltwise_soft_relu_v2), NAME(eltwise_hardsigmoid),
};
// clang-format on

constexpr int unanswered_queries[] = {
    queries::scratchpad_engine, queries::strides, queries::dilations,        queries::pad_before,
    queries::pad_after,         queries::kernel,  queries::pooling_algorithm};

constexpr VerboseStyle verbose = {
    .has_timestamps = true,
    .prefix = "onednn_verbose",
    .product = "oneDNN",
    .template_label = "info,prim_template",
    .creation = "create:cache_miss",
    .pooling = "pooling_v2",
    .role_separator = '_',
    .shows_absent_workspace = true,
    .shows_dilation = true,
    .attributes_end = " ",
    .scales_label = "attr-oscale:",
    .fpmath_modes = {"", "attr-fpmath_mode:fpmath_mode_bf16", "attr-fpmath_mode:fpmath_mode_f16",
                     "attr-fpmath_mode:any", "attr-fpmath_mode:fpmath_mode_tf32"},
};

}  // namespace

constinit const Generation generation = {
    .major = DNNL_VERSION_MAJOR,
    .minor = DNNL_VERSION_MINOR,
    .patch = DNNL_VERSION_PATCH,
    .last_data_type = dnnl_f64,
    .pooling_kind = dnnl_pooling,
    .dilated_pooling_kind = dnnl_pooling_v2,
    .post_op_argument = DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE,
    .zero_points_argument = DNNL_ARG_ATTR_ZERO_POINTS,
    .source_scales_key = argument::output_scales,
    .has_runtime_sizes = true,
    .refuses_overlapping_strides = true,
    .ignores_strides_of_single_steps = true,
    .gives_views_size_0 = true,
    .has_pooling_post_ops = true,
    .has_scaled_eltwise = true,
    .has_fixed_eltwise_constants = true,
    .checks_clip_bounds = true,
    .broadcasts_trailing_axes = true,
    .accumulates_bytes_in_s32 = true,
    .unanswered_queries = unanswered_queries,
    .layouts = layouts,
    .any_tag_name = "any",
    .data_types = {data_types, "unknown dt"},
    .format_kinds = {format_kinds, "unknown fmt_kind"},
    .prop_kinds = {prop_kinds, "unknown prop_kind"},
    .primitive_kinds = {primitive_kinds, "unknown prim_kind"},
    .algorithms = {algorithms, "unknown alg_kind"},
    .verbose = verbose,
};

}  // namespace pool::onednn::dnnl2
