#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "definition.hpp"
#include "element.hpp"
#include "parser/parser.hpp"
#include "stream_loop.hpp"
#include "streaming.hpp"
#include "timing.hpp"

namespace bench {
namespace {

Problem problem_of(const std::vector<std::string>& arguments) {
  return parse_problems({arguments, nullptr, ""}).at(0);
}

// In memory order.
void set(const Tensor& tensor, const std::vector<double>& values) {
  const Type type = tensor.info().type;
  for (size_t index = 0; index < values.size(); ++index) {
    store(type, values[index], tensor.data() + index * element_size(type));
  }
}

bool accepts(const std::vector<std::string>& arguments, const std::vector<double>& source,
             const std::vector<double>& destination, const std::vector<double>& workspace = {}) {
  const Problem problem = problem_of(arguments);
  const Tensors tensors(problem);
  set(tensors.source, source);
  set(tensors.destination, destination);
  if (tensors.workspace) set(*tensors.workspace, workspace);
  return check_forward(problem, tensors).empty();
}

TEST(Definition, NoticesAWrongMaximumOrIndex) {
  EXPECT_TRUE(accepts({"mb1ic1iw4kw2sw2"}, {1, 5, 3, 3}, {5, 3}, {1, 0}));
  EXPECT_FALSE(accepts({"mb1ic1iw4kw2sw2"}, {1, 5, 3, 3}, {5, 3.000001}, {1, 0}));
  EXPECT_FALSE(accepts({"mb1ic1iw4kw2sw2"}, {1, 5, 3, 3}, {5, 3}, {1, 1}));
}

TEST(Definition, NoticesAWrongDivisorOrRounding) {
  EXPECT_TRUE(accepts({"--alg=avg_np", "mb1ic1iw2kw2sw2pw1"}, {2, 6}, {2, 6}));
  EXPECT_FALSE(accepts({"--alg=avg_np", "mb1ic1iw2kw2sw2pw1"}, {2, 6}, {1, 3}));
  EXPECT_TRUE(accepts({"--alg=avg_p", "--dt=u8", "mb1ic1iw3kw3"}, {1, 2, 2}, {2}));
  EXPECT_FALSE(accepts({"--alg=avg_p", "--dt=u8", "mb1ic1iw3kw3"}, {1, 2, 2}, {1}));
  EXPECT_TRUE(accepts({"--alg=avg_p", "--dt=bf16", "mb1ic1iw3kw3"}, {1, 0, 0}, {0x1.56p-2}));
  EXPECT_FALSE(accepts({"--alg=avg_p", "--dt=bf16", "mb1ic1iw3kw3"}, {1, 0, 0}, {0x1.54p-2}));
}

TEST(Definition, NoticesAMissingPostOpOrDirtyPadding) {
  EXPECT_TRUE(accepts({"--dir=FWD_I", "--attr-post-ops=abs", "mb1ic1iw1kw1"}, {-2}, {2}));
  EXPECT_FALSE(accepts({"--dir=FWD_I", "--attr-post-ops=abs", "mb1ic1iw1kw1"}, {-2}, {-2}));
  EXPECT_FALSE(accepts({"--dir=FWD_I", "--attr-post-ops=abs", "mb1ic1iw1kw1"}, {-2}, {NAN}));
  EXPECT_TRUE(accepts({"--dtag=aBx4b", "1x1x1"}, {7}, {7, 0, 0, 0}));
  EXPECT_FALSE(accepts({"--dtag=aBx4b", "1x1x1"}, {7}, {7, 0, 0, 1}));
  EXPECT_FALSE(accepts({"--dtag=ABx2a2b", "1x1x1"}, {7}, {7, 0, 1, 0}));
}

TEST(Definition, TakesTheFirstTieWhicheverAxisShrinksMost) {
  const std::vector<std::string> tall = {"mb1ic1ih3kh3iw2kw2"};
  EXPECT_TRUE(accepts(tall, {0, 5, 5, 0, 5, 5}, {5}, {1}));
  EXPECT_FALSE(accepts(tall, {0, 5, 5, 0, 5, 5}, {5}, {2}));
}

TEST(Definition, TakesNoTimeOverPaddingOrLongWindows) {
  EXPECT_TRUE(accepts({"--dir=FWD_I", "mb1ic1iw2kw1099511627775pw549755813887"}, {1, 5}, {5, 5}));
  const std::vector<double> ones(400'000, 1);
  EXPECT_TRUE(accepts({"--alg=avg_np", "mb1ic1iw400000kw400001pw200000"}, ones, ones));
}

TEST(Definition, NoticesAWrongF8) {
  EXPECT_TRUE(accepts({"--alg=avg_p", "--dt=f8_e4m3", "mb1ic1iw3kw3"}, {1, 0, 0}, {0x1.6p-2}));
  EXPECT_FALSE(accepts({"--alg=avg_p", "--dt=f8_e4m3", "mb1ic1iw3kw3"}, {1, 0, 0}, {0x1.4p-2}));
  EXPECT_TRUE(accepts({"--ddt=f8_e4m3", "1x1x1"}, {1000}, {448}));
  EXPECT_FALSE(accepts({"--ddt=f8_e4m3", "1x1x1"}, {1000}, {-448}));
}

TEST(Element, HasTheBitsOfBothF8Types) {
  const std::tuple<Type, int, double> cases[] = {{Type::f8_e5m2, 0x3c, 1},
                                                 {Type::f8_e5m2, 0xfb, -57344},
                                                 {Type::f8_e4m3, 0x38, 1},
                                                 {Type::f8_e4m3, 0xfe, -448},
                                                 {Type::f8_e4m3, 0x08, 0x1p-6}};
  for (const auto& [type, bits, value] : cases) {
    std::byte element{};
    store(type, value, &element);
    EXPECT_EQ(static_cast<int>(element), bits);
    EXPECT_EQ(load(type, &element), value);
  }
}

TEST(Definition, NoticesAGradientThatIsNotSummed) {
  const Problem problem = problem_of({"--dir=BWD_D", "mb1ic1iw3kw2"});
  const Tensors tensors(problem);
  set(tensors.destination, {1, 2});
  set(tensors.source, {0, 3, 0});
  EXPECT_EQ(check_backward(problem, {0, 9, 0}, tensors), "");
  set(tensors.source, {0, 2, 0});
  EXPECT_EQ(check_backward(problem, {0, 9, 0}, tensors),
            "diff_src element 1 (in plain order) is 2, not 3");
}

int64_t poisoned_bytes(const Tensor& tensor) {
  return std::count(tensor.data(), tensor.data() + tensor.bytes(), std::byte{0x7b});
}

TEST(Tensor, IsFilledToItsEndWithPaddingLeftZero) {
  const Tensors tensors(problem_of({"--tag=nChw16c", "mb3ic19ih60kh1"}));
  EXPECT_TRUE(tensors.source.padding_is_zero());
  const std::vector<double> values = tensors.source.values();
  EXPECT_LT(std::ranges::count(values, 0.0), std::ssize(values) / 100);
}

TEST(Streaming, EveryLoopWritesAllOutputsAndNoInput) {
  for (const char* option : {"--dir=FWD_D", "--dir=BWD_D", "--attr-post-ops=add:f32:per_tensor"}) {
    const Problem problem = problem_of({option, "ic7ih45kh3sh2"});
    Tensors tensors(problem);
    for (const bool non_temporal : {false, true}) {
      const auto loops = streaming_loops(problem, tensors, 3, non_temporal);
      ASSERT_EQ(loops.size(), 6U);
      for (const auto& loop : loops) {
        const std::array all = {&tensors.source, &tensors.destination, &*tensors.workspace};
        for (Tensor* tensor : all) tensor->poison();
        loop();
        for (const Tensor* tensor : all) {
          const bool is_output = (tensor == &tensors.source) == (problem.pass == Pass::backward);
          EXPECT_EQ(poisoned_bytes(*tensor), is_output ? 0 : tensor->bytes());
        }
      }
    }
  }
}

TEST(Streaming, ACopyReadsEveryLineOfEveryInput) {
  alignas(cache_line) std::array<std::byte, 64 * cache_line> memory{};
  const auto input = [&](int64_t first, int64_t lines) {
    return Stream{&memory[first * cache_line], lines, lines, false};
  };
  const std::array streams = {input(0, 13), input(13, 38), input(51, 3), input(54, 10)};
  const auto digest = [&] { return copy_loop_128(streams.data(), streams.size(), 0, 1, false); };
  EXPECT_EQ(digest(), 0);
  for (std::byte& byte : memory) {
    byte = std::byte{1};
    ASSERT_NE(digest(), 0) << &byte - memory.data();
    byte = std::byte{0};
  }
}

Trial taking(double seconds) {
  return [=](int64_t calls) { return seconds * static_cast<double>(calls); };
}

// With no budget, a race has three rounds of two calls. Each number is one round's, in `unit`s.
Contestant rounds_of(std::vector<double> rounds, double unit = 0x1p-20) {
  return {[rounds = std::move(rounds), unit, call = size_t{0}](int64_t) mutable {
    return rounds.at(call++ / 2) * unit;
  }};
}

std::vector<double> steady_times(std::vector<Contestant> contestants) {
  std::vector<double> times = race_until_steady(std::move(contestants), 0);
  for (double& time : times) time *= 0x1p20;
  return times;
}

TEST(Race, IsNotRepeatedAfterASteadyWinOrLoss) {
  for (const double rival : {2, 99, 5000}) {
    EXPECT_EQ(steady_times({rounds_of({300, 100, 102}), rounds_of({rival, rival, rival}),
                            rounds_of({3, 2, 1})}),
              (std::vector<double>{100, rival, 1}));
  }
}

TEST(Race, IsRepeatedAfterUnsteadyRoundsWhoeverHadThemAndWhoeverWins) {
  for (const double other : {2, 5000}) {
    const Contestant unsteady = rounds_of({110, 100, 120, 130, 140, 150});
    const Contestant steady = rounds_of({1, 1, 1, 2, 2, 2}, other * 0x1p-21);
    const Contestant yardstick = rounds_of({1, 1, 1, 3, 3, 3});
    EXPECT_EQ(steady_times({unsteady, steady, yardstick}), (std::vector<double>{130, other, 3}));
    EXPECT_EQ(steady_times({steady, unsteady, yardstick}), (std::vector<double>{other, 130, 3}));
  }
}

TEST(Race, IsRepeatedAtMostTwiceAndWithoutThoseTimedOnce) {
  int slow_calls = 0;
  const Trial slow = [&](int64_t) { return ++slow_calls; };
  EXPECT_EQ(steady_times({rounds_of({1, 2, 3, 4, 5, 6, 7, 14, 21}), {slow}, {taking(0x1p-20)}}),
            (std::vector<double>{7, 0x1p20, 1}));
  EXPECT_EQ(slow_calls, 1);
}

TEST(Race, DoesNotTakeOneStallForASlowCall) {
  bool has_stalled = false;
  const Trial stalling = [&](int64_t calls) {
    return std::exchange(has_stalled, true) ? 1e-5 * static_cast<double>(calls) : 0.03;
  };
  EXPECT_DOUBLE_EQ(race({{stalling}}, 0.003)[0], 1e-5);
}

TEST(Race, ReportsTheFastestAlternativeAndCallsASlowOneOnce) {
  int slow_calls = 0;
  const Trial slow = [&](int64_t calls) {
    slow_calls += static_cast<int>(calls);
    return 5.0;
  };
  const std::vector<double> times = race({{taking(3e-6), taking(2e-6)}, {}, {slow}}, 0.003);
  EXPECT_DOUBLE_EQ(times[0], 2e-6);
  EXPECT_TRUE(std::isnan(times[1]));
  EXPECT_EQ(times[2], 5);
  EXPECT_EQ(slow_calls, 1);
}

}  // namespace
}  // namespace bench
