// The tables of MKL-DNN 1.0.
#include "api/onednn/generation.hpp"

#include "api/onednn/constants.hpp"
#include "pool/mkldnn1/mkldnn_types.h"

namespace pool::onednn::mkldnn1 {
namespace {

// clang-format off
#define NAME(name) {mkldnn_##name, #name}
#define SPELLING(layout) #layout,

constexpr const char* layouts[] = {POOL_MKLDNN1_LAYOUTS(SPELLING)};

constexpr Name data_types[] = {
    {mkldnn_data_type_undef, "undef"}, NAME(f16), NAME(bf16), NAME(f32), NAME(s32), NAME(s8),
    NAME(u8),
};

constexpr Name format_kinds[] = {
    {mkldnn_format_kind_undef, "undef"}, {mkldnn_format_kind_any, "any"}, NAME(blocked),
    {mkldnn_format_kind_wino, "wino"}, {mkldnn_format_kind_rnn_packed, "rnn_packed"},
};

constexpr Name prop_kinds[] = {
    {mkldnn_prop_kind_undef, "undef"}, NAME(forward_training), NAME(forward_inference),
    NAME(backward), NAME(backward_data), NAME(backward_weights), NAME(backward_bias),
};

constexpr Name primitive_kinds[] = {
    {mkldnn_undefined_primitive, "undef"}, NAME(reorder), NAME(shuffle), NAME(concat), NAME(sum),
    NAME(convolution), NAME(deconvolution), NAME(eltwise), NAME(softmax), NAME(pooling), NAME(lrn),
    NAME(batch_normalization), NAME(inner_product), NAME(rnn), NAME(gemm),
};

constexpr Name algorithms[] = {
    {mkldnn_alg_kind_undef, "undef"}, NAME(convolution_direct), NAME(convolution_winograd),
    NAME(convolution_auto), NAME(deconvolution_direct), NAME(deconvolution_winograd),
    NAME(eltwise_relu), NAME(eltwise_tanh), NAME(eltwise_elu), NAME(eltwise_square),
    NAME(eltwise_abs), NAME(eltwise_sqrt), NAME(eltwise_linear), NAME(eltwise_bounded_relu),
    NAME(eltwise_soft_relu), NAME(eltwise_logistic), NAME(eltwise_exp), NAME(eltwise_gelu),
    NAME(pooling_max), NAME(pooling_avg_include_padding), NAME(pooling_avg_exclude_padding),
    NAME(lrn_across_channels), NAME(lrn_within_channel), NAME(vanilla_rnn), NAME(vanilla_lstm),
    NAME(vanilla_gru), NAME(lbr_gru),
};
// clang-format on

constexpr int unanswered_queries[] = {queries::reorder_source_engine,
                                      queries::reorder_destination_engine,
                                      queries::pass,
                                      queries::cache_blob_id_size,
                                      queries::cache_blob_id,
                                      queries::strides,
                                      queries::dilations,
                                      queries::pad_before,
                                      queries::pad_after,
                                      queries::kernel,
                                      queries::pooling_algorithm,
                                      queries::pooling_v2_desc,
                                      queries::tensor_of_argument};

constexpr VerboseStyle verbose = {
    .own_variable = "MKLDNN_VERBOSE",
    .prefix = "mkldnn_verbose",
    .product = "Intel MKL-DNN",
    .creation = "create",
    .pooling = "pooling",
    .role_separator = '_',
    .shows_absent_workspace = true,
    .fewest_spatial_axes = 2,
    .reorder_auxiliary = "num:1",
};

}  // namespace

constinit const Generation generation = {
    .major = MKLDNN_VERSION_MAJOR,
    .minor = MKLDNN_VERSION_MINOR,
    .patch = MKLDNN_VERSION_PATCH,
    .last_data_type = mkldnn_u8,
    .pooling_kind = mkldnn_pooling,
    .source_scales_key = argument::output_scales,
    .gives_empty_axes_stride_1 = true,
    .gives_views_size_0 = true,
    .has_scaled_eltwise = true,
    .has_fixed_eltwise_constants = true,
    .reorder_of_any_is_unsupported = true,
    .takes_only_default_stream_flags = true,
    .unanswered_queries = unanswered_queries,
    .layouts = layouts,
    .any_tag_name = "format_tag_any",
    .data_types = {data_types, "unknown dt"},
    .format_kinds = {format_kinds, "unknown fmt_kind"},
    .prop_kinds = {prop_kinds, "unknown prop_kind"},
    .primitive_kinds = {primitive_kinds, "unknown prim_kind"},
    .algorithms = {algorithms, "unknown alg_kind"},
    .verbose = verbose,
};

}  // namespace pool::onednn::mkldnn1
