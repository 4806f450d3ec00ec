// The tables of oneDNN 3.x.
#include "api/onednn/generation.hpp"

#include "api/onednn/constants.hpp"
#include "pool/dnnl3/dnnl_types.h"

namespace pool::onednn::dnnl3 {
namespace {

// clang-format off
#define NAME(name) {dnnl_##name, #name}
#define SPELLING(layout) #layout,

constexpr const char* layouts[] = {POOL_DNNL3_LAYOUTS(SPELLING)};

constexpr Name data_types[] = {
    {dnnl_data_type_undef, "undef"}, NAME(f16), NAME(bf16), NAME(f32), NAME(s32), NAME(s8),
    NAME(u8), NAME(f64), NAME(boolean), NAME(f8_e5m2), NAME(f8_e4m3), NAME(s4), NAME(u4),
    NAME(e8m0), NAME(f4_e2m1), NAME(s64), NAME(data_type_max),
};

constexpr Name format_kinds[] = {
    {dnnl_format_kind_undef, "undef"}, {dnnl_format_kind_any, "any"}, NAME(blocked),
    {dnnl_format_kind_sparse, "sparse"}, {dnnl_format_kind_max, "max"},
};

constexpr Name prop_kinds[] = {
    {dnnl_prop_kind_undef, "undef"}, NAME(forward_training), NAME(forward_inference),
    NAME(backward), NAME(backward_data), NAME(backward_weights), NAME(backward_bias),
};

constexpr Name primitive_kinds[] = {
    {dnnl_undefined_primitive, "undef"}, NAME(reorder), NAME(shuffle), NAME(concat), NAME(sum),
    NAME(convolution), NAME(deconvolution), NAME(eltwise), NAME(lrn), NAME(batch_normalization),
    NAME(inner_product), NAME(rnn), NAME(gemm), NAME(binary), NAME(matmul), NAME(resampling),
    NAME(pooling), NAME(reduction), NAME(prelu), NAME(softmax), NAME(layer_normalization),
    NAME(group_normalization), NAME(primitive_kind_max),
};

constexpr Name algorithms[] = {
    {dnnl_alg_kind_undef, "undef"}, NAME(convolution_direct), NAME(convolution_winograd),
    NAME(convolution_auto), NAME(deconvolution_direct), NAME(deconvolution_winograd),
    NAME(eltwise_relu), NAME(eltwise_tanh), NAME(eltwise_elu), NAME(eltwise_square),
    NAME(eltwise_abs), NAME(eltwise_sqrt), NAME(eltwise_linear), NAME(eltwise_soft_relu),
    NAME(eltwise_hardsigmoid), NAME(eltwise_logistic), NAME(eltwise_exp), NAME(eltwise_gelu_tanh),
    NAME(eltwise_swish), NAME(eltwise_log), NAME(eltwise_clip), NAME(eltwise_clip_v2),
    NAME(eltwise_pow), NAME(eltwise_gelu_erf), NAME(eltwise_round), NAME(eltwise_mish),
    NAME(eltwise_hardswish), NAME(eltwise_relu_use_dst_for_bwd),
    NAME(eltwise_tanh_use_dst_for_bwd), NAME(eltwise_elu_use_dst_for_bwd),
    NAME(eltwise_sqrt_use_dst_for_bwd), NAME(eltwise_logistic_use_dst_for_bwd),
    NAME(eltwise_exp_use_dst_for_bwd), NAME(eltwise_clip_v2_use_dst_for_bwd), NAME(pooling_max),
    NAME(pooling_avg_include_padding), NAME(pooling_avg_exclude_padding),
    NAME(lrn_across_channels), NAME(lrn_within_channel), NAME(vanilla_rnn), NAME(vanilla_lstm),
    NAME(vanilla_gru), NAME(lbr_gru), NAME(vanilla_augru), NAME(lbr_augru), NAME(binary_add),
    NAME(binary_mul), NAME(binary_max), NAME(binary_min), NAME(binary_div), NAME(binary_sub),
    NAME(binary_ge), NAME(binary_gt), NAME(binary_le), NAME(binary_lt), NAME(binary_eq),
    NAME(binary_ne), NAME(binary_select), NAME(resampling_nearest), NAME(resampling_linear),
    NAME(reduction_max), NAME(reduction_min), NAME(reduction_sum), NAME(reduction_mul),
    NAME(reduction_mean), NAME(reduction_norm_lp_max), NAME(reduction_norm_lp_sum),
    NAME(reduction_norm_lp_power_p_max), NAME(reduction_norm_lp_power_p_sum),
    NAME(softmax_accurate), NAME(softmax_log),
};
// clang-format on

constexpr int unanswered_queries[] = {queries::scratchpad_engine, queries::operation_desc,
                                      queries::pooling_desc, queries::pooling_v2_desc};

constexpr VerboseStyle verbose = {
    .takes_words = true,
    .has_timestamps = true,
    .prefix = "onednn_verbose,v1",
    .product = "oneDNN",
    .template_label = "primitive,info,template",
    .component = "primitive,",
    .creation = "create:cache_miss",
    .pooling = "pooling",
    .role_separator = ':',
    .shows_any_and_strides = true,
    .shows_runtime_sizes = true,
    .shows_dilation = true,
    .attributes_end = "",
    .scales_label = "attr-scales:",
    .shows_quantization_types = true,
    .fpmath_modes = {"", "attr-fpmath:bf16", "attr-fpmath:f16", "attr-fpmath:any",
                     "attr-fpmath:tf32"},
};

}  // namespace

constinit const Generation generation = {
    .major = DNNL_VERSION_MAJOR,
    .minor = DNNL_VERSION_MINOR,
    .patch = DNNL_VERSION_PATCH,
    .last_data_type = dnnl_s64,
    .pooling_kind = dnnl_pooling,
    .post_op_argument = DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE,
    .scales_argument = DNNL_ARG_ATTR_SCALES,
    .zero_points_argument = DNNL_ARG_ATTR_ZERO_POINTS,
    .source_scales_key = argument::source,
    .has_opaque_descriptors = true,
    .has_host_scalars = true,
    .has_runtime_sizes = true,
    .refuses_overlapping_strides = true,
    .ignores_strides_of_single_steps = true,
    .has_pooling_post_ops = true,
    .checks_clip_bounds = true,
    .accumulates_bytes_in_s32 = true,
    .backward_any_follows_source = true,
    .profiling_stream_flag = 4,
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

}  // namespace pool::onednn::dnnl3
