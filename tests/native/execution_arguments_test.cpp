// A bad pool_execution_t or part gets a status and a message, and nothing is written.
#include "native/workloads.hpp"

namespace pool::test {
namespace {

TEST(ExecutionArguments, AreCheckedForTheWholeAndForAPart) {
  using Execution = pool_execution_t;
  const struct {
    const char* cause;
    void (*spoil)(Execution&);
  } flaws[] = {
      {"struct_size", [](Execution& e) { e.struct_size = 0; }},
      {"struct_size", [](Execution& e) { e.struct_size = offsetof(Execution, pool); }},
      {"thread count", [](Execution& e) { e.thread_count = -1; }},
      {"thread count", [](Execution& e) { e.thread_count = 1025; }},
      {"input has no data", [](Execution& e) { e.input_data = nullptr; }},
      {"output has no data", [](Execution& e) { e.output_data = nullptr; }},
      {"indices is null", [](Execution& e) { e.indices = nullptr; }},
      {"overlaps the input", [](Execution& e) { e.input_data = e.output_data; }},
      {"overlaps the indices", [](Execution& e) { e.output_data = e.indices; }},
  };
  Workload workload = divisible_workload();
  for (const auto& flaw : flaws) {
    Execution execution = workload.blank_execution();
    const std::string blank = workload.bits();
    flaw.spoil(execution);
    EXPECT_TRUE(refuses(pool_plan_run(workload.plan(), &execution), flaw.cause));
    EXPECT_TRUE(refuses(pool_plan_run_part(workload.plan(), &execution, 1), flaw.cause));
    EXPECT_TRUE(workload.bits() == blank) << flaw.cause;
  }
}

TEST(ExecutionArguments, NullPointersAndPartsOutOfRange) {
  Workload workload = divisible_workload();
  const pool_plan_t* plan = workload.plan();
  const pool_execution_t execution = workload.blank_execution();
  const std::string blank = workload.bits();
  int64_t count = 77;
  EXPECT_TRUE(refuses(pool_plan_run(nullptr, &execution), "plan is null"));
  EXPECT_TRUE(refuses(pool_plan_run(plan, nullptr), "execution is null"));
  EXPECT_TRUE(refuses(pool_plan_run_part(nullptr, &execution, 0), "plan is null"));
  EXPECT_TRUE(refuses(pool_plan_run_part(plan, nullptr, 0), "execution is null"));
  EXPECT_TRUE(refuses(pool_plan_part_count(nullptr, &count), "plan is null"));
  EXPECT_TRUE(refuses(pool_plan_part_count(plan, nullptr), "count is null"));
  for (const int64_t part : Shape{-1, workload.part_count(), INT64_MAX})
    EXPECT_TRUE(refuses(pool_plan_run_part(plan, &execution, part), "part must be from 0"));
  EXPECT_EQ(count, 77);
  EXPECT_TRUE(workload.bits() == blank);
}

TEST(ExecutionArguments, OfALaterReleaseAreTakenWhileTheirNewFieldsAreZero) {
  Workload workload = divisible_workload();
  struct {
    pool_execution_t execution;
    int64_t added;
  } later = {workload.blank_execution(), 0};
  later.execution.struct_size = sizeof later;
  EXPECT_EQ(pool_plan_run(workload.plan(), &later.execution), POOL_SUCCESS);
  later.added = 1;
  EXPECT_TRUE(
      refuses(pool_plan_run(workload.plan(), &later.execution), "does not know", POOL_UNSUPPORTED));
}

}  // namespace
}  // namespace pool::test
