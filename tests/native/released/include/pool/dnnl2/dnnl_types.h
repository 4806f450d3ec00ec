/* The types and constants of oneDNN 2.x. */
#ifndef POOL_DNNL2_DNNL_TYPES_H
#define POOL_DNNL2_DNNL_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "dnnl_enums.h"
#include "dnnl_tags.h"

#define DNNL_VERSION_MAJOR 2
#define DNNL_VERSION_MINOR 6
#define DNNL_VERSION_PATCH 3

#define DNNL_MAX_NDIMS 12
typedef int64_t dnnl_dim_t;
typedef dnnl_dim_t dnnl_dims_t[DNNL_MAX_NDIMS];

/* Opaque handles. */
typedef struct dnnl_engine* dnnl_engine_t;
typedef const struct dnnl_engine* const_dnnl_engine_t;
typedef struct dnnl_stream* dnnl_stream_t;
typedef const struct dnnl_stream* const_dnnl_stream_t;
typedef struct dnnl_memory* dnnl_memory_t;
typedef const struct dnnl_memory* const_dnnl_memory_t;
typedef struct dnnl_post_ops* dnnl_post_ops_t;
typedef const struct dnnl_post_ops* const_dnnl_post_ops_t;
typedef struct dnnl_primitive_attr* dnnl_primitive_attr_t;
typedef const struct dnnl_primitive_attr* const_dnnl_primitive_attr_t;
typedef struct dnnl_primitive_desc* dnnl_primitive_desc_t;
typedef const struct dnnl_primitive_desc* const_dnnl_primitive_desc_t;
typedef struct dnnl_primitive* dnnl_primitive_t;
typedef const struct dnnl_primitive* const_dnnl_primitive_t;
typedef struct dnnl_primitive_desc_iterator* dnnl_primitive_desc_iterator_t;
typedef const struct dnnl_primitive_desc_iterator* const_dnnl_primitive_desc_iterator_t;

/* The address of a pooling descriptor. */
typedef void* dnnl_op_desc_t;
typedef const void* const_dnnl_op_desc_t;

/* Strides count elements between whole blocks. Inner blocks are listed outermost first. */
typedef struct {
  dnnl_dims_t strides;
  int inner_nblks;
  dnnl_dims_t inner_blks;
  dnnl_dims_t inner_idxs; /* the axis of each block */
} dnnl_blocking_desc_t;

/* Formats of weights, which no call here accepts. */
#define DNNL_RNN_MAX_N_PARTS 4
typedef struct {
  dnnl_wino_memory_format_t wino_format;
  int r;
  int alpha;
  int ic;
  int oc;
  int ic_block;
  int oc_block;
  int ic2_block;
  int oc2_block;
  float adj_scale;
  size_t size;
} dnnl_wino_desc_t;
typedef struct {
  dnnl_rnn_packed_memory_format_t format;
  int n_parts;
  int n;
  int ldb;
  int parts[DNNL_RNN_MAX_N_PARTS];
  size_t part_pack_size[DNNL_RNN_MAX_N_PARTS];
  unsigned pack_part[DNNL_RNN_MAX_N_PARTS];
  size_t offset_compensation;
  size_t size;
  char reserved[200];
} dnnl_rnn_packed_desc_t;

typedef struct {
  uint64_t flags; /* must be 0 */
  int compensation_mask;
  float scale_adjust;
  int asymm_compensation_mask;
  char reserved[60];
} dnnl_memory_extra_desc_t;

/* A tensor without its data. Axes are in logical order: batch, channel, then space. */
typedef struct {
  int ndims;
  dnnl_dims_t dims;
  dnnl_data_type_t data_type;
  dnnl_dims_t padded_dims;    /* rounded up to whole blocks */
  dnnl_dims_t padded_offsets; /* where the data starts within padded_dims */
  dnnl_dim_t offset0;         /* elements before the first one */
  dnnl_format_kind_t format_kind;
  union {
    dnnl_blocking_desc_t blocking;
    dnnl_wino_desc_t wino_desc;
    dnnl_rnn_packed_desc_t rnn_packed_desc;
  } format_desc;
  dnnl_memory_extra_desc_t extra;
} dnnl_memory_desc_t;

/* One pooling operation. The tensors of the other direction are zero. */
typedef struct {
  dnnl_primitive_kind_t primitive_kind;
  dnnl_prop_kind_t prop_kind;
  dnnl_alg_kind_t alg_kind;
  dnnl_memory_desc_t src_desc;
  dnnl_memory_desc_t diff_src_desc;
  dnnl_memory_desc_t dst_desc;
  dnnl_memory_desc_t diff_dst_desc;
  dnnl_dims_t strides;
  dnnl_dims_t kernel;
  dnnl_dims_t padding[2]; /* before, after */
  dnnl_data_type_t accum_data_type;
} dnnl_pooling_desc_t;

/* The same, with dilation. */
typedef struct {
  dnnl_primitive_kind_t primitive_kind;
  dnnl_prop_kind_t prop_kind;
  dnnl_alg_kind_t alg_kind;
  dnnl_memory_desc_t src_desc;
  dnnl_memory_desc_t diff_src_desc;
  dnnl_memory_desc_t dst_desc;
  dnnl_memory_desc_t diff_dst_desc;
  dnnl_dims_t strides;
  dnnl_dims_t kernel;
  dnnl_dims_t padding[2]; /* before, after */
  dnnl_data_type_t accum_data_type;
  dnnl_dims_t dilation; /* 0 is dense */
} dnnl_pooling_v2_desc_t;

/* One tensor of an execution. */
typedef struct {
  int arg; /* a DNNL_ARG_ value */
  dnnl_memory_t memory;
} dnnl_exec_arg_t;

typedef struct {
  int major;
  int minor;
  int patch;
  const char* hash;
  unsigned cpu_runtime;
  unsigned gpu_runtime;
} dnnl_version_t;

/* In place of a buffer. */
#define DNNL_MEMORY_NONE (NULL)
#define DNNL_MEMORY_ALLOCATE ((void*)(size_t)-1)

/* The roles of tensors in an execution. */
#define DNNL_ARG_SRC_0 1
#define DNNL_ARG_SRC 1
#define DNNL_ARG_FROM 1
#define DNNL_ARG_SRC_1 2
#define DNNL_ARG_SRC_2 3
#define DNNL_ARG_DST_0 17
#define DNNL_ARG_DST 17
#define DNNL_ARG_TO 17
#define DNNL_ARG_WEIGHTS 33
#define DNNL_ARG_WORKSPACE 64
#define DNNL_ARG_SCRATCHPAD 80
#define DNNL_ARG_DIFF_SRC_0 129
#define DNNL_ARG_DIFF_SRC 129
#define DNNL_ARG_DIFF_DST_0 145
#define DNNL_ARG_DIFF_DST 145
#define DNNL_ARG_ATTR_OUTPUT_SCALES 513
#define DNNL_ARG_ATTR_ZERO_POINTS 4096
#define DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE 16384
#define DNNL_ARG_ATTR_MULTIPLE_POST_OP(index) (((index) + 1) * DNNL_ARG_ATTR_MULTIPLE_POST_OP_BASE)

/* Stand for values that are known only at execution. No primitive here accepts such sizes. */
#define DNNL_RUNTIME_DIM_VAL INT64_MIN
#define DNNL_RUNTIME_SIZE_VAL ((size_t)DNNL_RUNTIME_DIM_VAL)
#define DNNL_RUNTIME_S32_VAL INT32_MIN
#define DNNL_RUNTIME_F32_VAL (__builtin_nanf("0xd0"))

/* Threading and GPU runtimes, as in dnnl_version_t. */
#define DNNL_RUNTIME_NONE 0u
#define DNNL_RUNTIME_SEQ 1u
#define DNNL_RUNTIME_OMP 2u
#define DNNL_RUNTIME_TBB 4u
#define DNNL_RUNTIME_THREADPOOL 8u
#define DNNL_RUNTIME_OCL 256u
#define DNNL_RUNTIME_SYCL 512u

#endif
