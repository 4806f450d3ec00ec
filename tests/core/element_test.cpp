// The conversions and post-op formulas that everything else is compared with.
#include "common/element.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "common/post_ops.hpp"

namespace pool::test {
namespace {

using enum DataType;

double value_of(DataType type, uint16_t bits) { return load_element(type, &bits, 0); }

uint16_t bits_of(DataType type, double value) {
  uint16_t bits = 0;
  store_element(type, &bits, 0, value);
  return bits;
}

double stored(DataType type, double value) {
  char unaligned[17];
  store_element(type, unaligned + 1, 1, value);
  return load_element(type, unaligned + 1, 1);
}

TEST(Elements, ShortFloatsHaveTheirStandardValues) {
  EXPECT_EQ(value_of(f16, 0x0001), 0x1p-24);
  EXPECT_EQ(value_of(f16, 0x0400), 0x1p-14);
  EXPECT_EQ(value_of(f16, 0x3555), 0x1.554p-2);
  EXPECT_EQ(value_of(f16, 0xfbff), traits(f16).lowest);
  EXPECT_EQ(value_of(f16, 0xfc00), -INFINITY);
  EXPECT_TRUE(std::isnan(value_of(f16, 0x7c01)));
  EXPECT_EQ(value_of(bf16, 0x3fc0), 1.5);
  EXPECT_EQ(value_of(bf16, 0xff7f), traits(bf16).lowest);
}

TEST(Elements, EveryShortFloatRoundsOnceToNearestEven) {
  for (const auto& [type, infinity, overflow] :
       {std::tuple{f16, 0x7c00, 0x1p16}, std::tuple{bf16, 0x7f80, 0x1p128}}) {
    for (int bits = 0; bits < infinity; ++bits) {
      const double value = value_of(type, bits);
      const double middle =
          (value + (bits + 1 == infinity ? overflow : value_of(type, bits + 1))) / 2;
      const std::array<int, 4> actual = {
          bits_of(type, -value), bits_of(type, std::nextafter(middle, 0)), bits_of(type, middle),
          bits_of(type, std::nextafter(middle, INFINITY))};
      ASSERT_EQ(actual, (std::array{bits | 0x8000, bits, bits + bits % 2, bits + 1}));
    }
    EXPECT_EQ(bits_of(type, DBL_MAX), infinity);
    EXPECT_EQ(bits_of(type, DBL_TRUE_MIN), 0);
    EXPECT_TRUE(std::isnan(stored(type, std::bit_cast<double>(0x7ff0000000000001))));
  }
}

TEST(Elements, IntegersRoundToEvenAndSaturate) {
  for (const DataType type : {s32, s16, s8, u8}) {
    EXPECT_EQ(stored(type, 2.5), 2);
    EXPECT_EQ(stored(type, 3.5), 4);
    EXPECT_EQ(stored(type, -2.5), type == u8 ? 0 : -2);
    EXPECT_EQ(stored(type, INFINITY), traits(type).highest);
    EXPECT_EQ(stored(type, -1e30), traits(type).lowest);
    EXPECT_EQ(stored(type, NAN), type == s32 ? INT32_MIN : 0);
  }
  EXPECT_EQ(stored(s32, 16777217), 16777217);
  EXPECT_EQ(round_to_integer(-2.5, Ties::away_from_zero), -3);
}

TEST(Elements, IndicesKeepAllTheirBits) {
  int64_t storage[2] = {};
  for (const auto& [type, index] :
       {std::pair<DataType, int64_t>{u8, 255}, {s32, INT32_MAX}, {s64, INT64_MAX}, {s64, -1}}) {
    store_index(type, storage, 1, index);
    EXPECT_EQ(load_index(type, storage, 1), index);
  }
}

// With x = -0.75, alpha = 0.5, beta = 2, y = 3 and a false condition.
TEST(PostOps, GiveKnownValues) {
  using enum Operation;
  const std::pair<Operation, double> cases[] = {{relu, -0.375},
                                                {tanh, -0.635148952},
                                                {elu, -0.263816724},
                                                {square, 0.5625},
                                                {abs, 0.75},
                                                {linear, 1.625},
                                                {soft_relu, 1.04624653},
                                                {logistic, 0.320821301},
                                                {exp, 0.472366553},
                                                {gelu_tanh, -0.170039445},
                                                {gelu_erf, -0.169970514},
                                                {swish, -0.30550005},
                                                {clip, 0.5},
                                                {pow, 0.28125},
                                                {round, -1},
                                                {mish, -0.276494715},
                                                {hard_sigmoid, 1},
                                                {hard_swish, -0.75},
                                                {add, 2.25},
                                                {subtract, -3.75},
                                                {multiply, -2.25},
                                                {divide, -0.25},
                                                {max, 3},
                                                {min, -0.75},
                                                {greater_equal, 0},
                                                {greater, 0},
                                                {less_equal, 1},
                                                {less, 1},
                                                {equal, 0},
                                                {not_equal, 1},
                                                {select, 3}};
  PostOp post_op;
  post_op.alpha = 0.5;
  post_op.beta = 2;
  post_op.scale = 2;
  for (const auto& [operation, expected] : cases) {
    post_op.operation = operation;
    EXPECT_NEAR(evaluate(post_op, -0.75, 3, 0), expected * (takes_operand(operation) ? 1 : 2), 1e-8)
        << "operation " << static_cast<int>(operation);
  }
  post_op.operation = soft_relu;
  EXPECT_EQ(evaluate(post_op, 1e30, 0, 0), 2e30);
  post_op.operation = sqrt;
  EXPECT_EQ(evaluate(post_op, 9, 0, 0), 6);
  post_op.operation = log;
  EXPECT_NEAR(evaluate(post_op, 2, 0, 0), 1.386294361, 1e-8);
}

}  // namespace
}  // namespace pool::test
