// Test fixtures that run once for each generation.
#pragma once

#include <gtest/gtest.h>

#include "onednn/driver/problems.hpp"

namespace pool::test::onednn {

const Library& our_library(int generation);
const Library& real_library(int generation);
// Those whose real library the build found.
std::vector<int> compared_generations(int oldest = 1);

class OurLibrary : public testing::TestWithParam<int> {
 protected:
  const int generation = GetParam();
  const Library& ours = our_library(generation);
};

class BothLibraries : public OurLibrary {
 protected:
  const Library& theirs = real_library(generation);

  // Ends a loop over seeds before its report grows too long to read.
  static bool has_failed_enough() {
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count() >= 5;
  }
};

}  // namespace pool::test::onednn

#define POOL_FOR_GENERATIONS(suite, generations)                    \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite);             \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(generations), \
                           testing::PrintToStringParamName())
