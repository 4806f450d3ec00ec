// POOL_VERBOSE is read once, so each test that depends on it runs in a child. This is a program of
// its own so that no other test has read it by then.
#include "cpu/ops/verbose.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "core/random_problem.hpp"
#include "cpu/ops/pooling.hpp"
#include "cpu/ops/reorder/reorder.hpp"
#include "cpu/ops/unpool/unpool.hpp"

namespace pool::test {
namespace {

std::string line_of(const Problem& problem) {
  testing::internal::CaptureStderr();
  print_execution(problem, "name", 0.25);
  return testing::internal::GetCapturedStderr();
}

TEST(Verbose, DescribesAPooling) {
  Problem problem = dense_problem(Reduction::max, DataType::f32, Format::channels_last, 2, 3,
                                  {Axis{}, axis_of(9, 3, 2, 1), axis_of(8, 2, 2)});
  add_indices(problem, IndexKind::plane);
  EXPECT_EQ(line_of(problem),
            "pool_verbose: name forward max, f32 channels_last 2x3x9x8 -> f32 channels_last "
            "2x3x5x4, kernel 3x2 stride 2x2 pad_before 1x0 pad_after 1x0, plane indices, "
            "0.2500 ms\n");

  problem = dense_problem(Reduction::mean, DataType::bf16, Format::blocked_8, 1, 9,
                          {Axis{}, Axis{}, axis_of(8, 2, 2)});
  problem.direction = Direction::backward;
  problem.axes[2].adaptive = true;
  EXPECT_EQ(line_of(problem),
            "pool_verbose: name backward mean, bf16 blocked_8 1x9x4 -> bf16 blocked_8 1x9x8, "
            "adaptive, 0.2500 ms\n");

  problem = dense_problem(Reduction::sum, DataType::u8, Format::plain, 1, 2,
                          {axis_of(4, 2, 2), Axis{}, Axis{}});
  problem.source.zero_point = 3;
  problem.source.layout.strides[1] += 1;
  problem.post_ops.resize(2);
  EXPECT_EQ(line_of(problem),
            "pool_verbose: name forward sum, u8 (scale 1, zero point 3) strided 1x2x4x1x1 -> u8 "
            "plain 1x2x2x1x1, kernel 2x1x1 stride 2x1x1, post-ops 2, 0.2500 ms\n");
}

TEST(Verbose, CutsALongNoteToOneLine) {
  testing::internal::CaptureStderr();
  print_note("%s %d", "loop", 7);
  print_note("%s", std::string(5000, 'x').c_str());
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "pool_verbose: loop 7\npool_verbose: " + std::string(1009, 'x') + "\n");
}

[[noreturn]] void pool_with(const char* variable, const char* value) {
  setenv("POOL_VERBOSE", "2", 1);
  setenv(variable, value, 1);
  const Axis axis = axis_of(4, 2, 2);
  const float input[16] = {};
  float output[4];
  Plan(dense_problem(Reduction::max, DataType::f32, Format::plain, 1, 1, {Axis{}, axis, axis}))
      .execute({input, output});
  std::exit(0);
}

TEST(Verbose, ExplainsTheChoiceOfStrategyAndObeysAForcedOne) {
  if (effective_isa() == Isa::scalar) GTEST_SKIP() << "only the scalar reference runs here";
  const auto succeeds = testing::ExitedWithCode(0);
  EXPECT_EXIT(pool_with("POOL_STRATEGY", "doubling"), succeeds,
              ":doubling is chosen.*\n.*:doubling forward max, f32");
  EXPECT_EXIT(pool_with("POOL_STRATEGY", "lnies"), succeeds,
              "POOL_STRATEGY is ignored: it names no strategy");
  // One that cannot run leaves the choice open.
  EXPECT_EXIT(pool_with("POOL_STRATEGY", "scatter"), succeeds,
              ":scatter cannot run: it is for the gradient of a maximum.*:doubling costs "
              "more: at least [0-9]+ cycles");
  EXPECT_EXIT(pool_with("POOL_STRATEGY", "scatter"), succeeds, " is chosen: about [0-9]+ cycles");
}

TEST(Verbose, TellsWhatIsSwitchedOff) {
  if (effective_isa() == Isa::scalar) GTEST_SKIP() << "only the scalar reference runs here";
  const auto succeeds = testing::ExitedWithCode(0);
  EXPECT_EXIT(pool_with("POOL_DISABLE", "stencil,polyphase"), succeeds,
              ":polyphase cannot run: it is switched off");
  EXPECT_EXIT(pool_with("POOL_DISABLE", "stencel"), succeeds, "nothing is called stencel");
}

[[noreturn]] void unpool_and_reorder(const char* setting) {
  setting == nullptr ? unsetenv("POOL_VERBOSE") : setenv("POOL_VERBOSE", setting, 1);
  const std::array<int64_t, 5> small = {1, 1, 1, 1, 1};
  const std::array<int64_t, 5> large = {1, 1, 1, 1, 2};
  const float value = 1;
  int64_t index = 0;
  std::array<float, 2> result{};
  UnpoolPlan({{DataType::f32, row_major_layout(small)}, {DataType::f32, row_major_layout(large)}})
      .execute({&value, result.data(), &index});
  setenv("POOL_VERBOSE", "1", 1);
  ReorderPlan({DataType::f32, DataType::s32, row_major_layout(small), row_major_layout(small)})
      .execute({&value, result.data()});
  std::exit(verbosity());
}

TEST(Verbose, PrintsEachUnpoolingAndReorderOnlyIfAsked) {
  using testing::ExitedWithCode;
  for (const char* setting : std::array<const char*, 5>{nullptr, "", "0", "-1", "words"}) {
    EXPECT_EXIT(unpool_and_reorder(setting), ExitedWithCode(0), "^$");
  }
  const char* const lines =
      "^pool_verbose: libpool:[a-z0-9]+:unpool unpool, f32 plain 1x1x1 -> f32 plain 1x1x2, "
      "plane indices, [0-9.]+ ms\n"
      "pool_verbose: libpool:[a-z0-9]+:reorder reorder, f32 plain 1x1x1x1x1 -> s32 plain "
      "1x1x1x1x1, [0-9.]+ ms\n$";
  EXPECT_EXIT(unpool_and_reorder(" 1\r"), ExitedWithCode(1), lines);
  EXPECT_EXIT(unpool_and_reorder("2"), ExitedWithCode(2), lines);
  EXPECT_EXIT(unpool_and_reorder("99999999999999999999"), ExitedWithCode(2), lines);
}

[[noreturn]] void unpool_across_planes(const char* setting) {
  setenv("POOL_VERBOSE", setting, 1);
  const Tensor tensor{DataType::f32, row_major_layout(std::array<int64_t, 5>{1, 2, 1, 1, 1})};
  const std::array<float, 2> values = {1, 2};
  std::array<int64_t, 2> indices = {1, 0};
  std::array<float, 2> result{};
  UnpoolPlan({tensor, tensor, IndexKind::tensor})
      .execute({values.data(), result.data(), indices.data()});
  std::exit(0);
}

TEST(Verbose, SaysAtLevelTwoWhyAnUnpoolingIsSlow) {
  using testing::ExitedWithCode;
  EXPECT_EXIT(unpool_across_planes("1"), ExitedWithCode(0), "^pool_verbose: libpool:[^\n]*\n$");
  EXPECT_EXIT(unpool_across_planes("2"), ExitedWithCode(0), "unpooling goes element by element");
}

}  // namespace
}  // namespace pool::test
