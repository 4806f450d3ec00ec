// POOL_NAN_SKIP_IN_SUMS_TOO.
#include <cmath>

#include "native/typed.hpp"

namespace pool::test {
namespace {

Values pool_with(pool_desc_t desc, uint32_t nan_rule, const Values& values) {
  desc.nan_rule = nan_rule;
  return pool_row(desc, POOL_F32, values);
}

TEST(SkippedNan, AddsNothingAndIsNotCounted) {
  const Values x = {1, 3, NAN, 5, NAN, NAN};
  for_each_isa([&] {
    EXPECT_EQ(pool_with(pairs(POOL_SUM), POOL_NAN_SKIP_IN_SUMS_TOO, x), (Values{4, 5, 0}));
    EXPECT_EQ(pool_with(pairs(POOL_MAX), POOL_NAN_SKIP_IN_SUMS_TOO, x), (Values{3, 5, -INFINITY}));
    const Values means = pool_with(pairs(POOL_MEAN), POOL_NAN_SKIP_IN_SUMS_TOO, x);
    EXPECT_EQ(means[0], 2);
    EXPECT_EQ(means[1], 5);
    EXPECT_TRUE(std::isnan(means[2]));
  });
}

TEST(SkippedNan, IsTakenOffAnyDivisorButAnOverride) {
  // One window: padding, 12, NaN, 12 and an overhang.
  pool_desc_t desc = desc_of(POOL_MEAN, {.kernel = 5, .stride = 2, .rounding = POOL_ROUNDING_CEIL});
  desc.padding_before[0] = 1;
  const auto mean = [&](uint32_t divisor, int64_t divisor_override) {
    desc.divisor = divisor;
    desc.divisor_override = divisor_override;
    return pool_with(desc, POOL_NAN_SKIP_IN_SUMS_TOO, {12, NAN, 12});
  };
  for_each_isa([&] {
    EXPECT_EQ(mean(POOL_DIVISOR_WHOLE_KERNEL, 0), Values{6});
    EXPECT_EQ(mean(POOL_DIVISOR_PADDED_WINDOW, 0), Values{8});
    EXPECT_EQ(mean(POOL_DIVISOR_REAL_ELEMENTS, 0), Values{12});
    EXPECT_EQ(mean(POOL_DIVISOR_REAL_ELEMENTS, 8), Values{3});
  });
}

TEST(SkippedNan, StillSpoilsSumsUnderTheOtherRules) {
  for_each_isa([] {
    for (const uint32_t rule : {POOL_NAN_BY_CONVENTION, POOL_NAN_PROPAGATE, POOL_NAN_SKIP}) {
      EXPECT_TRUE(std::isnan(pool_with(pairs(POOL_SUM), rule, {1, NAN})[0]));
      EXPECT_TRUE(std::isnan(pool_with(pairs(POOL_MEAN), rule, {1, NAN})[0]));
    }
  });
}

}  // namespace
}  // namespace pool::test
