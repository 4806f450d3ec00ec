// A relinked program whose pool was written for oneDNN 3.0 to 3.10.
#include <functional>
#include <thread>

#include "abi/client.hpp"
#include "dnnl_threadpool.h"

namespace pool::test {

// As those headers lay it out: the destructor lies where later ones have wait(). Outside the
// unnamed namespace, or the compiler would know that nothing else calls these.
class OldPool {
 public:
  virtual int get_num_threads() const { return 3; }
  virtual bool get_in_parallel() const { return false; }
  virtual void parallel_for(int count, const std::function<void(int, int)>& task) {
    for (int number = 0; number < count; ++number) threads.emplace_back(task, number, count);
  }
  virtual uint64_t get_flags() const { return 1; }  // ASYNCHRONOUS
  virtual ~OldPool() { ++destructions; }

  static inline int destructions = 0;
  std::vector<std::jthread> threads;
};

namespace {

using OldAsynchronousPool = Client;

TEST_F(OldAsynchronousPool, HasFinishedWhenExecuteReturnsAndIsNeverAskedToWait) {
  OldPool threads;
  stream = make(dnnl_threadpool_interop_stream_create, engine, &threads);
  std::array<float, 32> input{};
  std::array<float, 8> output{};
  const PrimitiveDesc* const pooling =
      create({.source = source, .destination = destination, .pass = dnnl_forward_inference});
  for (int round = 1; round <= 20; ++round) {
    input.fill(round);
    EXPECT_OK(execute(pooling, {{DNNL_ARG_SRC, memory(source, input.data())},
                                {DNNL_ARG_DST, memory(destination, output.data())}}));
    ASSERT_EQ(output[7], round);
  }
  EXPECT_EQ(threads.threads.size(), 60);
  EXPECT_OK(dnnl_stream_wait(stream));
  EXPECT_EQ(OldPool::destructions, 0);
}

}  // namespace
}  // namespace pool::test
