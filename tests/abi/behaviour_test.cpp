// What every generation does at its edges: limits, edited descriptors, arguments, verbose lines.
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

#include "abi/client.hpp"

namespace pool::test {
namespace {

constexpr int64_t huge = int64_t{1} << 60;

// Picks this generation's.
const char* one_of(const char* first, const char* second, const char* third) {
  return std::array{first, second, third}[GENERATION - 1];
}

std::string kernel_of(const PrimitiveDesc* desc) {
  const char* name = "";
  EXPECT_OK(API(primitive_desc_query)(desc, API(query_impl_info_str), 0, &name));
  return name;
}

using Limits = Client;

TEST_F(Limits, WindowsMustBePositiveAndNotOverflow) {
  for (const int64_t bad : {int64_t{0}, int64_t{-1}, INT64_MIN, INT64_MAX}) {
    const API(dims_t) values = {2, bad};
    EXPECT_INVALID(try_create({.source = source, .destination = destination, .kernel = values}));
    EXPECT_INVALID(try_create({.source = source, .destination = destination, .strides = values}));
    EXPECT_INVALID(try_create({.source = source, .destination = destination, .padding = values}));
  }
}

TEST_F(Limits, HugeWindowOverASmallInputIsQuick) {
  const API(dims_t) kernel = {2 * huge + 1, 2 * huge + 1};
  const API(dims_t) padding = {huge, huge};
  const Desc* square = tensor({1, 1, 2, 2});
  const Desc* point = tensor({1, 1, 1, 1});
  Pooling pooling = {.source = square, .destination = point, .kernel = kernel, .padding = padding};
  EXPECT_UNIMPLEMENTED(try_create(pooling));  // a workspace cannot number so many taps
  pooling.pass = API(forward_inference);
  std::array<float, 4> input = {1, 7, -2, 3};
  float output = 0;
  EXPECT_OK(execute(create(pooling), {{CONSTANT(ARG_SRC), memory(square, input.data())},
                                      {CONSTANT(ARG_DST), memory(point, &output)}}));
  EXPECT_EQ(output, 7);
}

TEST_F(Limits, ChainHolds32PostOps) {
  for (int count = 0; count < 32; ++count) EXPECT_OK(append_linear(post_ops, 1, 1));
  EXPECT_EQ(append_linear(post_ops, 1, 1), API(out_of_memory));
  EXPECT_EQ(API(post_ops_len)(post_ops), 32);
}

#if GENERATION < 3
using EditedDescriptors = Client;

TEST_F(EditedDescriptors, AreRefusedByEveryCallThatTakesThem) {
  const std::vector<void (*)(Desc&)> edits = {
      [](Desc& desc) { desc.ndims = 13; },
      [](Desc& desc) { desc.ndims = -1; },
      [](Desc& desc) { desc.dims[1] = -2; },
      [](Desc& desc) { desc.padded_dims[1] = 1; },
      [](Desc& desc) { desc.padded_dims[1] = INT64_MAX; },
      [](Desc& desc) { desc.padded_offsets[2] = 1; },
      [](Desc& desc) { desc.offset0 = -1; },
      [](Desc& desc) { desc.offset0 = INT64_MAX; },
      [](Desc& desc) { desc.data_type = static_cast<API(data_type_t)>(8); },
      [](Desc& desc) { desc.format_kind = static_cast<API(format_kind_t)>(5); },
      [](Desc& desc) { desc.format_desc.blocking.strides[2] = -4; },
      [](Desc& desc) { desc.format_desc.blocking.strides[2] = huge; },
      [](Desc& desc) { desc.format_desc.blocking.inner_nblks = 13; },
      [](Desc& desc) { desc.format_desc.blocking.inner_blks[0] = 0; },
      [](Desc& desc) { desc.format_desc.blocking.inner_idxs[0] = 4; },
  };
  for (size_t index = 0; index < edits.size(); ++index) {
    SCOPED_TRACE(index);
    Desc& edited = *tensor({1, 2, 4, 4}, API(nChw8c));
    edits[index](edited);
    Memory* object = nullptr;
    Desc part;
    EXPECT_INVALID(API(memory_create)(&object, &edited, engine, CONSTANT(MEMORY_ALLOCATE)));
    EXPECT_INVALID(API(memory_desc_init_submemory)(&part, &edited, zeros, zeros));
    EXPECT_INVALID(try_create({&edited, destination}));
    EXPECT_INVALID(
        API(reorder_primitive_desc_create)(&created, source, engine, &edited, engine, nullptr));
    EXPECT_EQ(API(memory_desc_get_size)(&edited), 0U);
    EXPECT_EQ(API(memory_desc_equal)(&edited, tensor({1, 2, 4, 4}, API(nChw8c))), 0);
#if GENERATION == 2
    EXPECT_INVALID(dnnl_memory_desc_reshape(&part, &edited, 4, source->dims));
    EXPECT_INVALID(dnnl_memory_desc_permute_axes(&part, &edited, std::array{0, 1, 2, 3}.data()));
    EXPECT_INVALID(dnnl_post_ops_append_binary(post_ops, dnnl_binary_add, &edited));
#endif
  }
}

TEST_F(EditedDescriptors, PoolingIsValidatedAgain) {
  API(pooling_desc_t) good;
  EXPECT_OK(API(pooling_forward_desc_init)(&good, API(forward), API(pooling_max), source,
                                           destination, twos, twos, zeros, zeros));
  const auto status_after = [&](void (*edit)(API(pooling_desc_t)&)) {
    const auto desc = std::make_unique<API(pooling_desc_t)>(good);
    edit(*desc);
    return API(primitive_desc_create)(&created, desc.get(), nullptr, engine, nullptr);
  };
  EXPECT_INVALID(status_after([](auto& desc) { desc.strides[0] = 0; }));
  EXPECT_INVALID(status_after([](auto& desc) { desc.kernel[1] = 4; }));
  EXPECT_INVALID(status_after([](auto& desc) { desc.src_desc.ndims = 99; }));
  EXPECT_INVALID(status_after([](auto& desc) { desc.prop_kind = API(backward_data); }));
  EXPECT_INVALID(status_after([](auto& desc) { desc.primitive_kind = API(undefined_primitive); }));
  EXPECT_UNIMPLEMENTED(status_after([](auto& desc) { desc.primitive_kind = API(convolution); }));
  EXPECT_UNIMPLEMENTED(status_after([](auto& desc) { desc.src_desc.extra.flags = 1; }));
}

TEST_F(EditedDescriptors, ReservedBytesAreKeptAndIgnored) {
  Desc marked = *source;
  marked.extra.reserved[40] = 3;
  EXPECT_EQ(API(memory_desc_equal)(&marked, source), 1);
  EXPECT_EQ(API(primitive_desc_query_md)(create({&marked, destination}), API(query_src_md), 0)
                ->extra.reserved[40],
            3);
}
#endif

using Execution = Client;

TEST_F(Execution, BadArgumentListsWriteNothing) {
  std::array<float, 32> input{};
  std::array<float, 8> output{};
  output.fill(5);
  const std::array untouched = output;
  const PrimitiveDesc* pooling = create({source, destination});
  const API(exec_arg_t) from = {CONSTANT(ARG_SRC), memory(source, input.data())};
  const API(exec_arg_t) to = {CONSTANT(ARG_DST), memory(destination, output.data())};
  const API(exec_arg_t) workspace = {CONSTANT(ARG_WORKSPACE), memory(destination)};
  EXPECT_INVALID(execute(pooling, {to, workspace}));
  EXPECT_INVALID(execute(pooling, {from, to}));
  EXPECT_INVALID(execute(pooling, {from, from, to, workspace}));
  EXPECT_INVALID(execute(pooling, {{from.arg, nullptr}, to, workspace}));
  EXPECT_INVALID(execute(pooling, {{from.arg, memory(source, nullptr)}, to, workspace}));
  EXPECT_INVALID(execute(pooling, {{from.arg, memory(destination)}, to, workspace}));  // too small
  EXPECT_INVALID(execute(pooling, {from, to, {workspace.arg, to.memory}}));
  EXPECT_INVALID(execute(pooling, {from, {to.arg, memory(destination, &input[24])}, workspace}));
  EXPECT_EQ(output, untouched);
  EXPECT_OK(execute(pooling, {from, to, workspace, {CONSTANT(ARG_SCRATCHPAD), memory(nullptr)}}));
  EXPECT_NE(output, untouched);
}

TEST_F(Execution, IterationEndsOnTheScalarReference) {
  std::vector<std::string> kernels;
#if GENERATION == 3
  PrimitiveDesc* desc = create({source, destination});
  do kernels.push_back(kernel_of(desc));
  while (dnnl_primitive_desc_next_impl(desc) == dnnl_success);
  EXPECT_EQ(kernel_of(desc), kernels.back());
#else
  const void* desc = nullptr;
  EXPECT_OK(API(primitive_desc_query)(create({source, destination}), API(query_op_d), 0, &desc));
  Iterator* iterator = make(API(primitive_desc_iterator_create), desc, nullptr, engine, nullptr);
  do kernels.push_back(kernel_of(keep(API(primitive_desc_iterator_fetch)(iterator))));
  while (API(primitive_desc_iterator_next)(iterator) == API(success));
#endif
  EXPECT_TRUE(kernels.back().starts_with("libpool:scalar:")) << kernels.back();
  EXPECT_EQ(kernels.size(), kernels.front().starts_with("libpool:scalar:") ? 1U : 2U);
}

#if GENERATION >= 2
TEST_F(Execution, InstructionSetCanBeCapped) {
  const dnnl_cpu_isa_t before = dnnl_get_effective_cpu_isa();
  EXPECT_OK(dnnl_set_max_cpu_isa(dnnl_cpu_isa_avx));
  // Which of the two depends on the instruction sets that were compiled.
  const std::string kernel = kernel_of(create({source, destination}));
  EXPECT_TRUE(kernel.starts_with("libpool:sse42:") || kernel.starts_with("libpool:neon:") ||
              kernel.starts_with("libpool:scalar:"))
      << kernel;
  EXPECT_OK(dnnl_set_max_cpu_isa(before));
  EXPECT_EQ(dnnl_get_effective_cpu_isa(), before);
}

TEST_F(Execution, ReshapeKeepsTheBlockOfAOneChannelSlice) {
  const dnnl_dims_t slice_sizes = {2, 1, 4, 4};
  const dnnl_dims_t without_channel = {2, 4, 4};
  const Desc* parent = tensor({2, 8, 4, 4}, dnnl_nChw8c);
#if GENERATION == 3
  const Desc* slice = make(dnnl_memory_desc_create_submemory, parent, slice_sizes, zeros);
  Desc* result = nullptr;
#else
  const Desc* slice = make(dnnl_memory_desc_init_submemory, parent, slice_sizes, zeros);
  Desc result;
#endif
  EXPECT_INVALID(dnnl_memory_desc_reshape(&result, slice, 3, without_channel));
}
#endif

#if GENERATION == 2
// No build of 2.7 is compared with, so the numbers are written out as its header has them.
using Release27 = Client;

TEST_F(Release27, PostOpsTakeTheirConstantsAndCanBeCloned) {
  EXPECT_OK(dnnl_post_ops_append_eltwise(post_ops, 1, static_cast<dnnl_alg_kind_t>(0xa0), 2, 0));
  EXPECT_OK(
      dnnl_post_ops_append_eltwise(post_ops, 3, static_cast<dnnl_alg_kind_t>(0xa1), 0.25, 0.5));
  EXPECT_OK(dnnl_primitive_attr_set_post_ops(attributes, make(dnnl_post_ops_clone, post_ops)));
  EXPECT_OK(dnnl_primitive_attr_set_fpmath_mode(attributes, static_cast<dnnl_fpmath_mode_t>(4)));
  std::array<float, 32> input{};
  input[31] = 9;
  std::array<float, 8> output{};
  EXPECT_OK(execute(create({source, destination, attributes, dnnl_forward_inference}),
                    {{DNNL_ARG_SRC, memory(source, input.data())},
                     {DNNL_ARG_DST, memory(destination, output.data())}}));
  EXPECT_NEAR(output[0], 3 * (0.25 * std::log(2.0) / 2 + 0.5), 1e-5);
  EXPECT_EQ(output[7], 3);
}

TEST_F(Release27, TypeTagsAndInstructionSetAreKnown) {
  const auto tag = static_cast<dnnl_format_tag_t>(dnnl_aBCdef16b16c2b + 1);  // Acedb16a
  const Desc* desc = tensor({16, 2, 3, 4, 5}, tag, static_cast<dnnl_data_type_t>(7));
  EXPECT_EQ(desc->format_desc.blocking.strides[4], 16 * 2 * 4);
  EXPECT_EQ(dnnl_memory_desc_get_size(desc), 8U * 16 * 2 * 3 * 4 * 5);
  EXPECT_STREQ(dnnl_cpu_isa2str(static_cast<dnnl_cpu_isa_t>(0x1e7)), "cpu_isa_avx512_core_fp16");
}
#endif

#if GENERATION >= 2
TEST_F(Execution, MemoryMustFillInRuntimeSizes) {
  const Desc* open = tensor({DNNL_RUNTIME_DIM_VAL, 3}, dnnl_ab);
  const PrimitiveDesc* desc = reorder(open, open);
  const Desc* good = tensor({2, 3}, dnnl_ab);
  std::array<float, 8> input{};
  std::array<float, 6> output = {5};
  const auto status_from = [&](const Desc* given) {
    return execute(desc, {{DNNL_ARG_FROM, memory(given, input.data())},
                          {DNNL_ARG_TO, memory(good, output.data())}});
  };
  for (const Desc* bad : {tensor({1, 3}, dnnl_ab), tensor({2, 4}, dnnl_ab), tensor({6}, dnnl_a),
                          tensor({2, 3}, dnnl_ab, dnnl_s32)})
    EXPECT_INVALID(status_from(bad));
  const Desc* wider = tensor({2, 4}, dnnl_ab);
  EXPECT_INVALID(execute(desc, {{DNNL_ARG_FROM, memory(wider)}, {DNNL_ARG_TO, memory(wider)}}));
  EXPECT_EQ(output[0], 5);
  EXPECT_OK(status_from(good));
  EXPECT_EQ(output[0], 0);
}
#endif

class Verbose : public Client {
 protected:
  template <class Body>
  std::string printed(int level, const Body& body) {
    EXPECT_OK(API(set_verbose)(level));
    testing::internal::CaptureStdout();
    body();
    EXPECT_OK(API(set_verbose)(0));
    return testing::internal::GetCapturedStdout();
  }

  // The lines that are not part of the header, each without its last field, which must be a time.
  std::vector<std::string> lines_of(int level, const PrimitiveDesc* desc,
                                    const std::vector<API(exec_arg_t)>& arguments) {
    std::istringstream text(printed(level, [&] { EXPECT_OK(execute(desc, arguments)); }));
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);) {
      if (line.find(",info,") != std::string::npos) continue;
      EXPECT_GE(std::stod(line.substr(line.rfind(',') + 1)), 0);
      lines.push_back(line.substr(0, line.rfind(',')));
    }
    return lines;
  }

  const std::string start =
      one_of("mkldnn_verbose,", "onednn_verbose,", "onednn_verbose,v1,primitive,");
};

// The expected lines are those of the originals, with our kernel's name.
TEST_F(Verbose, ReportsEachPooling) {
  source = tensor({1, 2, 4, 4}, API(nChw8c));
  const PrimitiveDesc* desc = create({source, tensor({1, 2, 2, 2}, API(format_tag_any))});
  const std::string fields =
      one_of(",cpu,pooling,", ",cpu,pooling_v2,", ",cpu,pooling,") + kernel_of(desc) +
      ",forward_training," +
      one_of("src_f32:p:blocked:aBcd8b:f0 dst_f32:p:blocked:aBcd8b:f0 ws_u8:p:blocked:aBcd8b:f0,",
             "src_f32:p:blocked:aBcd8b:f0 dst_f32:p:blocked:aBcd8b:f0 ws_u8:p:blocked:aBcd8b:f0,,",
             "src:f32:p:blocked:aBcd8b::f0 dst:f32:ap:blocked:aBcd8b::f0 "
             "ws:u8:p:blocked:aBcd8b::f0,,") +
      "alg:pooling_max,mb1ic2_" +
      (GENERATION == 1 ? "ih4oh2kh2sh2ph0_iw4ow2kw2sw2pw0"
                       : "ih4oh2kh2sh2dh0ph0_iw4ow2kw2sw2dw0pw0");
  const std::vector<API(exec_arg_t)> arguments = {{CONSTANT(ARG_SRC), memory(source)},
                                                  {CONSTANT(ARG_DST), memory(source)},
                                                  {CONSTANT(ARG_WORKSPACE), memory(source)}};
  const std::string execution = start + "exec" + fields;
  const std::string creation = start + (GENERATION == 1 ? "create" : "create:cache_miss") + fields;
  EXPECT_EQ(lines_of(0, desc, arguments), std::vector<std::string>{});
  EXPECT_EQ(lines_of(1, desc, arguments), std::vector{execution});
  EXPECT_EQ(lines_of(2, desc, arguments), (std::vector{creation, execution}));
}

TEST_F(Verbose, ReportsReordersWithTheirAttributes) {
  std::array<float, 32> input{};
  std::array<int8_t, 32> output{};
  input.fill(3);
  output.fill(4);
  float scale = 2;
  int32_t zero_point = GENERATION == 1 ? 0 : 3;
  const Desc* bytes = tensor({1, 2, 4, 4}, API(nhwc), API(s8));
  std::vector<API(exec_arg_t)> arguments = {{CONSTANT(ARG_FROM), memory(source, input.data())},
                                            {CONSTANT(ARG_TO), memory(bytes, output.data())}};
  EXPECT_OK(append_sum(post_ops, 0.5));
  EXPECT_OK(API(primitive_attr_set_post_ops)(attributes, post_ops));
  EXPECT_OK(API(primitive_attr_set_scratchpad_mode)(attributes, API(scratchpad_mode_user)));
#if GENERATION == 3
  EXPECT_OK(dnnl_primitive_attr_set_scales_mask(attributes, DNNL_ARG_SRC, 0));
  EXPECT_OK(dnnl_primitive_attr_set_zero_points_mask(attributes, DNNL_ARG_DST, 0));
  arguments.push_back({DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC, memory(tensor({1}, dnnl_x), &scale)});
  arguments.push_back({DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_DST,
                       memory(tensor({1}, dnnl_x, dnnl_s32), &zero_point)});
#else
  EXPECT_OK(API(primitive_attr_set_output_scales)(attributes, 1, 0, &scale));
#endif
#if GENERATION == 2
  EXPECT_OK(dnnl_primitive_attr_set_zero_points(attributes, DNNL_ARG_DST, 1, 0, &zero_point));
#endif
  const PrimitiveDesc* desc = reorder(source, bytes, attributes);
  const std::string expected =
      start + "exec,cpu,reorder," + kernel_of(desc) + ",undef," +
      one_of("src_f32::blocked:abcd:f0 dst_s8::blocked:acdb:f0,num:1",
             "src_f32::blocked:abcd:f0 dst_s8::blocked:acdb:f0,attr-scratchpad:user "
             "attr-oscale:0:2.000000 attr-zero-points:dst:0:3 attr-post-ops:sum:0.5 ,",
             "src:f32::blocked:abcd::f0 dst:s8::blocked:acdb::f0,attr-scratchpad:user "
             "attr-scales:src0:0:f32 attr-zero-points:dst:0:s32 attr-post-ops:sum:0.5,") +
      ",1x2x4x4";
  EXPECT_EQ(lines_of(1, desc, arguments), std::vector{expected});
  EXPECT_EQ(output[31], 2 * 3 + 4 / 2 + zero_point);
}

#if GENERATION >= 2
TEST_F(Verbose, ReportsRuntimeSizes) {
  const Desc* open = tensor({2, DNNL_RUNTIME_DIM_VAL}, dnnl_ab);
  const Desc* known = tensor({2, 3}, dnnl_ab);
  const std::vector<std::string> lines = lines_of(
      2, reorder(open, open), {{DNNL_ARG_FROM, memory(known)}, {DNNL_ARG_TO, memory(known)}});
  ASSERT_EQ(lines.size(), 2U);
  const std::string fields =
      GENERATION == 3 ? "dst:f32::blocked:*::f0,,runtime-dim-mask:2," : "dst_f32::blocked:*:f0,,,";
  EXPECT_TRUE(lines[0].ends_with(fields + "2x*")) << lines[0];
  EXPECT_TRUE(lines[1].ends_with(fields + (GENERATION == 3 ? "2x3" : "2x*"))) << lines[1];
}

TEST_F(Verbose, ReportsPostOps) {
  EXPECT_OK(append_linear(post_ops, 2, 3));
  EXPECT_OK(dnnl_post_ops_append_binary(post_ops, dnnl_binary_add, tensor({1, 2, 1, 1})));
  EXPECT_OK(dnnl_post_ops_append_binary(post_ops, dnnl_binary_mul, destination));
  EXPECT_OK(dnnl_primitive_attr_set_post_ops(attributes, post_ops));
  const std::string text = printed(2, [&] {
    make(dnnl_primitive_create, create({source, destination, attributes}));
  });
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      ",attr-post-ops:eltwise_linear:2:3+binary_add:f32:2+binary_mul:f32:14:abcd",
                      text);
}
#endif

TEST_F(Verbose, SaysWhichArgumentWasWrongAndWhy) {
  const auto refuse = [&] {
    EXPECT_INVALID(try_create({source, tensor({1, 2, 2, 3})}));
    EXPECT_INVALID(API(stream_wait)(nullptr));
  };
  const std::string text = printed(1, refuse);
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      "the destination's width is 3, but the window gives 2\n", text);
  EXPECT_PRED_FORMAT2(
      testing::IsSubstring,
      start + "error," + (GENERATION == 1 ? "mkldnn" : "dnnl") + "_stream_wait,stream is null\n",
      text);
  EXPECT_EQ(printed(0, refuse), "");
}

// The environment is read once, so each setting needs a process of its own.
class VerboseVariable : public Client {
 protected:
  void expect_output(const char* variable, const char* value, const char* pattern) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run = [&] {
      setenv(variable, value, 1);
      std::fflush(stdout);
      dup2(STDERR_FILENO, STDOUT_FILENO);
      execute(reorder(source, source),
              {{CONSTANT(ARG_FROM), memory(source)}, {CONSTANT(ARG_TO), memory(source)}});
      std::exit(0);
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(0), pattern) << variable << '=' << value;
  }
};

TEST_F(VerboseVariable, ChoosesTheLines) {
  expect_output("ONEDNN_VERBOSE", "1", "^[a-z_,1]+,info,.*commit libpool.*,exec,cpu,reorder,");
  expect_output("DNNL_VERBOSE", "2", ",create.*,exec,");
  expect_output("ONEDNN_VERBOSE", "0", "^$");
  expect_output("MKLDNN_VERBOSE", "1", GENERATION == 1 ? ",exec," : "^$");
  expect_output("ONEDNN_VERBOSE", "check, Profile_Exec",
                GENERATION == 3 ? "exec_time\n[^\n]*,exec," : "^$");
}

// As measured on the originals.
TEST_F(VerboseVariable, OddNumbersMeanWhatTheyDoInTheOriginal) {
  const char* const only_execution = "info,[^\n]*\n[^\n]*,exec,";
  expect_output("ONEDNN_VERBOSE", "-1", GENERATION == 3 ? ",create:.*,exec," : only_execution);
  expect_output("ONEDNN_VERBOSE", "3", GENERATION == 3 ? "^$" : ",create.*,exec,");
  expect_output("ONEDNN_VERBOSE", "1,none", GENERATION == 3 ? "^$" : only_execution);
  expect_output("ONEDNN_VERBOSE", "2,0,1", GENERATION == 3 ? only_execution : ",create.*,exec,");
}

#if GENERATION == 3
TEST_F(VerboseVariable, FilterChoosesThePrimitives) {
  for (const char* value : {"1,filter=REORD", "filter=pool|^re.*r$,1", "1,filter=prim",
                            "1,filter=", "1,filter=pool,filter=reo"})
    expect_output("ONEDNN_VERBOSE", value, "exec_time\n[^\n]*,exec,cpu,reorder,");
  for (const char* value : {"2,filter=pool", "2,filter=conv|matmul", "filter=reorder"})
    expect_output("ONEDNN_VERBOSE", value, "^$");
  expect_output("ONEDNN_VERBOSE", "1,filter=(", "filter is not understood.*,exec,");
}

TEST_F(Verbose, ProfilingIsReported) {
  for (const int level : {2, 1, 0}) {
    int enabled = -1;
    EXPECT_OK(dnnl_set_verbose(level));
    EXPECT_OK(dnnl_verbose_profiling_enabled(&enabled));
    EXPECT_EQ(enabled, level != 0 ? 1 : 0);
  }
}
#endif

}  // namespace
}  // namespace pool::test
