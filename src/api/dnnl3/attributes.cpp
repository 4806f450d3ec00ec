// 3.x: its own attributes and post-ops.
#include <algorithm>
#include <tuple>

#include "api/onednn/exports/boundary.hpp"

namespace {

bool is_among(int value, std::initializer_list<int> values) {
  return std::ranges::count(values, value) != 0;
}

bool is_weights(int arg) { return arg >= DNNL_ARG_WEIGHTS && arg <= DNNL_ARG_WEIGHTS + 2; }

void validate_scales(int arg, int mask, int type) {
  constexpr int one_of_many_sources = 1024;
  constexpr int depthwise_post_op = 16384;
  POOL_REQUIRE(
      is_weights(arg) || (arg > 0 && (arg & one_of_many_sources) != 0) ||
          is_among(arg, {DNNL_ARG_SRC_1, DNNL_ARG_SRC_2}) ||
          is_among(arg & ~depthwise_post_op, {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST}),
      "argument %d cannot have scales", arg);
  POOL_REQUIRE(is_among(type, {dnnl_f32, dnnl_bf16, dnnl_f16}) ||
                   (mask != 0 && is_among(type, {dnnl_e8m0, dnnl_f8_e4m3})),
               "scales with mask %d cannot have type %s", mask, generation.data_types[type]);
}

void validate_zero_points(int arg, int mask, int group_rank, int type) {
  const bool is_input = arg == DNNL_ARG_SRC || is_weights(arg);
  POOL_REQUIRE(is_input || is_among(arg, {DNNL_ARG_SRC_2, DNNL_ARG_DST}),
               "argument %d cannot have zero points", arg);
  POOL_REQUIRE(is_input || (type == dnnl_s32 && group_rank == 0),
               "the zero points of argument %d must be s32, without groups", arg);
  POOL_REQUIRE(is_among(type, {dnnl_s32, dnnl_s8, dnnl_u8}) ||
                   (mask != 0 && is_among(type, {dnnl_s4, dnnl_u4})),
               "zero points with mask %d cannot have type %s", mask, generation.data_types[type]);
}

template <class Value>
Quantization<Value> announce(int arg, int mask, int group_rank, const c::Dim* groups,
                             c::DataType type, bool is_on_host) {
  POOL_REQUIRE(mask >= 0, "mask is negative");
  POOL_REQUIRE(!is_on_host || mask == 0, "a host scalar cannot vary");
  if (group_rank != 0) {
    POOL_REQUIRE(group_rank == 2, "groups have rank %d, which is neither 0 nor 2", group_rank);
    POOL_REQUIRE(groups != nullptr && groups[0] > 0 && groups[1] > 0,
                 "group_dims is null or has a size below 1");
    POOL_REQUIRE(mask != 0, "groups need a mask other than 0");
  }
  return {.argument = arg,
          .mask = mask,
          .type = static_cast<int>(type),
          .is_elaborate = group_rank != 0};
}

}  // namespace

extern "C" {

c::Status dnnl_primitive_attr_set_scales_mask(c::Attributes* attr, int arg, int mask) {
  return dnnl_primitive_attr_set_scales(attr, arg, mask, 0, nullptr, dnnl_f32);
}

c::Status dnnl_primitive_attr_set_scales(c::Attributes* attr, int arg, int mask, int group_ndims,
                                         const dnnl_dims_t group_dims, c::DataType data_type) {
  return dnnl_primitive_attr_set_scales_v2(attr, arg, mask, group_ndims, group_dims, data_type, 0);
}

c::Status dnnl_primitive_attr_set_scales_v2(c::Attributes* attr, int arg, int mask, int ndims,
                                            const dnnl_dims_t group_dims, c::DataType data_type,
                                            int is_on_host) {
  return dnnl_primitive_attr_set_scales_v3(attr, arg, mask, ndims, group_dims, data_type,
                                           is_on_host, dnnl_quantization_mode_static_sazp);
}

c::Status dnnl_primitive_attr_set_scales_v3(c::Attributes* attr, int arg, int mask, int ndims,
                                            const dnnl_dims_t group_dims, c::DataType data_type,
                                            int is_on_host, dnnl_quantization_mode_t qmode) {
  return call([&] {
    POOL_REQUIRE(
        qmode != dnnl_quantization_mode_undef && qmode <= dnnl_quantization_mode_dynamic_fp,
        "%u is not a quantization mode", qmode);
    validate_scales(arg, mask, data_type);
    Scales scales = announce<float>(arg, mask, ndims, group_dims, data_type, is_on_host != 0);
    scales.is_elaborate |= qmode != dnnl_quantization_mode_static_sazp;
    set_scales(NEED(attr), std::move(scales));
  });
}

c::Status dnnl_primitive_attr_set_zero_points_mask(c::Attributes* attr, int arg, int mask) {
  return dnnl_primitive_attr_set_zero_points(attr, arg, mask, 0, nullptr, dnnl_s32);
}

c::Status dnnl_primitive_attr_set_zero_points(c::Attributes* attr, int arg, int mask,
                                              int group_ndims, const dnnl_dims_t group_dims,
                                              c::DataType data_type) {
  return dnnl_primitive_attr_set_zero_points_v2(attr, arg, mask, group_ndims, group_dims, data_type,
                                                0);
}

c::Status dnnl_primitive_attr_set_zero_points_v2(c::Attributes* attr, int arg, int mask, int ndims,
                                                 const dnnl_dims_t group_dims,
                                                 c::DataType data_type, int is_on_host) {
  return call([&] {
    validate_zero_points(arg, mask, ndims, data_type);
    set_zero_points(NEED(attr),
                    announce<int32_t>(arg, mask, ndims, group_dims, data_type, is_on_host != 0));
  });
}

c::Status dnnl_primitive_attr_set_fpmath_mode_v2(c::Attributes* attr, dnnl_fpmath_mode_t mode,
                                                 int apply_to_int) {
  const c::Status status = dnnl_primitive_attr_set_fpmath_mode(attr, mode);
  if (status == dnnl_success) unwrap(attr)->modes.fpmath_applies_to_integers = apply_to_int != 0;
  return status;
}

c::Status dnnl_primitive_attr_get_fpmath_mode_v2(const c::Attributes* attr,
                                                 dnnl_fpmath_mode_t* mode, int* apply_to_int) {
  return call([&] {
    store_if_asked(mode, NEED(attr).modes.fpmath);
    store_if_asked(apply_to_int, NEED(attr).modes.fpmath_applies_to_integers);
  });
}

c::Status dnnl_primitive_attr_set_deterministic(c::Attributes* attr, int value) {
  return call([&] { NEED(attr).modes.deterministic = value != 0; });
}

c::Status dnnl_primitive_attr_get_deterministic(const c::Attributes* attr, int* value) {
  return call([&] { store_if_asked(&NEED(value), NEED(attr).modes.deterministic); });
}

c::Status dnnl_primitive_attr_set_accumulation_mode(c::Attributes* attr,
                                                    dnnl_accumulation_mode_t mode) {
  return call([&] {
    POOL_REQUIRE(mode <= dnnl_accumulation_mode_f16, "%u is not an accumulation mode", mode);
    NEED(attr).modes.accumulation = mode;
  });
}

c::Status dnnl_primitive_attr_get_accumulation_mode(const c::Attributes* attr,
                                                    dnnl_accumulation_mode_t* mode) {
  return call([&] { store_if_asked(&NEED(mode), NEED(attr).modes.accumulation); });
}

c::Status dnnl_primitive_attr_set_rounding(c::Attributes* attr, int arg,
                                           dnnl_rounding_mode_t mode) {
  return call([&] {
    constexpr int weights_gradient = 161;
    std::vector<int>& arguments = NEED(attr).stochastically_rounded;
    POOL_REQUIRE(mode <= dnnl_rounding_mode_stochastic, "%u is not a rounding mode", mode);
    POOL_REQUIRE(arg == DNNL_ARG_DST || arg == DNNL_ARG_DIFF_SRC || arg == weights_gradient,
                 "argument %d is not an output", arg);
    std::erase(arguments, arg);
    if (mode == dnnl_rounding_mode_stochastic) arguments.push_back(arg);
  });
}

c::Status dnnl_primitive_attr_get_rounding(c::Attributes* attr, int arg,
                                           dnnl_rounding_mode_t* mode) {
  return call([&] {
    const bool is_stochastic = std::ranges::count(NEED(attr).stochastically_rounded, arg) != 0;
    NEED(mode) = is_stochastic ? dnnl_rounding_mode_stochastic : dnnl_rounding_mode_environment;
  });
}

c::Status dnnl_primitive_attr_set_dropout(c::Attributes* attr, const c::MemoryDesc* mask_desc) {
  return dnnl_primitive_attr_set_dropout_v2(attr, mask_desc, dnnl_s32, 0, 0);
}

c::Status dnnl_primitive_attr_set_dropout_v2(c::Attributes* attr, const c::MemoryDesc* mask_desc,
                                             c::DataType seed_dt, int use_offset,
                                             int use_host_scalars) {
  return call([&] {
    POOL_REQUIRE(seed_dt == dnnl_s32 || seed_dt == dnnl_s64, "seed_dt must be s32 or s64");
    NEED(attr).dropout = {Dropout{NEED(mask_desc), static_cast<int>(seed_dt), use_offset != 0,
                                  use_host_scalars != 0}};
  });
}

c::Status dnnl_primitive_attr_get_dropout(const c::Attributes* attr,
                                          const c::MemoryDesc** mask_desc) {
  return dnnl_primitive_attr_get_dropout_v2(attr, mask_desc, nullptr, nullptr, nullptr);
}

c::Status dnnl_primitive_attr_get_dropout_v2(const c::Attributes* attr,
                                             const c::MemoryDesc** mask_desc, c::DataType* seed_dt,
                                             int* use_offset, int* use_host_scalars) {
  return call([&] {
    static constexpr Dropout none = {};
    const Dropout& dropout = NEED(attr).dropout.empty() ? none : NEED(attr).dropout[0];
    store_if_asked(mask_desc, wrap<const c::MemoryDesc>(&dropout.mask));
    store_if_asked(seed_dt, dropout.seed_type);
    store_if_asked(use_offset, dropout.uses_offset);
    store_if_asked(use_host_scalars, dropout.uses_host_scalars);
  });
}

c::Status dnnl_post_ops_append_sum(c::PostOps* post_ops, float scale, int32_t zero_point,
                                   c::DataType data_type) {
  return call([&] { append_sum(NEED(post_ops), scale, zero_point, data_type); });
}

c::Status dnnl_post_ops_get_params_sum(const c::PostOps* post_ops, int index, float* scale,
                                       int32_t* zero_point, c::DataType* data_type) {
  return call([&] { read_sum(NEED(post_ops), index, scale, zero_point, data_type); });
}

c::Status dnnl_post_ops_append_eltwise(c::PostOps* post_ops, c::Algorithm alg_kind, float alpha,
                                       float beta) {
  return call([&] {
    NEED(post_ops).append(generation,
                          {.algorithm = static_cast<int>(alg_kind), .alpha = alpha, .beta = beta});
  });
}

c::Status dnnl_post_ops_get_params_eltwise(const c::PostOps* post_ops, int index,
                                           c::Algorithm* alg_kind, float* alpha, float* beta) {
  return call([&] {
    const PostOpEntry& entry = NEED(post_ops).at(index, PostOpEntry::Kind::eltwise);
    std::tie(NEED(alg_kind), NEED(alpha), NEED(beta)) =
        std::tuple(static_cast<c::Algorithm>(entry.algorithm), entry.alpha, entry.beta);
  });
}

c::Status dnnl_post_ops_append_binary_v2(c::PostOps* post_ops, c::Algorithm alg_kind,
                                         const c::MemoryDesc* src1_desc,
                                         const c::MemoryDesc* src2_desc) {
  return call([&] {
    NEED(post_ops).append(
        generation, {.kind = PostOpEntry::Kind::binary,
                     .algorithm = static_cast<int>(alg_kind),
                     .operand = NEED(src1_desc),
                     .condition = alg_kind == dnnl_binary_select ? NEED(src2_desc) : no_tensor});
  });
}

c::Status dnnl_post_ops_get_params_binary_v2(const c::PostOps* post_ops, int index,
                                             c::Algorithm* alg_kind,
                                             const c::MemoryDesc** src1_desc,
                                             const c::MemoryDesc** src2_desc) {
  return call([&] {
    const PostOpEntry& entry = NEED(post_ops).at(index, PostOpEntry::Kind::binary);
    store_if_asked(src2_desc, wrap<const c::MemoryDesc>(&entry.condition));
    return dnnl_post_ops_get_params_binary(post_ops, index, alg_kind, src1_desc);
  });
}

}  // extern "C"
