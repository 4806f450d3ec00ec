// A host that has neither libpool nor OpenMP linked in loads a library, uses it and unloads it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <thread>

#include "guest/job.hpp"

namespace pool::test {
namespace {

int64_t count_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

void use_and_unload(const char* path) {
  ASSERT_EQ(dlsym(RTLD_DEFAULT, "omp_get_max_threads"), nullptr) << "the host has OpenMP";
  void* const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(library, nullptr) << dlerror();
  Job job;
  job.desc.thread_count = 2;
  EXPECT_TRUE(
      job.succeeds_with(reinterpret_cast<decltype(pool_compute)*>(dlsym(library, "pool_compute"))));
  EXPECT_GE(count_threads(), 3) << "OpenMP started no thread";
  EXPECT_EQ(dlclose(library), 0);
}

// A thread that ends wakes its OpenMP workers, so a crash does not depend on how they wait.
TEST(Unloading, LeavesOpenMpsThreadsTheirCode) {
  for (int round = 0; round < 2; ++round) std::thread(use_and_unload, POOL_LIBRARY).join();
}

}  // namespace
}  // namespace pool::test
