// Every exported call, with each argument null or bad in turn.
#include <fstream>
#include <iterator>

#include "abi/sweep.hpp"

namespace pool::test {
namespace {

constexpr API(dims_t) sizes = {1, 2, 4, 4};

#define EXPECT_NAME(kind, value, text)               \
  EXPECT_STREQ(REACH(kind##2str)(API(value)), text); \
  EXPECT_STREQ(API(kind##2str)(static_cast<decltype(API(value))>(7777)), "unknown " #kind)

class BadArguments : public Sweep {
 protected:
  // The entries of `post_ops`.
  enum { eltwise, sum, binary, prelu };

  void SetUp() override {
    EXPECT_OK(append_linear(post_ops, 2, 3));
    EXPECT_OK(append_sum(post_ops, 2));
#if GENERATION >= 2
    EXPECT_OK(dnnl_post_ops_append_binary(post_ops, dnnl_binary_add, destination));
    EXPECT_OK(dnnl_post_ops_append_prelu(post_ops, 0));
#endif
  }

  void objects() {
    SWEEP(engine_create, result, API(cpu), 0);
    SWEEP(engine_get_kind, engine, result);
    SWEEP(stream_create, result, engine, any(API(stream_default_flags)));
    SWEEP(stream_wait, stream);
    SWEEP(memory_create, result, any(source), engine, any(nullptr));
    SWEEP(memory_get_memory_desc, data, result);
    SWEEP(memory_get_engine, data, result);
    SWEEP(memory_get_data_handle, any(data), result);
    SWEEP(memory_set_data_handle, memory(source), any(nullptr));
    SWEEP(memory_map_data, data, result);
    SWEEP(memory_unmap_data, data, any(nullptr));
    SWEEP(primitive_attr_create, result);
    SWEEP(primitive_attr_clone, result, attributes);
    SWEEP(primitive_attr_get_scratchpad_mode, attributes, result);
    SWEEP(primitive_attr_set_scratchpad_mode, attributes, API(scratchpad_mode_user));
    SWEEP(primitive_attr_get_post_ops, attributes, result);
    SWEEP(primitive_attr_set_post_ops, attributes, post_ops);
    SWEEP(post_ops_create, result);
    SWEEP(set_verbose, 0);
    SWEEP(set_jit_dump, any(0));
    SWEEP(engine_destroy, any(nullptr));
    SWEEP(stream_destroy, any(nullptr));
    SWEEP(memory_destroy, any(nullptr));
    SWEEP(primitive_attr_destroy, any(nullptr));
    SWEEP(post_ops_destroy, any(nullptr));
    NOT_OFFERED(primitive_attr_set_rnn_data_qparams);
    NOT_OFFERED(primitive_attr_set_rnn_weights_qparams);
  }

  void primitives() {
    const API(exec_arg_t) arguments[] = {{CONSTANT(ARG_SRC), data},
                                         {CONSTANT(ARG_DST), memory(destination)},
                                         {CONSTANT(ARG_WORKSPACE), memory(destination)}};
    SWEEP(reorder_primitive_desc_create, result, source, engine, source, engine, any(nullptr));
    SWEEP(primitive_desc_clone, result, pooling);
    SWEEP(primitive_desc_get_attr, pooling, result);
    SWEEP(primitive_desc_query, pooling, any(API(query_engine)), any(0), result);
    SWEEP_TO(unimplemented, primitive_desc_query, pooling, any(static_cast<API(query_t)>(7777)),
             any(0), result);
    SWEEP(primitive_create, result, pooling);
    SWEEP(primitive_execute, primitive, stream, 3, arguments);
    SWEEP(primitive_get_primitive_desc, primitive, result);
    SWEEP(primitive_desc_destroy, any(nullptr));
    SWEEP(primitive_destroy, any(nullptr));
  }

  void calls_without_a_status() {
    EXPECT_EQ(REACH(engine_get_count)(API(gpu)), 0U);
    EXPECT_EQ(REACH(memory_desc_equal)(source, nullptr), 0);
    EXPECT_EQ(API(memory_desc_equal)(nullptr, source), 0);
    EXPECT_EQ(REACH(memory_desc_get_size)(nullptr), 0U);
    EXPECT_EQ(REACH(post_ops_len)(nullptr), -1);
    EXPECT_EQ(REACH(post_ops_get_kind)(post_ops, sum), API(sum));
    for (const int index : {-1, 32}) EXPECT_EQ(API(post_ops_get_kind)(post_ops, index), 0U);
    EXPECT_EQ(API(post_ops_get_kind)(nullptr, 0), API(undefined_primitive));
    EXPECT_EQ(REACH(primitive_desc_query_md)(nullptr, API(query_src_md), 0), nullptr);
    EXPECT_EQ(API(primitive_desc_query_md)(pooling, API(query_engine), 0), nullptr);
    EXPECT_EQ(REACH(primitive_desc_query_s32)(nullptr, API(query_num_of_inputs_s32), 0), 0);
    EXPECT_EQ(API(primitive_desc_query_s32)(pooling, API(query_engine), 0), 0);
    EXPECT_EQ(REACH(version)()->major, GENERATION);
    EXPECT_NAME(status, unimplemented, "unimplemented");
    EXPECT_NAME(dt, bf16, "bf16");
    EXPECT_NAME(fmt_kind, blocked, "blocked");
    EXPECT_NAME(fmt_tag, nChw8c, "aBcd8b");
    EXPECT_NAME(prop_kind, forward, "forward_training");
    EXPECT_NAME(prim_kind, pooling, "pooling");
    EXPECT_NAME(alg_kind, pooling_max, "pooling_max");
    EXPECT_NAME(engine_kind, cpu, "cpu");
    EXPECT_NAME(scratchpad_mode, scratchpad_mode_user,
                GENERATION == 1 ? "scratchpad_mode_user" : "user");
    EXPECT_NAME(rnn_flags, rnn_flags_undef, "undef");
    EXPECT_NAME(rnn_direction, bidirectional_sum, "bidirectional_sum");
  }

  void before_3() {
#if GENERATION < 3
    API(pooling_desc_t) desc;
    EXPECT_OK(API(pooling_forward_desc_init)(&desc, API(forward), API(pooling_max), source,
                                             destination, twos, twos, zeros, zeros));
    Iterator* iterator = make(API(primitive_desc_iterator_create), &desc, nullptr, engine, nullptr);
    while (API(primitive_desc_iterator_next)(iterator) == API(success)) {
    }
    SWEEP(memory_desc_init_by_tag, result, 4, sizes, API(f32), API(nchw));
    SWEEP(memory_desc_init_by_strides, result, 4, sizes, API(f32), any(nullptr));
    SWEEP(memory_desc_init_submemory, result, source, sizes, zeros);
    SWEEP(pooling_forward_desc_init, result, API(forward), API(pooling_max), source, destination,
          twos, twos, zeros, any(nullptr));
    SWEEP(pooling_backward_desc_init, result, API(pooling_max), source, destination, twos, twos,
          zeros, any(nullptr));
    SWEEP(primitive_desc_create, result, &desc, any(nullptr), engine, any(nullptr));
    SWEEP(primitive_desc_iterator_create, result, &desc, any(nullptr), engine, any(nullptr));
    SWEEP_TO(iterator_ends, primitive_desc_iterator_next, iterator);
    EXPECT_EQ(REACH(primitive_desc_iterator_fetch)(iterator), nullptr);
    EXPECT_EQ(API(primitive_desc_iterator_fetch)(nullptr), nullptr);
    SWEEP(primitive_desc_iterator_destroy, any(nullptr));
    SWEEP(primitive_attr_set_output_scales, attributes, 1, 0, &scale);
    SWEEP(primitive_attr_get_output_scales, attributes, result, result, result);
    SWEEP(post_ops_append_sum, post_ops, scale);
    SWEEP(post_ops_get_params_sum, post_ops, sum, result);
    SWEEP(post_ops_append_eltwise, post_ops, scale, API(eltwise_relu), scale, scale);
    SWEEP(post_ops_get_params_eltwise, post_ops, eltwise, result, result, result, result);
#endif
  }

  void since_2() {
#if GENERATION >= 2
    constexpr int permutation[] = {0, 2, 3, 1};
    constexpr uint8_t blob = 0;
    SWEEP(memory_desc_reshape, result, source, 4, sizes);
    SWEEP(memory_desc_permute_axes, result, source, permutation);
    SWEEP(stream_get_engine, stream, result);
    SWEEP(primitive_attr_set_fpmath_mode, attributes, dnnl_fpmath_mode_bf16);
    SWEEP(primitive_attr_get_fpmath_mode, attributes, result);
    SWEEP(post_ops_clone, result, post_ops);
    SWEEP(post_ops_append_binary, post_ops, dnnl_binary_add, destination);
    SWEEP(post_ops_get_params_binary, post_ops, binary, any(result), any(result));
    SWEEP(post_ops_append_prelu, post_ops, any(0));
    SWEEP(post_ops_get_params_prelu, post_ops, prelu, any(result));
    SWEEP_TO(unimplemented, primitive_create_from_cache_blob, result, pooling, any(1), &blob);
    SWEEP_TO(unimplemented, primitive_get_cache_blob, primitive, result, any(nullptr));
    SWEEP(set_primitive_cache_capacity, 1024);
    SWEEP(get_primitive_cache_capacity, result);
    SWEEP(set_default_fpmath_mode, dnnl_fpmath_mode_strict);
    SWEEP(get_default_fpmath_mode, result);
    SWEEP(set_jit_profiling_flags, any(0));
    SWEEP(set_jit_profiling_jitdumpdir, any(nullptr));
    SWEEP(set_max_cpu_isa, REACH(get_effective_cpu_isa)());
    SWEEP(set_cpu_isa_hints, dnnl_cpu_isa_prefer_ymm);
    EXPECT_EQ(REACH(get_cpu_isa_hints)(), dnnl_cpu_isa_prefer_ymm);
    EXPECT_EQ(REACH(data_type_size)(static_cast<dnnl_data_type_t>(7777)), SIZE_MAX);
    EXPECT_STREQ(REACH(runtime2str)(7777), "unknown");
    EXPECT_NAME(fpmath_mode, fpmath_mode_any, "any");
    EXPECT_NAME(cpu_isa, cpu_isa_avx2, "cpu_isa_avx2");
    EXPECT_NAME(cpu_isa_hints, cpu_isa_no_hints, "cpu_isa_no_hints");
    NOT_OFFERED(post_ops_append_dw);
    NOT_OFFERED(post_ops_get_params_dw);
    NOT_OFFERED(primitive_attr_get_rnn_data_qparams);
    NOT_OFFERED(primitive_attr_get_rnn_weights_qparams);
    NOT_OFFERED(primitive_attr_get_rnn_weights_projection_qparams);
    NOT_OFFERED(primitive_attr_set_rnn_weights_projection_qparams);
#endif
  }

  void only_1() {
#if GENERATION == 1
    std::array<char, 32> text{};
    for (const auto write : {REACH(md2fmt_str), REACH(md2dim_str)}) {
      EXPECT_EQ(write(nullptr, text.size(), source), -1);
      EXPECT_EQ(write(text.data(), text.size(), nullptr), -1);
      EXPECT_EQ(write(text.data(), 7, source), -1);
      EXPECT_STREQ(text.data(), "");
    }
    EXPECT_EQ(mkldnn_md2dim_str(text.data(), 8, source), 7);
    EXPECT_STREQ(text.data(), "1x2x4x4");
    NOT_OFFERED(engine_create_ocl);
    NOT_OFFERED(engine_get_ocl_context);
    NOT_OFFERED(engine_get_ocl_device);
    NOT_OFFERED(stream_create_ocl);
    NOT_OFFERED(stream_get_ocl_command_queue);
    NOT_OFFERED(memory_get_ocl_mem_object);
    NOT_OFFERED(memory_set_ocl_mem_object);
#endif
  }

  void only_2() {
#if GENERATION == 2
    constexpr int32_t zero_point = 3;
    SWEEP(memory_set_data_handle_v2, memory(source), any(nullptr), any(nullptr));
    SWEEP(pooling_v2_forward_desc_init, result, dnnl_forward, dnnl_pooling_max, source, destination,
          twos, twos, any(nullptr), zeros, any(nullptr));
    SWEEP(pooling_v2_backward_desc_init, result, dnnl_pooling_max, source, destination, twos, twos,
          any(nullptr), zeros, any(nullptr));
    SWEEP(primitive_attr_set_scales, attributes, DNNL_ARG_SRC, 1, 0, &scale);
    SWEEP(primitive_attr_get_scales, attributes, DNNL_ARG_SRC, result, result, result);
    SWEEP(primitive_attr_set_zero_points, attributes, any(DNNL_ARG_SRC), 1, 0, &zero_point);
    SWEEP(primitive_attr_get_zero_points, attributes, any(DNNL_ARG_SRC), any(result), any(result),
          any(result));
    SWEEP(post_ops_append_sum_v2, post_ops, scale, dnnl_f32);
    SWEEP(post_ops_append_sum_v3, post_ops, scale, any(0), dnnl_f32);
    SWEEP(post_ops_get_params_sum_v2, post_ops, sum, any(result), any(result));
    SWEEP(post_ops_get_params_sum_v3, post_ops, sum, any(result), any(result), any(result));
    NOT_OFFERED(post_ops_append_dw_k3s1p1);
    NOT_OFFERED(post_ops_append_dw_k3s2p1);
    NOT_OFFERED(post_ops_get_params_dw_k3s1p1);
    NOT_OFFERED(post_ops_get_params_dw_k3s2p1);
#endif
  }

  void descriptors_of_3() {
#if GENERATION == 3
    std::array<uint8_t, 1024> blob{};
    size_t blob_size = blob.size();
    SWEEP(memory_desc_create_with_tag, result, 4, sizes, dnnl_f32, dnnl_nchw);
    SWEEP(memory_desc_create_with_string_tag, result, 4, sizes, dnnl_f32, "aBcd8b");
    SWEEP(memory_desc_create_with_strides, result, 4, sizes, dnnl_f32, any(nullptr));
    SWEEP(memory_desc_create_submemory, result, source, sizes, zeros);
    SWEEP(memory_desc_create_host_scalar, result, dnnl_f32);
    SWEEP(memory_desc_clone, result, source);
    SWEEP(memory_desc_set_data_type, source, dnnl_f32);
    SWEEP(memory_desc_get_blob, any(blob.data()), &blob_size, source);
    SWEEP(memory_desc_create_with_blob, result, blob.data());
    SWEEP(memory_desc_query, source, any(dnnl_query_dims), result);
    SWEEP(memory_desc_query_v2, source, any(dnnl_query_dims), 0, result);
    SWEEP_TO(unimplemented, memory_desc_query_v2, source, any(dnnl_query_engine), 0, result);
    SWEEP(memory_desc_destroy, any(nullptr));
    EXPECT_EQ(REACH(memory_desc_get_size_v2)(source, 1), 0U);
    EXPECT_EQ(dnnl_memory_desc_get_size_v2(nullptr, 0), 0U);
    SWEEP(pooling_forward_primitive_desc_create, result, engine, dnnl_forward, dnnl_pooling_max,
          source, destination, twos, twos, any(nullptr), zeros, any(nullptr), any(nullptr));
    SWEEP(pooling_backward_primitive_desc_create, result, engine, dnnl_pooling_max, source,
          destination, twos, twos, any(nullptr), zeros, any(nullptr), any(pooling), any(nullptr));
    SWEEP_TO(last_impl_reached, primitive_desc_next_impl, reorder(source, source));
    EXPECT_NAME(sparse_encoding, csr, "csr");
    NOT_OFFERED(memory_desc_create_with_coo_encoding);
    NOT_OFFERED(memory_desc_create_with_csr_encoding);
    NOT_OFFERED(memory_desc_create_with_packed_encoding);
#endif
  }

  void memory_of_3() {
#if GENERATION == 3
    void* handle = nullptr;
    const Desc* scalar_desc = make(dnnl_memory_desc_create_host_scalar, dnnl_f32);
    Memory* scalar = make(dnnl_memory_create_host_scalar, scalar_desc, &scale);
    SWEEP(memory_create_v2, result, any(source), engine, 1, &handle);
    SWEEP(memory_get_data_handle_v2, any(data), result, 0);
    SWEEP(memory_set_data_handle_v2, memory(source), any(nullptr), 0);
    SWEEP(memory_map_data_v2, data, result, 0);
    SWEEP(memory_unmap_data_v2, data, any(nullptr), 0);
    SWEEP(memory_create_host_scalar, result, scalar_desc, &scale);
    SWEEP(memory_get_host_scalar_value, scalar, result);
    SWEEP(memory_set_host_scalar_value, scalar, &scale);
#endif
  }

  void attributes_of_3() {
#if GENERATION == 3
    SWEEP(primitive_attr_set_scales_mask, attributes, DNNL_ARG_SRC, 0);
    SWEEP(primitive_attr_set_scales, attributes, DNNL_ARG_SRC, 3, 2, twos, dnnl_f32);
    SWEEP(primitive_attr_set_scales_v2, attributes, DNNL_ARG_SRC, 3, 2, twos, dnnl_f32, 0);
    SWEEP(primitive_attr_set_scales_v3, attributes, DNNL_ARG_SRC, 3, 2, twos, dnnl_f32, 0,
          dnnl_quantization_mode_static_sazp);
    SWEEP(primitive_attr_set_zero_points_mask, attributes, DNNL_ARG_SRC, 0);
    SWEEP(primitive_attr_set_zero_points, attributes, DNNL_ARG_SRC, 3, 2, twos, dnnl_s32);
    SWEEP(primitive_attr_set_zero_points_v2, attributes, DNNL_ARG_SRC, 3, 2, twos, dnnl_s32, 0);
    SWEEP(primitive_attr_set_fpmath_mode_v2, attributes, dnnl_fpmath_mode_tf32, any(0));
    SWEEP(primitive_attr_get_fpmath_mode_v2, attributes, any(result), any(result));
    SWEEP(primitive_attr_set_deterministic, attributes, any(1));
    SWEEP(primitive_attr_get_deterministic, attributes, result);
    SWEEP(primitive_attr_set_accumulation_mode, attributes, dnnl_accumulation_mode_any);
    SWEEP(primitive_attr_get_accumulation_mode, attributes, result);
    SWEEP(primitive_attr_set_rounding, attributes, DNNL_ARG_DST, dnnl_rounding_mode_stochastic);
    SWEEP(primitive_attr_get_rounding, attributes, any(DNNL_ARG_DST), result);
    SWEEP(primitive_attr_set_dropout, attributes, source);
    SWEEP(primitive_attr_set_dropout_v2, attributes, source, dnnl_s64, any(0), any(0));
    SWEEP(primitive_attr_get_dropout, attributes, any(result));
    SWEEP(primitive_attr_get_dropout_v2, attributes, any(result), any(result), any(result),
          any(result));
    SWEEP(post_ops_append_sum, post_ops, scale, any(0), dnnl_f32);
    SWEEP(post_ops_get_params_sum, post_ops, sum, any(result), any(result), any(result));
    SWEEP(post_ops_append_eltwise, post_ops, dnnl_eltwise_relu, scale, scale);
    SWEEP(post_ops_get_params_eltwise, post_ops, eltwise, result, result, result);
    SWEEP(post_ops_append_binary_v2, post_ops, dnnl_binary_select, destination, destination);
    SWEEP(post_ops_get_params_binary_v2, post_ops, binary, any(result), any(result), any(result));
    EXPECT_NAME(accumulation_mode, accumulation_mode_relaxed, "relaxed");
    EXPECT_NAME(rounding_mode, rounding_mode_stochastic, "stochastic");
    EXPECT_NAME(quantization_mode, quantization_mode_dynamic_mx, "dynamic_mx");
    NOT_OFFERED(primitive_attr_set_precomputed_reductions);
#endif
  }

  void runtime_of_3() {
#if GENERATION == 3
    SWEEP(threadpool_interop_stream_create, result, engine, any(nullptr));
    SWEEP(threadpool_interop_stream_get_threadpool, stream, result);
    SWEEP(threadpool_interop_set_max_concurrency, any(2));
    SWEEP(threadpool_interop_get_max_concurrency, result);
    SWEEP(verbose_profiling_enabled, result);
#endif
  }

  float scale = 2;
  Memory* data = memory(source);
  PrimitiveDesc* pooling = create({source, destination});
  Primitive* primitive = make(API(primitive_create), pooling);
};

TEST_F(BadArguments, EveryExportedCallRefusesThemAndWritesNothing) {
  objects();
  primitives();
  calls_without_a_status();
  before_3();
  since_2();
  only_1();
  only_2();
  descriptors_of_3();
  memory_of_3();
  attributes_of_3();
  runtime_of_3();

  constexpr std::array lists = {"mkldnn1.txt", "dnnl2.txt", "dnnl3.txt"};
  std::ifstream list(std::string(SOURCE_FOLDER "/exports/") + lists[GENERATION - 1]);
  EXPECT_EQ(reached, std::set<std::string>(std::istream_iterator<std::string>(list), {}));
}

}  // namespace
}  // namespace pool::test
