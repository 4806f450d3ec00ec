// Which builds of oneDNN the preload takes pooling from.
#include <dlfcn.h>

#include "onednn/examples.hpp"

namespace pool::test::onednn {
namespace {

enum Runtime : unsigned { sequential = 1, open_mp = 2, tbb = 4, thread_pool = 8, sycl = 512 };
enum Engine : int { cpu = 1, gpu = 2 };

bool is_taken_from(int major, Runtime runtime, Engine engine) {
  const Library& library = real_library(2);
  const Primitive pooling(library, row_pooling(max, 2, 2, 2));
  const Object primitive = library.create("primitive", "primitive_create", pooling.get());
  std::array<float, 2> source = {1, 2};
  float result = 0;
  const Object from = library.memory(pooling.tensor_descriptor(query::source), source.data());
  const Object to = library.memory(pooling.tensor_descriptor(query::destination), &result);
  const std::array<Argument, 2> arguments = {
      {{argument::source, from.get()}, {argument::destination, to.get()}}};

  const auto disguise_as = reinterpret_cast<void* (*)(int, unsigned, int)>(
      dlsym(dlopen(POOL_DISGUISE, RTLD_NOW | RTLD_LOCAL), "disguise_as"));
  const auto execute = reinterpret_cast<int (*)(void*, void*, int, const Argument*)>(
      dlsym(RTLD_DEFAULT, "dnnl_primitive_execute"));
  const int status =
      execute(primitive.get(), disguise_as(major, runtime, engine), 2, arguments.data());
  EXPECT_EQ(status, result == 2 ? success : 77);
  return result == 2;
}

TEST(Builds, WithSynchronousCpuStreamsAreServed) {
  EXPECT_TRUE(is_taken_from(2, open_mp, cpu));
  EXPECT_TRUE(is_taken_from(2, sequential, cpu));
  EXPECT_TRUE(is_taken_from(2, tbb, cpu));
}

TEST(Builds, OfOtherKindsAreLeftAlone) {
  EXPECT_FALSE(is_taken_from(2, open_mp, gpu));
  EXPECT_FALSE(is_taken_from(2, thread_pool, cpu));
  EXPECT_FALSE(is_taken_from(2, sycl, cpu));
  EXPECT_FALSE(is_taken_from(1, open_mp, cpu));
  EXPECT_FALSE(is_taken_from(4, open_mp, cpu));
}

}  // namespace
}  // namespace pool::test::onednn
