/* The names of the constants of MKL-DNN 1.0. */
#ifndef POOL_MKLDNN1_MKLDNN_DEBUG_H
#define POOL_MKLDNN1_MKLDNN_DEBUG_H

#include "mkldnn.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Each gives a static string, which starts with "unknown" for a value that has no name. */
const char* mkldnn_alg_kind2str(mkldnn_alg_kind_t value);
const char* mkldnn_dt2str(mkldnn_data_type_t value);
const char* mkldnn_engine_kind2str(mkldnn_engine_kind_t value);
const char* mkldnn_fmt_kind2str(mkldnn_format_kind_t value);
const char* mkldnn_fmt_tag2str(mkldnn_format_tag_t value);
const char* mkldnn_prim_kind2str(mkldnn_primitive_kind_t value);
const char* mkldnn_prop_kind2str(mkldnn_prop_kind_t value);
const char* mkldnn_rnn_direction2str(mkldnn_rnn_direction_t value);
const char* mkldnn_rnn_flags2str(mkldnn_rnn_flags_t value);
const char* mkldnn_scratchpad_mode2str(mkldnn_scratchpad_mode_t value);
const char* mkldnn_status2str(mkldnn_status_t value);

/* Write a descriptor's format or its sizes as verbose lines show them. They return the length,
 * or -1 if the text does not fit or the descriptor is invalid. */
int mkldnn_md2dim_str(char* text, size_t capacity, const mkldnn_memory_desc_t* memory_desc);
int mkldnn_md2fmt_str(char* text, size_t capacity, const mkldnn_memory_desc_t* memory_desc);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
