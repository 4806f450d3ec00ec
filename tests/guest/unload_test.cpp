// A host that has neither libpool nor OpenMP linked in loads a library, uses it and unloads it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "guest/job.hpp"

namespace pool::test {
namespace {

int64_t count_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

TEST(Unloading, LeavesOpenMpsThreadsTheirCode) {
  ASSERT_EQ(dlsym(RTLD_DEFAULT, "omp_get_max_threads"), nullptr) << "the host has OpenMP";
  setenv("OMP_WAIT_POLICY", "active", 1);  // a sleeping thread would not miss its code
  void* const library = dlopen(POOL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(library, nullptr) << dlerror();
  const void* const open_mp_code = dlsym(library, "omp_get_max_threads");

  Job job;
  job.desc.thread_count = 2;
  EXPECT_TRUE(
      job.succeeds_with(reinterpret_cast<decltype(pool_compute)*>(dlsym(library, "pool_compute"))));
  EXPECT_GE(count_threads(), 2);

  EXPECT_EQ(dlclose(library), 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  Dl_info owner;
  EXPECT_NE(dladdr(open_mp_code, &owner), 0) << "OpenMP is gone, but its threads are not";
}

}  // namespace
}  // namespace pool::test
