// Blocks, filters and rolling windows, through arrays.h and arrays.hpp.
#include "pool/arrays.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "cpu/base/isa.hpp"
#include "native/array_case.hpp"

namespace pool::test {
namespace {

using libpool::Array;
using libpool::Placement;
using libpool::Statistic;

// The instruction sets take turns.
void check_cases(uint64_t first_seed, int count, int64_t most_elements, bool is_plain = false) {
  const Isa usual = effective_isa();
  for (uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    set_isa_cap(std::min(usual, std::array{Isa::scalar, Isa::avx2, Isa::avx512}[seed % 3]));
    Random random(seed);
    ArrayCase each(random, most_elements, is_plain);
    const std::string error = each.run() == POOL_SUCCESS ? each.check(random) : pool_last_error();
    EXPECT_EQ(error, "") << "seed " << seed << ": " << each.describe();
  }
  set_isa_cap(usual);
}

TEST(Arrays, AgreeWithTheDefinition) { check_cases(0, 1500, 300); }

TEST(Arrays, AgreeWithTheDefinitionOverManyTiles) { check_cases(10'000, 300, 60'000); }

TEST(Arrays, AgreeWithTheDefinitionAsLayers) { check_cases(20'000, 200, 100'000, true); }

TEST(Arrays, HaveTheSameBitsOnAnyThreads) {
  int64_t jobs = 0;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    ArrayCase each(random, 200'000, seed % 2 == 0);
    each.windows.thread_count = 1;
    ASSERT_EQ(each.run(), POOL_SUCCESS);
    const std::vector<std::byte> alone = each.output->memory;
    for (const bool lends_pool : {false, true}) {
      std::ranges::fill(each.output->memory, std::byte{0x42});
      each.windows.thread_count = 5;
      each.windows.pool = &jobs;
      if (lends_pool) {
        each.windows.run_tasks = [](void* pool, int64_t count, pool_task_t task, void* context) {
          ++*static_cast<int64_t*>(pool);
          while (count > 0) task(context, --count);
        };
      }
      ASSERT_EQ(each.run(), POOL_SUCCESS);
      EXPECT_TRUE(each.output->memory == alone) << each.describe();
    }
  }
  EXPECT_GT(jobs, 0);
}

TEST(Arrays, KeepTheSpreadOfLargeNumbers) {
  std::vector<double> series(300), variances(300);
  for (int at = 0; at < 300; ++at) series[at] = 1e9 + at % 2;
  series[100] = 1e30;
  reduce({.size = {20},
          .statistic = Statistic::variance,
          .placement = Placement::trailing,
          .min_count = 20},
         Array<double>(series, {300}), Array<double>(variances, {300}));
  EXPECT_TRUE(std::isnan(variances[18]));
  for (const int at : {19, 99, 120, 299}) EXPECT_EQ(variances[at], 0.25) << at;
}

TEST(Arrays, FindMeansWhoseSumsLeaveTheRange) {
  // The larger array is a pooling layer for a mean.
  for (const int64_t length : {8, 200'000}) {
    std::vector<double> series(length, 3), results(length / 2);
    std::ranges::copy(std::array{1e308, 1.5e308, 3e-200, 4e-200, 5e-324, 5e-324}, series.end() - 6);
    const auto last_four = [&](Statistic statistic) {
      reduce({.size = {2}, .statistic = statistic}, Array<double>(series, {length}),
             Array<double>(results, {length / 2}));
      return results.end() - 4;
    };
    const double means[] = {3, 1.25e308, 3.5e-200, 5e-324};
    const double roots[] = {3, std::sqrt(1.625) * 1e308, std::sqrt(12.5) * 1e-200, 5e-324};
    for (int at = 0; at < 4; ++at) {
      EXPECT_NEAR(last_four(Statistic::mean)[at] / means[at], 1, 1e-15) << length << ", " << at;
      EXPECT_NEAR(last_four(Statistic::root_mean_square)[at] / roots[at], 1, 1e-15)
          << length << ", " << at;
    }
  }
}

TEST(Arrays, FindMediansAndSpreadsAtTheEndsOfTheRange) {
  const double series[] = {1e308, 1e308, 1e308, 0,       3e200,    0, 0, 3e-200,
                           0,     0,     3e153, 1.2e154, 0x1p-537, 0, 0};
  double results[5];
  const auto each_block = [&](Statistic statistic) {
    reduce({.size = {3}, .statistic = statistic}, Array<const double>(series, {15}),
           Array<double>(results, {5}));
    return results;
  };
  EXPECT_EQ(each_block(Statistic::median)[0], 1e308);
  EXPECT_EQ(each_block(Statistic::deviation)[0], 0);
  EXPECT_DOUBLE_EQ(results[1], std::sqrt(2) * 1e200);
  EXPECT_DOUBLE_EQ(results[2], std::sqrt(2) * 1e-200);
  EXPECT_EQ(each_block(Statistic::variance)[1], HUGE_VAL);
  EXPECT_DOUBLE_EQ(results[3], 2.6e307);
  // Its square is exact, and only the mean of the squares vanishes.
  reduce({.size = {3}, .statistic = Statistic::root_mean_square},
         Array<const double>(series + 12, {3}, {1}), Array<double>(results, {1}, {1}));
  EXPECT_DOUBLE_EQ(results[0], 0x1p-537 / std::sqrt(3));
}

TEST(Arrays, GiveTheFillForNanInIntegers) {
  const float heights[] = {NAN, 4, 6, 8};
  int16_t means[2] = {};
  reduce({.size = {2}}, Array<const float>(heights, {4}), Array<int16_t>(means, {2}),
         {.fill = -9999});
  EXPECT_EQ(means[0], -9999);
  EXPECT_EQ(means[1], 7);
}

TEST(Arrays, TakeHolesAndViewsFromCpp) {
  const int16_t heights[] = {7, -9999, 30, 5, 20, 10};
  const libpool::Windows windows = {.size = {2, 2}};
  EXPECT_EQ(windows.result_shape({2, 3}), (std::vector<int64_t>{1, 2}));
  int16_t means[2] = {};
  reduce(windows, Array<const int16_t>(heights + 5, {2, 3}, {-3, -1}),
         Array<int16_t>(means, {1, 2}), {.nodata = -9999, .fill = -9999});
  EXPECT_EQ(means[0], 20);
  EXPECT_EQ(means[1], 6);
  EXPECT_THROW(Array<int16_t>(means, {3}), libpool::Error);
}

struct Call {
  uint8_t from[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  uint8_t to[8] = {};
  pool_windows_t windows =
      libpool::Windows{.size = {2, 2}, .statistic = Statistic::max, .placement = Placement::centred}
          .to_c(2);
  pool_array_t input = *Array<uint8_t>(from, {2, 4}).get();
  pool_array_t output = *Array<uint8_t>(to, {2, 4}).get();
  pool_array_t flags = *Array<uint8_t>(from, {8}, libpool::DataType::boolean).get();
  pool_masks_t masks = {sizeof masks, nullptr, nullptr, nullptr};
};

TEST(Arrays, RefuseBadCallsAndWriteNothing) {
  const std::pair<const char*, void (*)(Call&)> flaws[] = {
      {"struct_size", [](Call& call) { call.windows.struct_size = 8; }},
      {"unknown statistic", [](Call& call) { call.windows.statistic = 10; }},
      {"not offered", [](Call& call) { call.windows.statistic = POOL_STATISTIC_MEDIAN; }},
      {"size must", [](Call& call) { call.windows.size[1] = 0; }},
      {"65,536",
       [](Call& call) { call.windows.border = POOL_BORDER_WRAP, call.windows.size[0] = 1 << 17; }},
      {"2^31",
       [](Call& call) {
         call.windows.border = POOL_BORDER_WRAP,
         call.windows.size[0] = call.windows.size[1] = 1 << 16;
       }},
      {"min_count", [](Call& call) { call.windows.min_count = 5; }},
      {"too few elements", [](Call& call) { call.windows.min_count = 2; }},
      {"ddof", [](Call& call) { call.windows.ddof = 1; }},
      {"cval",
       [](Call& call) {
         call.windows.border = POOL_BORDER_CONSTANT, call.windows.border_value = 300;
       }},
      {"negative size", [](Call& call) { call.input.shape[0] = -1; }},
      {"32 axes", [](Call& call) { call.input.rank = 33; }},
      {"input has no data", [](Call& call) { call.input.data = nullptr; }},
      {"reach too far",
       [](Call& call) {
         call.input.flags = POOL_ARRAY_STRIDED, call.input.byte_strides[0] = INT64_MIN;
       }},
      {"along axis 1", [](Call& call) { call.output.shape[1] = 2; }},
      {"its elements overlap", [](Call& call) { call.output.flags = POOL_ARRAY_STRIDED; }},
      {"output must lie apart from input", [](Call& call) { call.input.data = call.to; }},
      {"where does not broadcast", [](Call& call) { call.masks.where = &call.flags; }},
      {"mask must hold booleans", [](Call& call) { call.masks.mask = &call.input; }}};
  for (const auto& [cause, spoil] : flaws) {
    Call call;
    spoil(call);
    EXPECT_NE(pool_reduce_array(&call.windows, &call.input, &call.output, &call.masks),
              POOL_SUCCESS)
        << cause;
    EXPECT_NE(std::string(pool_last_error()).find(cause), std::string::npos) << pool_last_error();
    EXPECT_EQ(std::ranges::count(call.to, 0), 8) << cause;
  }
  Call call;
  EXPECT_EQ(pool_reduce_array(&call.windows, &call.input, &call.output, nullptr), POOL_SUCCESS);
  EXPECT_EQ(call.to[7], 8);
}

TEST(Version, IsTheHeaders) {
  EXPECT_EQ(pool_version(), std::to_string(POOL_VERSION_MAJOR) + "." +
                                std::to_string(POOL_VERSION_MINOR) + "." +
                                std::to_string(POOL_VERSION_PATCH));
}

}  // namespace
}  // namespace pool::test
