// What an asynchronous pool adds to the rules of an execution. tests/onednn/clients has the rest.
#include "abi/client.hpp"
#include "support/thread_pools.hpp"

namespace pool::test {
namespace {

class AsynchronousPool : public Client {
 protected:
  void SetUp() override { stream = make(dnnl_threadpool_interop_stream_create, engine, &threads); }

  DeferringPool threads;
};

TEST_F(AsynchronousPool, BadBuffersAreRefusedAtOnce) {
  Memory* const shared = memory(source);
  EXPECT_INVALID(execute(
      create({.source = source, .destination = destination, .pass = dnnl_forward_inference}),
      {{DNNL_ARG_SRC, shared}, {DNNL_ARG_DST, shared}}));
  EXPECT_INVALID(execute(reorder(source, source),
                         {{DNNL_ARG_FROM, shared}, {DNNL_ARG_TO, memory(source, nullptr)}}));
  EXPECT_EQ(threads.jobs, 0);
}

TEST_F(AsynchronousPool, JobOutlivesThePrimitiveAndItsMemoryObjects) {
  std::array<float, 32> input{};
  std::array<float, 8> output{};
  input.fill(4);
  Memory* between = nullptr;
  EXPECT_OK(dnnl_memory_create(&between, source, engine, DNNL_MEMORY_ALLOCATE));
  EXPECT_OK(execute(reorder(source, source),
                    {{DNNL_ARG_FROM, memory(source, input.data())}, {DNNL_ARG_TO, between}}));
  Primitive* pooling = nullptr;
  EXPECT_OK(dnnl_pooling_forward_primitive_desc_create(&created, engine, dnnl_forward_inference,
                                                       dnnl_pooling_max, source, destination, twos,
                                                       twos, zeros, zeros, zeros, nullptr));
  EXPECT_OK(dnnl_primitive_create(&pooling, created));
  const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, between},
                                       {DNNL_ARG_DST, memory(destination, output.data())}};
  EXPECT_OK(dnnl_primitive_execute(pooling, stream, 2, arguments));
  destroy(pooling);
  destroy(created);
  destroy(between);
  EXPECT_EQ(output[7], 0);
  EXPECT_OK(dnnl_stream_wait(stream));
  EXPECT_EQ(output[7], 4);
}

TEST_F(AsynchronousPool, VerboseLineComesWhenTheWorkIsDone) {
  EXPECT_OK(dnnl_set_verbose(1));
  testing::internal::CaptureStdout();
  EXPECT_OK(execute(reorder(source, source),
                    {{DNNL_ARG_FROM, memory(source)}, {DNNL_ARG_TO, memory(source)}}));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  testing::internal::CaptureStdout();
  EXPECT_OK(dnnl_stream_wait(stream));
  EXPECT_OK(dnnl_set_verbose(0));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, ",exec,cpu,reorder,",
                      testing::internal::GetCapturedStdout());
}

}  // namespace
}  // namespace pool::test
