/* Pooling and reorders through the C ABI of oneDNN 2.x. Link with -lpool.
 *
 * A call that fails has written nothing; with ONEDNN_VERBOSE=1 it prints why. Whatever a call
 * creates is yours to destroy, and destroying null is allowed. docs/compatibility.md has the
 * limits and the differences from the original.
 */
#ifndef POOL_DNNL2_DNNL_H
#define POOL_DNNL2_DNNL_H

#include "dnnl_types.h"
#include "dnnl_unsupported.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Engines and streams ---- */

/* 1 for dnnl_cpu, otherwise 0. */
size_t dnnl_engine_get_count(dnnl_engine_kind_t kind);

/* Gives the CPU engine. `kind` must be dnnl_cpu and `index` 0. */
dnnl_status_t dnnl_engine_create(dnnl_engine_t* engine, dnnl_engine_kind_t kind, size_t index);

/* Always dnnl_cpu. */
dnnl_status_t dnnl_engine_get_kind(dnnl_engine_t engine, dnnl_engine_kind_t* kind);

/* Releases an engine. */
dnnl_status_t dnnl_engine_destroy(dnnl_engine_t engine);

/* Makes a stream. Work on it is finished when the call that submits it returns. */
dnnl_status_t dnnl_stream_create(dnnl_stream_t* stream, dnnl_engine_t engine, unsigned flags);

/* The stream's engine. */
dnnl_status_t dnnl_stream_get_engine(const_dnnl_stream_t stream, dnnl_engine_t* engine);

/* Returns at once, as no work is ever pending. */
dnnl_status_t dnnl_stream_wait(dnnl_stream_t stream);

/* Frees a stream. */
dnnl_status_t dnnl_stream_destroy(dnnl_stream_t stream);

/* ---- Memory descriptors ---- */

/* Describes a dense tensor laid out as `tag` spells. dnnl_format_tag_any leaves the layout to
 * the primitive. */
dnnl_status_t dnnl_memory_desc_init_by_tag(dnnl_memory_desc_t* memory_desc, int ndims,
                                           const dnnl_dims_t dims, dnnl_data_type_t data_type,
                                           dnnl_format_tag_t tag);

/* Describes a tensor by its strides, in elements. Null `strides` means row-major. */
dnnl_status_t dnnl_memory_desc_init_by_strides(dnnl_memory_desc_t* memory_desc, int ndims,
                                               const dnnl_dims_t dims, dnnl_data_type_t data_type,
                                               const dnnl_dims_t strides);

/* Describes the part of a parent that has sizes `dims` and starts at `offsets`. It uses the
 * parent's buffer. */
dnnl_status_t dnnl_memory_desc_init_submemory(dnnl_memory_desc_t* memory_desc,
                                              const dnnl_memory_desc_t* parent,
                                              const dnnl_dims_t dims, const dnnl_dims_t offsets);

/* The same bytes under other sizes. Only dense, unblocked axes can be joined or split. */
dnnl_status_t dnnl_memory_desc_reshape(dnnl_memory_desc_t* memory_desc,
                                       const dnnl_memory_desc_t* original, int ndims,
                                       const dnnl_dims_t dims);

/* The same bytes with axis i renamed to permutation[i]. */
dnnl_status_t dnnl_memory_desc_permute_axes(dnnl_memory_desc_t* memory_desc,
                                            const dnnl_memory_desc_t* original,
                                            const int* permutation);

/* 1 if both describe the same elements at the same places, otherwise 0. */
int dnnl_memory_desc_equal(const dnnl_memory_desc_t* lhs, const dnnl_memory_desc_t* rhs);

/* The bytes that a buffer needs; 0 for an empty, invalid or undecided tensor. */
size_t dnnl_memory_desc_get_size(const dnnl_memory_desc_t* memory_desc);

/* The bytes of one element. */
size_t dnnl_data_type_size(dnnl_data_type_t data_type);

/* ---- Memory ---- */

/* Binds a descriptor to a buffer: yours, DNNL_MEMORY_ALLOCATE for one that the object owns, or
 * DNNL_MEMORY_NONE to set it later. */
dnnl_status_t dnnl_memory_create(dnnl_memory_t* memory, const dnnl_memory_desc_t* memory_desc,
                                 dnnl_engine_t engine, void* handle);

/* The descriptor, which the memory object owns. */
dnnl_status_t dnnl_memory_get_memory_desc(const_dnnl_memory_t memory,
                                          const dnnl_memory_desc_t** memory_desc);

/* The object's engine. */
dnnl_status_t dnnl_memory_get_engine(const_dnnl_memory_t memory, dnnl_engine_t* engine);

/* The buffer's address. */
dnnl_status_t dnnl_memory_get_data_handle(const_dnnl_memory_t memory, void** handle);

/* Points the object at another buffer, which stays yours. */
dnnl_status_t dnnl_memory_set_data_handle(dnnl_memory_t memory, void* handle);
dnnl_status_t dnnl_memory_set_data_handle_v2(dnnl_memory_t memory, void* handle,
                                             dnnl_stream_t stream);

/* Gives the buffer's address: nothing is copied. */
dnnl_status_t dnnl_memory_map_data(const_dnnl_memory_t memory, void** mapped_ptr);

/* Ends a mapping. */
dnnl_status_t dnnl_memory_unmap_data(const_dnnl_memory_t memory, void* mapped_ptr);

/* Frees the object, and its buffer if it allocated one. */
dnnl_status_t dnnl_memory_destroy(dnnl_memory_t memory);

/* ---- Post-ops ---- */

/* Makes an empty chain. */
dnnl_status_t dnnl_post_ops_create(dnnl_post_ops_t* post_ops);

/* Copies a chain. From 2.7. */
dnnl_status_t dnnl_post_ops_clone(dnnl_post_ops_t* post_ops, const_dnnl_post_ops_t original);

/* The number of entries; -1 for null. */
int dnnl_post_ops_len(const_dnnl_post_ops_t post_ops);

/* The kind of an entry; dnnl_undefined_primitive if there is none. */
dnnl_primitive_kind_t dnnl_post_ops_get_kind(const_dnnl_post_ops_t post_ops, int index);

/* Appends a function of each result. For pooling. */
dnnl_status_t dnnl_post_ops_append_eltwise(dnnl_post_ops_t post_ops, float scale,
                                           dnnl_alg_kind_t alg_kind, float alpha, float beta);

/* Appends an operation with a second tensor, whose axes of size 1 are broadcast. Pass it as
 * DNNL_ARG_ATTR_MULTIPLE_POST_OP(index) | DNNL_ARG_SRC_1. For pooling. */
dnnl_status_t dnnl_post_ops_append_binary(dnnl_post_ops_t post_ops, dnnl_alg_kind_t alg_kind,
                                          const dnnl_memory_desc_t* src1_desc);

/* Appends adding `scale` times the destination's old value. For reorders. */
dnnl_status_t dnnl_post_ops_append_sum(dnnl_post_ops_t post_ops, float scale);
dnnl_status_t dnnl_post_ops_append_sum_v2(dnnl_post_ops_t post_ops, float scale,
                                          dnnl_data_type_t data_type);
dnnl_status_t dnnl_post_ops_append_sum_v3(dnnl_post_ops_t post_ops, float scale, int32_t zero_point,
                                          dnnl_data_type_t data_type);

/* Appends a PReLU, which neither pooling nor reorders accept. */
dnnl_status_t dnnl_post_ops_append_prelu(dnnl_post_ops_t post_ops, int mask);

/* Read back an entry, which must be of that kind. */
dnnl_status_t dnnl_post_ops_get_params_eltwise(const_dnnl_post_ops_t post_ops, int index,
                                               float* scale, dnnl_alg_kind_t* alg_kind,
                                               float* alpha, float* beta);
dnnl_status_t dnnl_post_ops_get_params_binary(const_dnnl_post_ops_t post_ops, int index,
                                              dnnl_alg_kind_t* alg_kind,
                                              const dnnl_memory_desc_t** src1_desc);
dnnl_status_t dnnl_post_ops_get_params_sum(const_dnnl_post_ops_t post_ops, int index, float* scale);
dnnl_status_t dnnl_post_ops_get_params_sum_v2(const_dnnl_post_ops_t post_ops, int index,
                                              float* scale, dnnl_data_type_t* data_type);
dnnl_status_t dnnl_post_ops_get_params_sum_v3(const_dnnl_post_ops_t post_ops, int index,
                                              float* scale, int32_t* zero_point,
                                              dnnl_data_type_t* data_type);
dnnl_status_t dnnl_post_ops_get_params_prelu(const_dnnl_post_ops_t post_ops, int index, int* mask);

/* Frees a chain. */
dnnl_status_t dnnl_post_ops_destroy(dnnl_post_ops_t post_ops);

/* ---- Attributes ---- */

/* Makes attributes with every default. */
dnnl_status_t dnnl_primitive_attr_create(dnnl_primitive_attr_t* attr);

/* Copies attributes. */
dnnl_status_t dnnl_primitive_attr_clone(dnnl_primitive_attr_t* attr,
                                        const_dnnl_primitive_attr_t original);

/* The post-ops. Setting copies the chain; getting lends it. */
dnnl_status_t dnnl_primitive_attr_set_post_ops(dnnl_primitive_attr_t attr,
                                               const_dnnl_post_ops_t post_ops);
dnnl_status_t dnnl_primitive_attr_get_post_ops(const_dnnl_primitive_attr_t attr,
                                               const_dnnl_post_ops_t* post_ops);

/* Who provides scratch memory. None is needed in either mode. */
dnnl_status_t dnnl_primitive_attr_set_scratchpad_mode(dnnl_primitive_attr_t attr,
                                                      dnnl_scratchpad_mode_t mode);
dnnl_status_t dnnl_primitive_attr_get_scratchpad_mode(const_dnnl_primitive_attr_t attr,
                                                      dnnl_scratchpad_mode_t* mode);

/* What a reorder multiplies by. Bit i of `mask` is set if the scales vary along axis i. */
dnnl_status_t dnnl_primitive_attr_set_output_scales(dnnl_primitive_attr_t attr, dnnl_dim_t count,
                                                    int mask, const float* scales);
dnnl_status_t dnnl_primitive_attr_get_output_scales(const_dnnl_primitive_attr_t attr,
                                                    dnnl_dim_t* count, int* mask,
                                                    const float** scales);

/* Scales of one source, which neither pooling nor reorders accept. */
dnnl_status_t dnnl_primitive_attr_set_scales(dnnl_primitive_attr_t attr, int arg, dnnl_dim_t count,
                                             int mask, const float* scales);
dnnl_status_t dnnl_primitive_attr_get_scales(dnnl_primitive_attr_t attr, int arg, dnnl_dim_t* count,
                                             int* mask, const float** scales);

/* A reorder's zero point for DNNL_ARG_SRC or DNNL_ARG_DST. With DNNL_RUNTIME_S32_VAL, pass it as
 * DNNL_ARG_ATTR_ZERO_POINTS | arg. */
dnnl_status_t dnnl_primitive_attr_set_zero_points(dnnl_primitive_attr_t attr, int arg,
                                                  dnnl_dim_t count, int mask,
                                                  const int32_t* zero_points);
dnnl_status_t dnnl_primitive_attr_get_zero_points(const_dnnl_primitive_attr_t attr, int arg,
                                                  dnnl_dim_t* count, int* mask,
                                                  const int32_t** zero_points);

/* Permission to lower precision, which libpool never uses. */
dnnl_status_t dnnl_primitive_attr_set_fpmath_mode(dnnl_primitive_attr_t attr,
                                                  dnnl_fpmath_mode_t mode);
dnnl_status_t dnnl_primitive_attr_get_fpmath_mode(const_dnnl_primitive_attr_t attr,
                                                  dnnl_fpmath_mode_t* mode);

/* Frees attributes. */
dnnl_status_t dnnl_primitive_attr_destroy(dnnl_primitive_attr_t attr);

/* ---- Pooling and reorders ---- */

/* Describes forward pooling. The arrays have one entry for each spatial axis, and null
 * `padding_r` means `padding_l`. Max pooling for training also writes a workspace. */
dnnl_status_t dnnl_pooling_forward_desc_init(dnnl_pooling_desc_t* pool_desc,
                                             dnnl_prop_kind_t prop_kind, dnnl_alg_kind_t alg_kind,
                                             const dnnl_memory_desc_t* src_desc,
                                             const dnnl_memory_desc_t* dst_desc,
                                             const dnnl_dims_t strides, const dnnl_dims_t kernel,
                                             const dnnl_dims_t padding_l,
                                             const dnnl_dims_t padding_r);

/* Describes the gradient of pooling. Max needs the forward primitive descriptor as a hint, and
 * its workspace. */
dnnl_status_t dnnl_pooling_backward_desc_init(dnnl_pooling_desc_t* pool_desc,
                                              dnnl_alg_kind_t alg_kind,
                                              const dnnl_memory_desc_t* diff_src_desc,
                                              const dnnl_memory_desc_t* diff_dst_desc,
                                              const dnnl_dims_t strides, const dnnl_dims_t kernel,
                                              const dnnl_dims_t padding_l,
                                              const dnnl_dims_t padding_r);

/* The same two with dilation, where 0, or null, is dense. */
dnnl_status_t dnnl_pooling_v2_forward_desc_init(
    dnnl_pooling_v2_desc_t* pool_desc, dnnl_prop_kind_t prop_kind, dnnl_alg_kind_t alg_kind,
    const dnnl_memory_desc_t* src_desc, const dnnl_memory_desc_t* dst_desc,
    const dnnl_dims_t strides, const dnnl_dims_t kernel, const dnnl_dims_t dilation,
    const dnnl_dims_t padding_l, const dnnl_dims_t padding_r);
dnnl_status_t dnnl_pooling_v2_backward_desc_init(
    dnnl_pooling_v2_desc_t* pool_desc, dnnl_alg_kind_t alg_kind,
    const dnnl_memory_desc_t* diff_src_desc, const dnnl_memory_desc_t* diff_dst_desc,
    const dnnl_dims_t strides, const dnnl_dims_t kernel, const dnnl_dims_t dilation,
    const dnnl_dims_t padding_l, const dnnl_dims_t padding_r);

/* Describes a copy into another layout or type. */
dnnl_status_t dnnl_reorder_primitive_desc_create(dnnl_primitive_desc_t* primitive_desc,
                                                 const dnnl_memory_desc_t* src_desc,
                                                 dnnl_engine_t src_engine,
                                                 const dnnl_memory_desc_t* dst_desc,
                                                 dnnl_engine_t dst_engine,
                                                 const_dnnl_primitive_attr_t attr);

/* ---- Primitive descriptors ---- */

/* Chooses layouts and the best kernel for a pooling descriptor. `attr` and the hint may be null. */
dnnl_status_t dnnl_primitive_desc_create(dnnl_primitive_desc_t* primitive_desc,
                                         const_dnnl_op_desc_t op_desc,
                                         const_dnnl_primitive_attr_t attr, dnnl_engine_t engine,
                                         const_dnnl_primitive_desc_t hint);

/* The same, as an iterator that starts at the best kernel and ends with the scalar reference. */
dnnl_status_t dnnl_primitive_desc_iterator_create(dnnl_primitive_desc_iterator_t* iterator,
                                                  const_dnnl_op_desc_t op_desc,
                                                  const_dnnl_primitive_attr_t attr,
                                                  dnnl_engine_t engine,
                                                  const_dnnl_primitive_desc_t hint);

/* Advances, or returns dnnl_iterator_ends. */
dnnl_status_t dnnl_primitive_desc_iterator_next(dnnl_primitive_desc_iterator_t iterator);

/* A new descriptor for the current kernel; null past the end. */
dnnl_primitive_desc_t dnnl_primitive_desc_iterator_fetch(
    const_dnnl_primitive_desc_iterator_t iterator);

/* Frees an iterator. */
dnnl_status_t dnnl_primitive_desc_iterator_destroy(dnnl_primitive_desc_iterator_t iterator);

/* Copies a descriptor. */
dnnl_status_t dnnl_primitive_desc_clone(dnnl_primitive_desc_t* primitive_desc,
                                        const_dnnl_primitive_desc_t original);

/* Lends the attributes. */
dnnl_status_t dnnl_primitive_desc_get_attr(const_dnnl_primitive_desc_t primitive_desc,
                                           const_dnnl_primitive_attr_t* attr);

/* Reads one property. Pointers that it gives last as long as the descriptor. */
dnnl_status_t dnnl_primitive_desc_query(const_dnnl_primitive_desc_t primitive_desc,
                                        dnnl_query_t what, int index, void* result);

/* Lends a memory descriptor: one of rank 0 if the primitive has no such tensor, null if `what`
 * does not ask for one. */
const dnnl_memory_desc_t* dnnl_primitive_desc_query_md(const_dnnl_primitive_desc_t primitive_desc,
                                                       dnnl_query_t what, int index);

/* The number of inputs or outputs; 0 for any other query. */
int dnnl_primitive_desc_query_s32(const_dnnl_primitive_desc_t primitive_desc, dnnl_query_t what,
                                  int index);

/* Frees a descriptor. */
dnnl_status_t dnnl_primitive_desc_destroy(dnnl_primitive_desc_t primitive_desc);

/* ---- Primitives ---- */

/* Makes a primitive, which does not need its descriptor to stay alive. */
dnnl_status_t dnnl_primitive_create(dnnl_primitive_t* primitive,
                                    const_dnnl_primitive_desc_t primitive_desc);

/* Runs it. Any number of threads may run one primitive at once. Outputs must not overlap inputs,
 * except in a reorder that changes no position. */
dnnl_status_t dnnl_primitive_execute(const_dnnl_primitive_t primitive, dnnl_stream_t stream,
                                     int nargs, const dnnl_exec_arg_t* args);

/* Lends the primitive's descriptor. */
dnnl_status_t dnnl_primitive_get_primitive_desc(const_dnnl_primitive_t primitive,
                                                const_dnnl_primitive_desc_t* primitive_desc);

/* Frees a primitive. */
dnnl_status_t dnnl_primitive_destroy(dnnl_primitive_t primitive);

/* ---- Settings ---- */

/* The version of the ABI. `hash` reads "libpool". */
const dnnl_version_t* dnnl_version(void);

/* 0 is silent, 1 prints executions and refusals to stdout, 2 creations too. */
dnnl_status_t dnnl_set_verbose(int level);

/* Caps the instruction set of primitive descriptors made afterwards. */
dnnl_status_t dnnl_set_max_cpu_isa(dnnl_cpu_isa_t isa);

/* The instruction set in use. */
dnnl_cpu_isa_t dnnl_get_effective_cpu_isa(void);

/* The mode that new attributes start with. */
dnnl_status_t dnnl_set_default_fpmath_mode(dnnl_fpmath_mode_t mode);
dnnl_status_t dnnl_get_default_fpmath_mode(dnnl_fpmath_mode_t* mode);

/* A hint that is kept but changes no kernel. */
dnnl_status_t dnnl_set_cpu_isa_hints(dnnl_cpu_isa_hints_t isa_hints);
dnnl_cpu_isa_hints_t dnnl_get_cpu_isa_hints(void);

/* A number that is kept but has no effect: creation needs no cache. */
dnnl_status_t dnnl_set_primitive_cache_capacity(int capacity);
dnnl_status_t dnnl_get_primitive_cache_capacity(int* capacity);

/* No code is generated, so these leave nothing to dump or profile. */
dnnl_status_t dnnl_set_jit_dump(int enable);
dnnl_status_t dnnl_set_jit_profiling_flags(unsigned flags);
dnnl_status_t dnnl_set_jit_profiling_jitdumpdir(const char* dir);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
