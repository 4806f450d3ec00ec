// A host whose data is limited, as by `ulimit -d`.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "guest/job.hpp"
#include "support/process.hpp"

namespace pool::test {
namespace {

void allow_more_data(rlim_t bytes) {
  rlimit limit{};
  ASSERT_EQ(getrlimit(RLIMIT_DATA, &limit), 0);
  limit.rlim_cur = std::stoull(status_of(gettid(), "VmData")) * 1024 + bytes;
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &limit), 0);
}

TEST(DataLimit, RefusesOnlyThePlanThatNeedsLargeScratch) {
  Job job;
  job.desc.thread_count = 1;
  pool_desc_t norm_gradient = job.desc;
  norm_gradient.operation = POOL_BACKWARD;
  norm_gradient.reduction = POOL_ROOT_MEAN_SQUARE;

  allow_more_data(3 << 19);
  void* const library = dlopen(POOL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(library, nullptr) << dlerror();
  const auto compute = reinterpret_cast<decltype(pool_compute)*>(dlsym(library, "pool_compute"));
  const auto create =
      reinterpret_cast<decltype(pool_plan_create)*>(dlsym(library, "pool_plan_create"));
  EXPECT_TRUE(job.succeeds_with(compute));
  pool_plan_t* plan = nullptr;
  EXPECT_EQ(create(&norm_gradient, &job.output, &job.input, &plan), POOL_OUT_OF_MEMORY);

  allow_more_data((std::thread::hardware_concurrency() + 1) * (rlim_t{2} << 20));
  EXPECT_EQ(create(&norm_gradient, &job.output, &job.input, &plan), POOL_SUCCESS);
}

}  // namespace
}  // namespace pool::test
