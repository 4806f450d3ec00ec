// Booleans, the wide and unsigned integers, and f8.
#include <cmath>
#include <limits>

#include "native/typed.hpp"

namespace pool::test {
namespace {

using Bytes = std::vector<uint8_t>;

template <class T>
void expect_exact_at_the_limits(uint32_t type) {
  SCOPED_TRACE(type);
  using Row = std::vector<T>;
  constexpr T low = std::numeric_limits<T>::min();
  constexpr T high = std::numeric_limits<T>::max();
  const Row x = {high - 2, high, low + 2, low, high - 1, high, low + 1, low};
  pool_desc_t away = pairs(POOL_MEAN);
  away.ties = POOL_TIES_AWAY_FROM_ZERO;
  for_each_isa([&] {
    EXPECT_EQ(pool_row(pairs(POOL_MAX), type, x), (Row{high, low + 2, high, low + 1}));
    EXPECT_EQ(pool_row(pairs(POOL_MIN), type, x), (Row{high - 2, low, high - 1, low}));
    EXPECT_EQ(pool_row(pairs(POOL_MEAN), type, x), (Row{high - 1, low + 1, high - 1, low}));
    EXPECT_EQ(pool_row(away, type, x), (Row{high - 1, low + 1, high, low < 0 ? low : 1}));
    EXPECT_EQ(pool_row(pairs(POOL_SUM), type, x),
              (Row{high, low < 0 ? low : 2, high, low < 0 ? low : 1}));
  });
}

TEST(Integers, AreExactAtTheirLimits) {
  expect_exact_at_the_limits<uint16_t>(POOL_U16);
  expect_exact_at_the_limits<uint32_t>(POOL_U32);
  expect_exact_at_the_limits<int64_t>(POOL_S64);
  expect_exact_at_the_limits<uint64_t>(POOL_U64);
}

TEST(Integers, SumIntoWiderTypes) {
  const pool_desc_t sum = pairs(POOL_SUM);
  for_each_isa([&] {
    EXPECT_EQ(pool_row<uint16_t>(sum, POOL_U8, Bytes{255, 254}, POOL_U16)[0], 509);
    EXPECT_EQ(pool_row<uint32_t>(sum, POOL_BOOL, Bytes{1, 1}, POOL_U32)[0], 2U);
    EXPECT_EQ(pool_row<int64_t>(sum, POOL_U32, std::vector{UINT32_MAX, 2U}, POOL_S64)[0],
              (int64_t{1} << 32) + 1);
    EXPECT_EQ(pool_row<uint64_t>(sum, POOL_S64, Shape{INT64_MAX, INT64_MAX, -3, 1}, POOL_U64),
              (std::vector<uint64_t>{UINT64_MAX - 1, 0}));
  });
}

TEST(Booleans, DilateErodeAndVote) {
  const Bytes mask = {0, 0, 1, 0, 0, 0, 1, 1, 1};
  const auto slide = [&](uint32_t reduction) {
    return pool_row(desc_of(reduction, {.kernel = 3, .padding = 1}), POOL_BOOL, mask);
  };
  for_each_isa([&] {
    EXPECT_EQ(slide(POOL_MAX), (Bytes{0, 1, 1, 1, 0, 1, 1, 1, 1}));
    EXPECT_EQ(slide(POOL_SUM), slide(POOL_MAX));
    EXPECT_EQ(slide(POOL_MIN), (Bytes{0, 0, 0, 0, 0, 0, 0, 1, 1}));
    EXPECT_EQ(slide(POOL_MEAN), (Bytes{0, 0, 0, 0, 0, 0, 1, 1, 1}));
  });
}

// Any other byte would be undefined behaviour in a caller's bool.
TEST(Booleans, AreOnlyEverStoredAsZeroOrOne) {
  for_each_isa([] {
    for (uint32_t reduction = POOL_MAX; reduction <= POOL_LP; ++reduction) {
      for (uint32_t convention = 0; convention <= POOL_CONVENTION_TENSORFLOW; ++convention) {
        SCOPED_TRACE(testing::Message() << reduction << " by " << convention);
        // The first windows hold only padding.
        pool_desc_t desc =
            desc_of(reduction, {.kernel = 3, .padding = 4, .convention = convention});
        desc.power = 1;
        desc.divisor_override = convention % 2;
        for (const Bytes& results :
             {pool_row(desc, POOL_BOOL, Bytes(100, 1)),
              pool_row<uint8_t>(desc, POOL_U8, Bytes(100, 200), POOL_BOOL),
              pool_row<uint8_t>(desc, POOL_F32, Values{9, INFINITY, -5, -INFINITY, NAN},
                                POOL_BOOL)}) {
          for (const uint8_t result : results) ASSERT_LE(result, 1);
        }
      }
    }
  });
}

TEST(Booleans, AreUnpooled) {
  pool_desc_t desc = pairs(POOL_MAX);
  desc.operation = POOL_UNPOOL;
  desc.indices = POOL_INDICES_PLANE;
  const pool_tensor_t input = tensor_of({1, 1, 2}, POOL_LAYOUT_PLAIN, POOL_BOOL);
  const pool_tensor_t output = tensor_of({1, 1, 4}, POOL_LAYOUT_PLAIN, POOL_BOOL);
  const Bytes x = {1, 1};
  Shape indices = {1, 2};
  Bytes y(4, 77);
  ASSERT_EQ(pool_compute(&desc, &input, x.data(), &output, y.data(), indices.data()), POOL_SUCCESS);
  EXPECT_EQ(y, (Bytes{0, 1, 1, 0}));
}

TEST(Float8, IsRoundedOnceToEven) {
  for_each_isa([] {
    // 1, 1.25, 1.25, 1.5 and 1, 1.125, 1.125, 1.25: each mean is a tie.
    EXPECT_EQ(pool_row(pairs(POOL_MEAN), POOL_F8_E5M2, Bytes{0x3c, 0x3d, 0x3d, 0x3e}),
              (Bytes{0x3c, 0x3e}));
    EXPECT_EQ(pool_row(pairs(POOL_MEAN), POOL_F8_E4M3, Bytes{0x38, 0x39, 0x39, 0x3a}),
              (Bytes{0x38, 0x3a}));
  });
}

TEST(Float8, HasItsFormatsRange) {
  const pool_desc_t copy = desc_of(POOL_MAX, {});
  for_each_isa([&] {
    EXPECT_EQ(pool_row<float>(copy, POOL_F8_E5M2, Bytes{0x01, 0x7b, 0xfc}, POOL_F32),
              (Values{0x1p-16, 57344, -INFINITY}));
    EXPECT_EQ(pool_row<float>(copy, POOL_F8_E4M3, Bytes{0x01, 0x78, 0xfe}, POOL_F32),
              (Values{0x1p-9, 256, -448}));
    const Values large = {464, 465, 1e6, INFINITY};
    EXPECT_EQ(pool_row<uint8_t>(copy, POOL_F32, large, POOL_F8_E5M2),
              (Bytes{0x5f, 0x5f, 0x7c, 0x7c}));
    EXPECT_EQ(pool_row<uint8_t>(copy, POOL_F32, large, POOL_F8_E4M3),
              (Bytes{0x7e, 0x7f, 0x7f, 0x7f}));
  });
}

}  // namespace
}  // namespace pool::test
