/* Pooling and reorders through the C ABI of MKL-DNN 1.0. Link with -lpool.
 *
 * A call that fails has written nothing; with ONEDNN_VERBOSE=1 it prints why. Whatever a call
 * creates is yours to destroy, and destroying null is allowed. docs/compatibility.md has the
 * limits and the differences from the original.
 */
#ifndef POOL_MKLDNN1_MKLDNN_H
#define POOL_MKLDNN1_MKLDNN_H

#include "mkldnn_types.h"
#include "mkldnn_unsupported.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Engines and streams ---- */

/* 1 for mkldnn_cpu, otherwise 0. */
size_t mkldnn_engine_get_count(mkldnn_engine_kind_t kind);

/* Gives the CPU engine. `kind` must be mkldnn_cpu and `index` 0. */
mkldnn_status_t mkldnn_engine_create(mkldnn_engine_t* engine, mkldnn_engine_kind_t kind,
                                     size_t index);

/* Always mkldnn_cpu. */
mkldnn_status_t mkldnn_engine_get_kind(mkldnn_engine_t engine, mkldnn_engine_kind_t* kind);

/* Releases an engine. */
mkldnn_status_t mkldnn_engine_destroy(mkldnn_engine_t engine);

/* Makes a stream. Work on it is finished when the call that submits it returns. */
mkldnn_status_t mkldnn_stream_create(mkldnn_stream_t* stream, mkldnn_engine_t engine,
                                     unsigned flags);

/* Returns at once, as no work is ever pending. */
mkldnn_status_t mkldnn_stream_wait(mkldnn_stream_t stream);

/* Frees a stream. */
mkldnn_status_t mkldnn_stream_destroy(mkldnn_stream_t stream);

/* ---- Memory descriptors ---- */

/* Describes a dense tensor laid out as `tag` spells. mkldnn_format_tag_any leaves the layout to
 * the primitive. */
mkldnn_status_t mkldnn_memory_desc_init_by_tag(mkldnn_memory_desc_t* memory_desc, int ndims,
                                               const mkldnn_dims_t dims,
                                               mkldnn_data_type_t data_type,
                                               mkldnn_format_tag_t tag);

/* Describes a tensor by its strides, in elements. Null `strides` means row-major. */
mkldnn_status_t mkldnn_memory_desc_init_by_strides(mkldnn_memory_desc_t* memory_desc, int ndims,
                                                   const mkldnn_dims_t dims,
                                                   mkldnn_data_type_t data_type,
                                                   const mkldnn_dims_t strides);

/* Describes the part of a parent that has sizes `dims` and starts at `offsets`. It uses the
 * parent's buffer. */
mkldnn_status_t mkldnn_memory_desc_init_submemory(mkldnn_memory_desc_t* memory_desc,
                                                  const mkldnn_memory_desc_t* parent,
                                                  const mkldnn_dims_t dims,
                                                  const mkldnn_dims_t offsets);

/* 1 if both describe the same elements at the same places, otherwise 0. */
int mkldnn_memory_desc_equal(const mkldnn_memory_desc_t* lhs, const mkldnn_memory_desc_t* rhs);

/* The bytes that a buffer needs; 0 for an empty, invalid or undecided tensor. */
size_t mkldnn_memory_desc_get_size(const mkldnn_memory_desc_t* memory_desc);

/* ---- Memory ---- */

/* Binds a descriptor to a buffer: yours, MKLDNN_MEMORY_ALLOCATE for one that the object owns, or
 * MKLDNN_MEMORY_NONE to set it later. */
mkldnn_status_t mkldnn_memory_create(mkldnn_memory_t* memory,
                                     const mkldnn_memory_desc_t* memory_desc,
                                     mkldnn_engine_t engine, void* handle);

/* The descriptor, which the memory object owns. */
mkldnn_status_t mkldnn_memory_get_memory_desc(const_mkldnn_memory_t memory,
                                              const mkldnn_memory_desc_t** memory_desc);

/* The object's engine. */
mkldnn_status_t mkldnn_memory_get_engine(const_mkldnn_memory_t memory, mkldnn_engine_t* engine);

/* The buffer's address. */
mkldnn_status_t mkldnn_memory_get_data_handle(const_mkldnn_memory_t memory, void** handle);

/* Points the object at another buffer, which stays yours. */
mkldnn_status_t mkldnn_memory_set_data_handle(mkldnn_memory_t memory, void* handle);

/* Gives the buffer's address: nothing is copied. */
mkldnn_status_t mkldnn_memory_map_data(const_mkldnn_memory_t memory, void** mapped_ptr);

/* Ends a mapping. */
mkldnn_status_t mkldnn_memory_unmap_data(const_mkldnn_memory_t memory, void* mapped_ptr);

/* Frees the object, and its buffer if it allocated one. */
mkldnn_status_t mkldnn_memory_destroy(mkldnn_memory_t memory);

/* ---- Post-ops ---- */

/* Makes an empty chain. */
mkldnn_status_t mkldnn_post_ops_create(mkldnn_post_ops_t* post_ops);

/* The number of entries; -1 for null. */
int mkldnn_post_ops_len(const_mkldnn_post_ops_t post_ops);

/* The kind of an entry; mkldnn_undefined_primitive if there is none. */
mkldnn_primitive_kind_t mkldnn_post_ops_get_kind(const_mkldnn_post_ops_t post_ops, int index);

/* Appends a function of each result. For pooling. */
mkldnn_status_t mkldnn_post_ops_append_eltwise(mkldnn_post_ops_t post_ops, float scale,
                                               mkldnn_alg_kind_t alg_kind, float alpha, float beta);

/* Appends adding `scale` times the destination's old value. For reorders. */
mkldnn_status_t mkldnn_post_ops_append_sum(mkldnn_post_ops_t post_ops, float scale);

/* Read back an entry, which must be of that kind. */
mkldnn_status_t mkldnn_post_ops_get_params_eltwise(const_mkldnn_post_ops_t post_ops, int index,
                                                   float* scale, mkldnn_alg_kind_t* alg_kind,
                                                   float* alpha, float* beta);
mkldnn_status_t mkldnn_post_ops_get_params_sum(const_mkldnn_post_ops_t post_ops, int index,
                                               float* scale);

/* Frees a chain. */
mkldnn_status_t mkldnn_post_ops_destroy(mkldnn_post_ops_t post_ops);

/* ---- Attributes ---- */

/* Makes attributes with every default. */
mkldnn_status_t mkldnn_primitive_attr_create(mkldnn_primitive_attr_t* attr);

/* Copies attributes. */
mkldnn_status_t mkldnn_primitive_attr_clone(mkldnn_primitive_attr_t* attr,
                                            const_mkldnn_primitive_attr_t original);

/* The post-ops. Setting copies the chain; getting lends it. */
mkldnn_status_t mkldnn_primitive_attr_set_post_ops(mkldnn_primitive_attr_t attr,
                                                   const_mkldnn_post_ops_t post_ops);
mkldnn_status_t mkldnn_primitive_attr_get_post_ops(const_mkldnn_primitive_attr_t attr,
                                                   const_mkldnn_post_ops_t* post_ops);

/* Who provides scratch memory. None is needed in either mode. */
mkldnn_status_t mkldnn_primitive_attr_set_scratchpad_mode(mkldnn_primitive_attr_t attr,
                                                          mkldnn_scratchpad_mode_t mode);
mkldnn_status_t mkldnn_primitive_attr_get_scratchpad_mode(const_mkldnn_primitive_attr_t attr,
                                                          mkldnn_scratchpad_mode_t* mode);

/* What a reorder multiplies by. Bit i of `mask` is set if the scales vary along axis i. */
mkldnn_status_t mkldnn_primitive_attr_set_output_scales(mkldnn_primitive_attr_t attr,
                                                        mkldnn_dim_t count, int mask,
                                                        const float* scales);
mkldnn_status_t mkldnn_primitive_attr_get_output_scales(const_mkldnn_primitive_attr_t attr,
                                                        mkldnn_dim_t* count, int* mask,
                                                        const float** scales);

/* Frees attributes. */
mkldnn_status_t mkldnn_primitive_attr_destroy(mkldnn_primitive_attr_t attr);

/* ---- Pooling and reorders ---- */

/* Describes forward pooling. The arrays have one entry for each spatial axis, and null
 * `padding_r` means `padding_l`. Max pooling for training also writes a workspace. */
mkldnn_status_t mkldnn_pooling_forward_desc_init(
    mkldnn_pooling_desc_t* pool_desc, mkldnn_prop_kind_t prop_kind, mkldnn_alg_kind_t alg_kind,
    const mkldnn_memory_desc_t* src_desc, const mkldnn_memory_desc_t* dst_desc,
    const mkldnn_dims_t strides, const mkldnn_dims_t kernel, const mkldnn_dims_t padding_l,
    const mkldnn_dims_t padding_r);

/* Describes the gradient of pooling. Max needs the forward primitive descriptor as a hint, and
 * its workspace. */
mkldnn_status_t mkldnn_pooling_backward_desc_init(
    mkldnn_pooling_desc_t* pool_desc, mkldnn_alg_kind_t alg_kind,
    const mkldnn_memory_desc_t* diff_src_desc, const mkldnn_memory_desc_t* diff_dst_desc,
    const mkldnn_dims_t strides, const mkldnn_dims_t kernel, const mkldnn_dims_t padding_l,
    const mkldnn_dims_t padding_r);

/* Describes a copy into another layout or type. */
mkldnn_status_t mkldnn_reorder_primitive_desc_create(mkldnn_primitive_desc_t* primitive_desc,
                                                     const mkldnn_memory_desc_t* src_desc,
                                                     mkldnn_engine_t src_engine,
                                                     const mkldnn_memory_desc_t* dst_desc,
                                                     mkldnn_engine_t dst_engine,
                                                     const_mkldnn_primitive_attr_t attr);

/* ---- Primitive descriptors ---- */

/* Chooses layouts and the best kernel for a pooling descriptor. `attr` and the hint may be null. */
mkldnn_status_t mkldnn_primitive_desc_create(mkldnn_primitive_desc_t* primitive_desc,
                                             const_mkldnn_op_desc_t op_desc,
                                             const_mkldnn_primitive_attr_t attr,
                                             mkldnn_engine_t engine,
                                             const_mkldnn_primitive_desc_t hint);

/* The same, as an iterator that starts at the best kernel and ends with the scalar reference. */
mkldnn_status_t mkldnn_primitive_desc_iterator_create(mkldnn_primitive_desc_iterator_t* iterator,
                                                      const_mkldnn_op_desc_t op_desc,
                                                      const_mkldnn_primitive_attr_t attr,
                                                      mkldnn_engine_t engine,
                                                      const_mkldnn_primitive_desc_t hint);

/* Advances, or returns mkldnn_iterator_ends. */
mkldnn_status_t mkldnn_primitive_desc_iterator_next(mkldnn_primitive_desc_iterator_t iterator);

/* A new descriptor for the current kernel; null past the end. */
mkldnn_primitive_desc_t mkldnn_primitive_desc_iterator_fetch(
    const_mkldnn_primitive_desc_iterator_t iterator);

/* Frees an iterator. */
mkldnn_status_t mkldnn_primitive_desc_iterator_destroy(mkldnn_primitive_desc_iterator_t iterator);

/* Copies a descriptor. */
mkldnn_status_t mkldnn_primitive_desc_clone(mkldnn_primitive_desc_t* primitive_desc,
                                            const_mkldnn_primitive_desc_t original);

/* Lends the attributes. */
mkldnn_status_t mkldnn_primitive_desc_get_attr(const_mkldnn_primitive_desc_t primitive_desc,
                                               const_mkldnn_primitive_attr_t* attr);

/* Reads one property. Pointers that it gives last as long as the descriptor. */
mkldnn_status_t mkldnn_primitive_desc_query(const_mkldnn_primitive_desc_t primitive_desc,
                                            mkldnn_query_t what, int index, void* result);

/* Lends a memory descriptor: one of rank 0 if the primitive has no such tensor, null if `what`
 * does not ask for one. */
const mkldnn_memory_desc_t* mkldnn_primitive_desc_query_md(
    const_mkldnn_primitive_desc_t primitive_desc, mkldnn_query_t what, int index);

/* The number of inputs or outputs; 0 for any other query. */
int mkldnn_primitive_desc_query_s32(const_mkldnn_primitive_desc_t primitive_desc,
                                    mkldnn_query_t what, int index);

/* Frees a descriptor. */
mkldnn_status_t mkldnn_primitive_desc_destroy(mkldnn_primitive_desc_t primitive_desc);

/* ---- Primitives ---- */

/* Makes a primitive, which does not need its descriptor to stay alive. */
mkldnn_status_t mkldnn_primitive_create(mkldnn_primitive_t* primitive,
                                        const_mkldnn_primitive_desc_t primitive_desc);

/* Runs it. Any number of threads may run one primitive at once. Outputs must not overlap inputs,
 * except in a reorder that changes no position. */
mkldnn_status_t mkldnn_primitive_execute(const_mkldnn_primitive_t primitive, mkldnn_stream_t stream,
                                         int nargs, const mkldnn_exec_arg_t* args);

/* Lends the primitive's descriptor. */
mkldnn_status_t mkldnn_primitive_get_primitive_desc(const_mkldnn_primitive_t primitive,
                                                    const_mkldnn_primitive_desc_t* primitive_desc);

/* Frees a primitive. */
mkldnn_status_t mkldnn_primitive_destroy(mkldnn_primitive_t primitive);

/* ---- Settings ---- */

/* The version of the ABI. `hash` reads "libpool". */
const mkldnn_version_t* mkldnn_version(void);

/* 0 is silent, 1 prints executions and refusals to stdout, 2 creations too. */
mkldnn_status_t mkldnn_set_verbose(int level);

/* No code is generated, so these leave nothing to dump or profile. */
mkldnn_status_t mkldnn_set_jit_dump(int enable);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
