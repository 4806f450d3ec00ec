// The names of those constants of oneDNN 2.x that only its callers ask for.
#include "api/onednn/generation.hpp"
#include "pool/dnnl2/dnnl_debug.h"

using pool::onednn::Name;
using pool::onednn::Names;

// clang-format off
#define NAME(name) {dnnl_##name, #name}

extern "C" {

const char* dnnl_status2str(dnnl_status_t value) {
  static constexpr Name names[] = {
    NAME(success), NAME(out_of_memory), NAME(invalid_arguments), NAME(unimplemented),
    NAME(iterator_ends), NAME(runtime_error), NAME(not_required),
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
    NAME(fpmath_mode_strict), NAME(fpmath_mode_bf16), NAME(fpmath_mode_f16),
    {dnnl_fpmath_mode_any, "any"}, NAME(fpmath_mode_tf32),
  };
  return Names{names, "unknown fpmath_mode"}[value];
}

const char* dnnl_cpu_isa2str(dnnl_cpu_isa_t value) {
  static constexpr Name names[] = {
    NAME(cpu_isa_all), NAME(cpu_isa_sse41), NAME(cpu_isa_avx), NAME(cpu_isa_avx2),
    NAME(cpu_isa_avx512_mic), NAME(cpu_isa_avx512_mic_4ops), NAME(cpu_isa_avx512_core),
    NAME(cpu_isa_avx512_core_vnni), NAME(cpu_isa_avx512_core_bf16), NAME(cpu_isa_avx512_core_amx),
    NAME(cpu_isa_avx2_vnni), NAME(cpu_isa_avx512_core_fp16),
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
    {dnnl_rnn_flags_undef, "undef"},
  };
  return Names{names, "unknown rnn_flags"}[value];
}

const char* dnnl_rnn_direction2str(dnnl_rnn_direction_t value) {
  static constexpr Name names[] = {
    NAME(unidirectional_left2right), NAME(unidirectional_right2left), NAME(bidirectional_concat),
    NAME(bidirectional_sum),
  };
  return Names{names, "unknown rnn_direction"}[value];
}

const char* dnnl_runtime2str(unsigned value) {
  static constexpr Name names[] = {
    {DNNL_RUNTIME_NONE, "none"}, {DNNL_RUNTIME_SEQ, "sequential"}, {DNNL_RUNTIME_OMP, "OpenMP"},
    {DNNL_RUNTIME_TBB, "TBB"}, {DNNL_RUNTIME_THREADPOOL, "threadpool"},
    {DNNL_RUNTIME_OCL, "OpenCL"},
  };
  return Names{names, "unknown"}[value];
}

}  // extern "C"
// clang-format on
