// The names of those constants of oneDNN 3.x that only its callers ask for.
#include "api/onednn/generation.hpp"
#include "pool/dnnl3/dnnl_debug.h"

using pool::onednn::Name;
using pool::onednn::Names;

// clang-format off
#define NAME(name) {dnnl_##name, #name}

extern "C" {

const char* dnnl_status2str(dnnl_status_t value) {
  static constexpr Name names[] = {
    NAME(success), NAME(out_of_memory), NAME(invalid_arguments), NAME(unimplemented),
    NAME(last_impl_reached), NAME(runtime_error), NAME(not_required), NAME(invalid_graph),
    NAME(invalid_graph_op), NAME(invalid_shape), NAME(invalid_data_type),
  };
  return Names{names, "unknown status"}[value];
}

const char* dnnl_engine_kind2str(dnnl_engine_kind_t value) {
  static constexpr Name names[] = {
    {dnnl_any_engine, "any"}, NAME(cpu), NAME(gpu),
  };
  return Names{names, "unknown engine_kind"}[value];
}

const char* dnnl_scratchpad_mode2str(dnnl_scratchpad_mode_t value) {
  static constexpr Name names[] = {
    {dnnl_scratchpad_mode_library, "library"}, {dnnl_scratchpad_mode_user, "user"},
  };
  return Names{names, "unknown scratchpad_mode"}[value];
}

const char* dnnl_fpmath_mode2str(dnnl_fpmath_mode_t value) {
  static constexpr Name names[] = {
    {dnnl_fpmath_mode_strict, "strict"}, {dnnl_fpmath_mode_bf16, "bf16"},
    {dnnl_fpmath_mode_f16, "f16"}, {dnnl_fpmath_mode_any, "any"}, {dnnl_fpmath_mode_tf32, "tf32"},
  };
  return Names{names, "unknown fpmath_mode"}[value];
}

const char* dnnl_accumulation_mode2str(dnnl_accumulation_mode_t value) {
  static constexpr Name names[] = {
    {dnnl_accumulation_mode_strict, "strict"}, {dnnl_accumulation_mode_relaxed, "relaxed"},
    {dnnl_accumulation_mode_any, "any"}, {dnnl_accumulation_mode_s32, "s32"},
    {dnnl_accumulation_mode_f32, "f32"}, {dnnl_accumulation_mode_f16, "f16"},
  };
  return Names{names, "unknown accumulation_mode"}[value];
}

const char* dnnl_rounding_mode2str(dnnl_rounding_mode_t value) {
  static constexpr Name names[] = {
    {dnnl_rounding_mode_environment, "environment"}, {dnnl_rounding_mode_stochastic, "stochastic"},
  };
  return Names{names, "unknown rounding_mode"}[value];
}

const char* dnnl_quantization_mode2str(dnnl_quantization_mode_t value) {
  static constexpr Name names[] = {
    {dnnl_quantization_mode_undef, "undef"}, {dnnl_quantization_mode_static_sazp, "static_sazp"},
    {dnnl_quantization_mode_dynamic_mx, "dynamic_mx"},
    {dnnl_quantization_mode_dynamic_fp, "dynamic_fp"},
  };
  return Names{names, "unknown quantization_mode"}[value];
}

const char* dnnl_sparse_encoding2str(dnnl_sparse_encoding_t value) {
  static constexpr Name names[] = {
    {dnnl_sparse_encoding_undef, "undef"}, NAME(csr), NAME(packed), NAME(coo),
  };
  return Names{names, "unknown sparse_encoding"}[value];
}

const char* dnnl_cpu_isa2str(dnnl_cpu_isa_t value) {
  static constexpr Name names[] = {
    NAME(cpu_isa_default), NAME(cpu_isa_sse41), NAME(cpu_isa_avx), NAME(cpu_isa_avx2),
    NAME(cpu_isa_avx2_vnni), NAME(cpu_isa_avx2_vnni_2), NAME(cpu_isa_avx512_core),
    NAME(cpu_isa_avx512_core_vnni), NAME(cpu_isa_avx512_core_bf16), NAME(cpu_isa_avx10_1_512),
    NAME(cpu_isa_avx10_1_512_amx), NAME(cpu_isa_avx10_1_512_amx_fp16), NAME(cpu_isa_avx10_2),
    NAME(cpu_isa_avx10_2_amx_2),
  };
  return Names{names, "unknown cpu_isa"}[value];
}

const char* dnnl_cpu_isa_hints2str(dnnl_cpu_isa_hints_t value) {
  static constexpr Name names[] = {
    NAME(cpu_isa_no_hints), NAME(cpu_isa_prefer_ymm),
  };
  return Names{names, "unknown cpu_isa_hints"}[value];
}

const char* dnnl_rnn_flags2str(dnnl_rnn_flags_t value) {
  static constexpr Name names[] = {
    {dnnl_rnn_flags_undef, "undef"}, NAME(rnn_flags_diff_weights_overwrite),
  };
  return Names{names, "unknown rnn_flags"}[value];
}

const char* dnnl_rnn_direction2str(dnnl_rnn_direction_t value) {
  static constexpr Name names[] = {
    {dnnl_rnn_direction_undef, "undef"}, NAME(unidirectional_left2right),
    NAME(unidirectional_right2left), NAME(bidirectional_concat), NAME(bidirectional_sum),
  };
  return Names{names, "unknown rnn_direction"}[value];
}

const char* dnnl_runtime2str(unsigned value) {
  static constexpr Name names[] = {
    {DNNL_RUNTIME_NONE, "none"}, {DNNL_RUNTIME_SEQ, "sequential"}, {DNNL_RUNTIME_OMP, "OpenMP"},
    {DNNL_RUNTIME_TBB, "TBB"}, {DNNL_RUNTIME_THREADPOOL, "threadpool"},
    {DNNL_RUNTIME_OCL, "OpenCL"}, {DNNL_RUNTIME_SYCL, "SYCL"}, {DNNL_RUNTIME_ZE, "Level Zero"},
  };
  return Names{names, "unknown"}[value];
}

}  // extern "C"
// clang-format on
