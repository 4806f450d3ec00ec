// Lp and root mean square at the ends of the range of powers, and of floats.
#include <cmath>

#include "native/typed.hpp"

namespace pool::test {
namespace {

pool_desc_t lp(double power, int64_t kernel = 2) {
  pool_desc_t desc = desc_of(POOL_LP, {.kernel = kernel, .stride = kernel});
  desc.power = power;
  return desc;
}

TEST(Norms, OfAnInfinitePowerAreTheExtremeMagnitudes) {
  const Values x = {1, -3, -2, 5, 0, -INFINITY};
  for_each_isa([&] {
    EXPECT_EQ(pool_row(lp(INFINITY), POOL_F32, x), (Values{3, 5, INFINITY}));
    EXPECT_EQ(pool_row(lp(-INFINITY), POOL_F32, x), (Values{1, 2, 0}));
    EXPECT_TRUE(std::isnan(pool_row(lp(INFINITY), POOL_F32, Values{NAN, 1})[0]));
    EXPECT_TRUE(std::isnan(pool_row(lp(-INFINITY), POOL_F32, Values{NAN, 1})[0]));
  });
}

TEST(Norms, NeitherOverflowNorVanish) {
  for_each_isa([] {
    for (const float size : {1e-37F, 1e-25F, 0.3F, 7.0F, 1e25F, 1e37F}) {
      SCOPED_TRACE(size);
      const Values x = {size, -size, size, size};
      for (const double power : {2.0, 3.0, 100.0, 1e6}) {
        EXPECT_NEAR(pool_row(lp(power, 4), POOL_F32, x)[0] / size, std::pow(4, 1 / power), 1e-5)
            << power;
      }
      EXPECT_NEAR(pool_row(pairs(POOL_ROOT_MEAN_SQUARE), POOL_F32, x)[0] / size, 1, 1e-5);
    }
    for (const double unit : {1e-300, 1e300})
      EXPECT_NEAR(pool_row(lp(2), POOL_F64, std::vector{3 * unit, 4 * unit})[0] / unit, 5, 1e-12);
  });
}

}  // namespace
}  // namespace pool::test
