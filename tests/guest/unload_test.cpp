// A host that does not have libpool linked in loads a library, uses it and unloads it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include "guest/job.hpp"
#include "support/process.hpp"

namespace pool::test {
namespace {

TEST(Unloading, LeavesTheThreadsTheirCode) {
  for (int round = 0; round < 2; ++round) {
    void* const library = dlopen(POOL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
    EXPECT_EQ(dlsym(library, "omp_get_max_threads"), nullptr) << "it brings OpenMP";
    void* const compute = dlsym(library, "pool_compute");

    Job job;
    job.desc.thread_count = 2;
    EXPECT_TRUE(job.succeeds_with(reinterpret_cast<decltype(pool_compute)*>(compute)));
    EXPECT_EQ(other_threads().size(), 1);

    EXPECT_EQ(dlclose(library), 0);
    Dl_info owner;
    EXPECT_NE(dladdr(compute, &owner), 0) << "the library is gone, but its threads are not";
  }
}

}  // namespace
}  // namespace pool::test
