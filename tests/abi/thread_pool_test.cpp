// What an asynchronous pool adds to the rules of an execution. tests/onednn/clients has the rest.
#include "abi/client.hpp"
#include "support/thread_pools.hpp"

namespace pool::test {
namespace {

class AsynchronousPool : public Client {
 protected:
  void SetUp() override { stream = make(dnnl_threadpool_interop_stream_create, engine, &threads); }

  OrderedPool threads;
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

TEST_F(AsynchronousPool, RunsAfterTheProgramsJobsAndBeforeExecuteReturns) {
  std::array<float, 32> input{};
  std::array<float, 32> output{};
  threads.parallel_for(1, [&](int, int) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));  // lets a wrong order show
    input.fill(4);
  });
  EXPECT_OK(execute(reorder(source, source), {{DNNL_ARG_FROM, memory(source, input.data())},
                                              {DNNL_ARG_TO, memory(source, output.data())}}));
  EXPECT_EQ(output[31], 4);
  EXPECT_OK(dnnl_stream_wait(stream));
  EXPECT_EQ(threads.waits, 0);
}

TEST_F(AsynchronousPool, PrintsTheVerboseLine) {
  EXPECT_OK(dnnl_set_verbose(1));
  testing::internal::CaptureStdout();
  EXPECT_OK(execute(reorder(source, source),
                    {{DNNL_ARG_FROM, memory(source)}, {DNNL_ARG_TO, memory(source)}}));
  EXPECT_OK(dnnl_set_verbose(0));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, ",exec,cpu,reorder,",
                      testing::internal::GetCapturedStdout());
}

}  // namespace
}  // namespace pool::test
