// A host loads each DLL, pools on two threads, and frees it.
#include <gtest/gtest.h>
#include <windows.h>

#include "guest/job.hpp"

namespace pool::test {
namespace {

void use_and_unload(const char* name) {
  const HMODULE library = LoadLibraryA(name);
  ASSERT_NE(library, nullptr) << name;
  void* const compute = reinterpret_cast<void*>(GetProcAddress(library, "pool_compute"));
  Job job;
  job.desc.thread_count = 2;
  EXPECT_TRUE(job.succeeds_with(reinterpret_cast<decltype(pool_compute)*>(compute))) << name;
  EXPECT_TRUE(FreeLibrary(library));
  EXPECT_EQ(GetModuleHandleA(name), library) << name << " is gone, but its threads are not";
}

TEST(Unloading, LeavesTheThreadsTheirCode) {
  for (const char* name : {"libpool.dll", "libpool3.dll", "libpool_native.dll"}) {
    use_and_unload(name);
  }
}

}  // namespace
}  // namespace pool::test
