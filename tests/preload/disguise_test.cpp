// Which builds of oneDNN the preload takes pooling from.
#include <dlfcn.h>

#include "onednn/examples.hpp"
#include "support/thread_pools.hpp"

namespace pool::test::onednn {
namespace {

enum Runtime : unsigned { sequential = 1, open_mp = 2, tbb = 4, thread_pool = 8, sycl = 512 };
enum Engine : int { cpu = 1, gpu = 2 };

bool is_taken_from(int major, Runtime runtime, Engine engine, BlockingPool* pool = nullptr) {
  const Library& library = real_library(2);
  const Primitive pooling(library, row_pooling(max, 2, 2, 2));
  const Object primitive = library.create("primitive", "primitive_create", pooling.get());
  std::array<float, 2> source = {1, 2};
  float result = 0;
  const Object from = library.memory(pooling.tensor_descriptor(query::source), source.data());
  const Object to = library.memory(pooling.tensor_descriptor(query::destination), &result);
  const std::array<Argument, 2> arguments = {
      {{argument::source, from.get()}, {argument::destination, to.get()}}};

  const auto disguise_as = reinterpret_cast<void* (*)(int, unsigned, int, void*)>(
      dlsym(dlopen(POOL_DISGUISE, RTLD_NOW | RTLD_LOCAL), "disguise_as"));
  const auto execute = reinterpret_cast<int (*)(void*, void*, int, const Argument*)>(
      dlsym(RTLD_DEFAULT, "dnnl_primitive_execute"));
  const int status =
      execute(primitive.get(), disguise_as(major, runtime, engine, pool), 2, arguments.data());
  EXPECT_EQ(status, result == 2 ? success : 77);
  return result == 2;
}

TEST(Builds, WithSynchronousCpuStreamsAreServed) {
  EXPECT_TRUE(is_taken_from(2, open_mp, cpu));
  EXPECT_TRUE(is_taken_from(2, sequential, cpu));
  EXPECT_TRUE(is_taken_from(2, tbb, cpu));
}

// Before 3.11 this is what asynchronous meant: the library has to wait for its own job.
class LatePool : public BlockingPool {
 public:
  uint64_t get_flags() const override { return ASYNCHRONOUS; }
  void parallel_for(int count, const Task& task) override {
    ++jobs;
    starter_ = std::jthread([=, this] {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      run(count, task);
    });
  }

 private:
  std::jthread starter_;
};

TEST(Builds, ForAThreadPoolWithoutOrderAreWaitedFor) {
  LatePool pool;
  EXPECT_TRUE(is_taken_from(2, thread_pool, cpu, &pool));
  EXPECT_EQ(pool.jobs, 1);
  EXPECT_EQ(pool.waits, 0);  // such a pool has its destructor in that place
}

TEST(Builds, OfOtherKindsAreLeftAlone) {
  EXPECT_FALSE(is_taken_from(2, open_mp, gpu));
  EXPECT_FALSE(is_taken_from(2, sycl, cpu));
  EXPECT_FALSE(is_taken_from(1, open_mp, cpu));
  EXPECT_FALSE(is_taken_from(4, open_mp, cpu));
}

}  // namespace
}  // namespace pool::test::onednn
