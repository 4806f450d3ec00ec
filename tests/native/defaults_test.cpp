// Calls with default settings whose results a newcomer would take on trust.
#include <algorithm>
#include <cmath>

#include "common/element.hpp"
#include "native/typed.hpp"

namespace pool::test {
namespace {

using Bytes = std::vector<uint8_t>;
constexpr std::array layouts = {POOL_LAYOUT_PLAIN, POOL_LAYOUT_CHANNELS_LAST};

pool_desc_t global(uint32_t reduction) {
  pool_desc_t desc = desc_of(reduction, {});
  desc.window = POOL_WINDOW_GLOBAL;
  return desc;
}

TEST(Defaults, LongMeansOfBytesAreAllWritten) {
  for_each_isa([] {
    for (const uint32_t layout : layouts) {
      const pool_desc_t desc = desc_of(POOL_MEAN, {.kernel = 15});
      const pool_tensor_t input = tensor_of({1, 32, 40, 40}, layout, POOL_U8);
      const pool_tensor_t output = tensor_of({1, 32, 26, 26}, layout, POOL_U8);
      Bytes means(32 * 26 * 26);
      ASSERT_EQ(pool_compute(&desc, &input, Bytes(32 * 40 * 40, 200).data(), &output, means.data(),
                             nullptr),
                POOL_SUCCESS);
      EXPECT_EQ(std::ranges::count(means, 200), std::ssize(means));
    }
  });
}

TEST(Defaults, AnyByteButZeroIsTrue) {
  const Bytes mask = {255, 0, 0, 2};
  for_each_isa([&] {
    EXPECT_EQ(pool_row<int64_t>(global(POOL_SUM), POOL_BOOL, mask, POOL_S64)[0], 2);
    EXPECT_EQ(pool_row<float>(global(POOL_MEAN), POOL_BOOL, mask, POOL_F32)[0], 0.5F);
    EXPECT_EQ(pool_row(pairs(POOL_MAX), POOL_BOOL, mask), (Bytes{1, 1}));
    EXPECT_EQ(pool_row(pairs(POOL_MIN), POOL_BOOL, Bytes{7, 9, 0, 3}), (Bytes{1, 0}));
    EXPECT_EQ(pool_row<int64_t>(global(POOL_SUM), POOL_BOOL, Bytes(100'001, 128), POOL_S64)[0],
              100'001);
  });
}

TEST(Defaults, SamePaddingIsLeftOutOfAMeanUnlessAskedFor) {
  pool_desc_t desc = desc_of(POOL_MEAN, {.kernel = 2});
  desc.padding = POOL_PADDING_SAME_UPPER;
  const auto means = [&] {
    return compute(desc, tensor_of({1, 1, 2, 3}), {1, 2, 3, 4, 5, 6}).values;
  };
  const Values darkened = {3, 4, 2.25, 2.25, 2.75, 1.5};
  EXPECT_EQ(means(), (Values{3, 4, 4.5, 4.5, 5.5, 6}));
  desc.divisor = POOL_DIVISOR_PADDED_WINDOW;
  EXPECT_EQ(means(), darkened);
  desc.divisor = POOL_DIVISOR_BY_CONVENTION;
  desc.convention = POOL_CONVENTION_ONEDNN;
  EXPECT_EQ(means(), darkened);
}

TEST(Defaults, AMeanThatFitsIsFound) {
  for_each_isa([] {
    EXPECT_EQ(pool_row(global(POOL_MEAN), POOL_F32, Values(4, -3e38F))[0], -3e38F);
    EXPECT_EQ(pool_row(global(POOL_MEAN), POOL_F64, std::vector(4, 1e308))[0], 1e308);
    EXPECT_EQ(pool_row(global(POOL_MEAN), POOL_BF16, std::vector<uint16_t>(70'000, 0x7f00))[0],
              0x7f00);
    // Its neighbours keep their own results, however small.
    EXPECT_EQ(pool_row(pairs(POOL_MEAN), POOL_F32,
                       Values{0x1p-149F, 0x3p-149F, 3e38F, 3e38F, INFINITY, 1}),
              (Values{0x2p-149F, 3e38F, INFINITY}));
    pool_desc_t skipping = global(POOL_MEAN);
    skipping.nan_rule = POOL_NAN_SKIP_IN_SUMS_TOO;
    EXPECT_EQ(pool_row(skipping, POOL_F32, Values{3e38F, NAN, 3e38F})[0], 3e38F);
  });
}

// Also run under valgrind, which raises no floating-point flags.
TEST(Defaults, ANormThatFitsIsFound) {
  for_each_isa([] {
    for (const float size : {1e30F, 1e-30F})
      EXPECT_FLOAT_EQ(pool_row(global(POOL_ROOT_MEAN_SQUARE), POOL_F32, Values(40, size))[0], size);
  });
}

// Each count of ones gives a mean so near a tie of the type that a quotient in f32 lands on it.
TEST(Defaults, MeansOfLongWindowsOfHalvesAreRoundedOnce) {
  for (const auto& [code, type, length] : {std::tuple(POOL_F16, DataType::f16, 111 * 113),
                                           std::tuple(POOL_BF16, DataType::bf16, 333 * 335)}) {
    const auto rounded = [type = type](double value) {
      uint16_t bits = 0;
      store_element(type, &bits, 0, value);
      return bits;
    };
    int hard_cases = 0;
    for (int ones = 0; ones < length && hard_cases < 3; ++ones) {
      const double mean = static_cast<double>(ones) / length;
      if (rounded(mean) == rounded(static_cast<float>(mean))) continue;
      ++hard_cases;
      std::vector<uint16_t> values(length);
      std::fill_n(values.begin(), ones, rounded(1));
      for (const uint32_t nan_rule : {POOL_NAN_BY_CONVENTION, POOL_NAN_SKIP_IN_SUMS_TOO}) {
        pool_desc_t desc = global(POOL_MEAN);
        desc.nan_rule = nan_rule;
        for_each_isa(
            [&, code = code] { EXPECT_EQ(pool_row(desc, code, values)[0], rounded(mean)); });
      }
    }
    EXPECT_GT(hard_cases, 0);
  }
}

}  // namespace
}  // namespace pool::test
