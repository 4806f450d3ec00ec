/* The types and constants of MKL-DNN 1.0. */
#ifndef POOL_MKLDNN1_MKLDNN_TYPES_H
#define POOL_MKLDNN1_MKLDNN_TYPES_H

#include <stddef.h>
#include <stdint.h>

#include "mkldnn_enums.h"
#include "mkldnn_tags.h"

#define MKLDNN_VERSION_MAJOR 1
#define MKLDNN_VERSION_MINOR 0
#define MKLDNN_VERSION_PATCH 4

#define MKLDNN_MAX_NDIMS 12
typedef int64_t mkldnn_dim_t;
typedef mkldnn_dim_t mkldnn_dims_t[MKLDNN_MAX_NDIMS];

/* Opaque handles. */
typedef struct mkldnn_engine* mkldnn_engine_t;
typedef const struct mkldnn_engine* const_mkldnn_engine_t;
typedef struct mkldnn_stream* mkldnn_stream_t;
typedef const struct mkldnn_stream* const_mkldnn_stream_t;
typedef struct mkldnn_memory* mkldnn_memory_t;
typedef const struct mkldnn_memory* const_mkldnn_memory_t;
typedef struct mkldnn_post_ops* mkldnn_post_ops_t;
typedef const struct mkldnn_post_ops* const_mkldnn_post_ops_t;
typedef struct mkldnn_primitive_attr* mkldnn_primitive_attr_t;
typedef const struct mkldnn_primitive_attr* const_mkldnn_primitive_attr_t;
typedef struct mkldnn_primitive_desc* mkldnn_primitive_desc_t;
typedef const struct mkldnn_primitive_desc* const_mkldnn_primitive_desc_t;
typedef struct mkldnn_primitive* mkldnn_primitive_t;
typedef const struct mkldnn_primitive* const_mkldnn_primitive_t;
typedef struct mkldnn_primitive_desc_iterator* mkldnn_primitive_desc_iterator_t;
typedef const struct mkldnn_primitive_desc_iterator* const_mkldnn_primitive_desc_iterator_t;

/* The address of a pooling descriptor. */
typedef void* mkldnn_op_desc_t;
typedef const void* const_mkldnn_op_desc_t;

/* Strides count elements between whole blocks. Inner blocks are listed outermost first. */
typedef struct {
  mkldnn_dims_t strides;
  int inner_nblks;
  mkldnn_dims_t inner_blks;
  mkldnn_dims_t inner_idxs; /* the axis of each block */
} mkldnn_blocking_desc_t;

typedef struct {
  uint64_t flags; /* must be 0 */
  int compensation_mask;
  float scale_adjust;
  char reserved[64];
} mkldnn_memory_extra_desc_t;

/* A tensor without its data. Axes are in logical order: batch, channel, then space. */
typedef struct {
  int ndims;
  mkldnn_dims_t dims;
  mkldnn_data_type_t data_type;
  mkldnn_dims_t padded_dims;    /* rounded up to whole blocks */
  mkldnn_dims_t padded_offsets; /* where the data starts within padded_dims */
  mkldnn_dim_t offset0;         /* elements before the first one */
  mkldnn_format_kind_t format_kind;
  union {
    mkldnn_blocking_desc_t blocking;
  } format_desc;
  mkldnn_memory_extra_desc_t extra;
} mkldnn_memory_desc_t;

/* One pooling operation. The tensors of the other direction are zero. */
typedef struct {
  mkldnn_primitive_kind_t primitive_kind;
  mkldnn_prop_kind_t prop_kind;
  mkldnn_alg_kind_t alg_kind;
  mkldnn_memory_desc_t src_desc;
  mkldnn_memory_desc_t diff_src_desc;
  mkldnn_memory_desc_t dst_desc;
  mkldnn_memory_desc_t diff_dst_desc;
  mkldnn_dims_t strides;
  mkldnn_dims_t kernel;
  mkldnn_dims_t padding[2]; /* before, after */
  mkldnn_data_type_t accum_data_type;
} mkldnn_pooling_desc_t;

/* One tensor of an execution. */
typedef struct {
  int arg; /* a MKLDNN_ARG_ value */
  mkldnn_memory_t memory;
} mkldnn_exec_arg_t;

typedef struct {
  int major;
  int minor;
  int patch;
  const char* hash;
} mkldnn_version_t;

/* In place of a buffer. */
#define MKLDNN_MEMORY_NONE (NULL)
#define MKLDNN_MEMORY_ALLOCATE ((void*)(size_t)-1)

/* The roles of tensors in an execution. */
#define MKLDNN_ARG_SRC_0 1
#define MKLDNN_ARG_SRC 1
#define MKLDNN_ARG_FROM 1
#define MKLDNN_ARG_SRC_1 2
#define MKLDNN_ARG_SRC_2 3
#define MKLDNN_ARG_DST_0 17
#define MKLDNN_ARG_DST 17
#define MKLDNN_ARG_TO 17
#define MKLDNN_ARG_WEIGHTS 33
#define MKLDNN_ARG_WORKSPACE 64
#define MKLDNN_ARG_SCRATCHPAD 80
#define MKLDNN_ARG_DIFF_SRC_0 129
#define MKLDNN_ARG_DIFF_SRC 129
#define MKLDNN_ARG_DIFF_DST_0 145
#define MKLDNN_ARG_DIFF_DST 145

#endif
