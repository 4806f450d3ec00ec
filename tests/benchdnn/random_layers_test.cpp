#include "parser/random_layers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <span>

#include "parser/parser.hpp"

namespace bench {
namespace {

using Lines = std::vector<std::string>;

Lines parse(const Lines& arguments) {
  Lines lines;
  for (const Problem& problem : parse_problems({arguments, nullptr, ""})) {
    lines.push_back(to_string(problem));
  }
  return lines;
}

std::span<const Axis> axes_of(const Shape& shape) {
  return std::span(shape.axes).last(shape.spatial_rank);
}

bool is_global(const Shape& shape) {
  return std::ranges::all_of(shape.axes, [](const Axis& a) { return a.kernel == a.input; });
}

TEST(RandomLayers, StayWithinTheirBounds) {
  RandomLayers layers(1);
  for (int index = 0; index < 2000; ++index) {
    const Shape shape = layers.next().shape;
    ASSERT_TRUE(shape.channels >= 1 && shape.channels <= 1024);
    int64_t elements = shape.channels;
    for (const Axis& axis : axes_of(shape)) {
      ASSERT_TRUE(axis.input >= 6 && axis.input <= (shape.spatial_rank == 1 ? 4000 : 200));
      ASSERT_TRUE(axis.kernel >= 2 && (axis.kernel <= 13 || is_global(shape)));
      ASSERT_TRUE(axis.stride >= 1 && axis.stride <= axis.kernel);
      ASSERT_LE((axis.output - 1) * axis.stride + axis.kernel, axis.input + 2 * axis.padding);
      elements *= axis.input;
    }
    ASSERT_LE(elements, RandomLayers::max_elements);
  }
}

TEST(RandomLayers, IncludeEveryKind) {
  RandomLayers layers(2);
  std::map<std::string, int> counts;
  for (int index = 0; index < 2000; ++index) {
    const auto [shape, algorithm] = layers.next();
    const Axis& first = axes_of(shape).front();
    const Axis& last = shape.axes[2];
    for (int value = 0; value < 3; ++value) {
      counts["rank " + std::to_string(value + 1)] += shape.spatial_rank == value + 1;
      counts["algorithm " + std::to_string(value)] += algorithm == static_cast<Algorithm>(value);
    }
    counts["few channels"] += shape.channels < 8;
    counts["many channels"] += shape.channels > 256;
    counts["ragged channels"] += shape.channels > 8 && shape.channels % 8 != 0;
    counts["odd side"] += last.input % 2 == 1;
    counts["unequal sides"] += first.input != last.input;
    counts["unequal strides"] += first.stride != last.stride;
    counts["global"] += is_global(shape);
    counts["large at stride 1"] += !is_global(shape) && last.kernel >= 7 && last.stride == 1;
    counts["long stride"] += last.stride >= 3;
    counts["padded"] += last.padding > 0;
  }
  for (const auto& [kind, count] : counts) EXPECT_GE(count, 60) << kind;
}

// Figures are published with their seeds, so the layers of a seed must not change.
TEST(RandomLayers, AreFixedByTheSeed) {
  const std::string last = parse({"--random=7,100"}).back();
  EXPECT_EQ(last.substr(last.find("--alg")),
            "--alg=avg_p mb2ic928_ih10oh5kh9sh2ph4_iw10ow4kw9sw3pw4");
  EXPECT_NE(parse({"--random=8,100"}).back(), last);
}

TEST(RandomLayers, PrintAsProblemsThatParseBack) {
  for (const std::string& line : parse({"--random=3,200"})) {
    const std::vector<std::string_view> words = split(line, ' ');
    EXPECT_EQ(parse(Lines(words.begin(), words.end())), Lines{line});
  }
}

TEST(RandomLayers, TakeTheOptionsBeforeThem) {
  const Lines lines = parse({"--dt=u8", "--mb=1,8", "--alg=avg_p", "--random=4,20"});
  ASSERT_EQ(lines.size(), 40U);
  for (const std::string& line : lines) {
    EXPECT_TRUE(line.starts_with("--dir=FWD_D --dt=u8 --tag=nchw --alg=avg_p")) << line;
  }
  EXPECT_EQ(parse({"--seed=5,6", "--count=3", "--reset", "--random"}),
            parse({"--random=5,3", "--random=6,3"}));
}

}  // namespace
}  // namespace bench
