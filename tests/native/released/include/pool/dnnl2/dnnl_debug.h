/* The names of the constants of oneDNN 2.x. */
#ifndef POOL_DNNL2_DNNL_DEBUG_H
#define POOL_DNNL2_DNNL_DEBUG_H

#include "dnnl.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Each gives a static string, which starts with "unknown" for a value that has no name. */
const char* dnnl_alg_kind2str(dnnl_alg_kind_t value);
const char* dnnl_cpu_isa2str(dnnl_cpu_isa_t value);
const char* dnnl_cpu_isa_hints2str(dnnl_cpu_isa_hints_t value);
const char* dnnl_dt2str(dnnl_data_type_t value);
const char* dnnl_engine_kind2str(dnnl_engine_kind_t value);
const char* dnnl_fmt_kind2str(dnnl_format_kind_t value);
const char* dnnl_fmt_tag2str(dnnl_format_tag_t value);
const char* dnnl_fpmath_mode2str(dnnl_fpmath_mode_t value);
const char* dnnl_prim_kind2str(dnnl_primitive_kind_t value);
const char* dnnl_prop_kind2str(dnnl_prop_kind_t value);
const char* dnnl_rnn_direction2str(dnnl_rnn_direction_t value);
const char* dnnl_rnn_flags2str(dnnl_rnn_flags_t value);
const char* dnnl_runtime2str(unsigned value);
const char* dnnl_scratchpad_mode2str(dnnl_scratchpad_mode_t value);
const char* dnnl_status2str(dnnl_status_t value);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
