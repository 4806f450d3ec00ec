// Prints the name of the kernel that this CPU gets, if its result is right.
#include <cstdio>

#include "guest/job.hpp"

int main() {
  pool::test::Job job(16);
  pool_plan_t* plan = nullptr;
  const char* name = nullptr;
  if (!job.succeeds_with(pool_compute) ||
      pool_plan_create(&job.desc, &job.input, &job.output, &plan) != POOL_SUCCESS ||
      pool_plan_kernel_name(plan, &name) != POOL_SUCCESS) {
    return 1;
  }
  std::puts(name);
  pool_plan_destroy(plan);
}
