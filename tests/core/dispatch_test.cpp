// Pins problems to the loops that take them, so that a change of dispatch shows in a diff. After a
// deliberate one, run this test with POOL_UPDATE_SNAPSHOT set to the path of dispatch_snapshot.inc.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/random_problem.hpp"
#include "cpu/plan/select.hpp"

namespace pool::test {
namespace {

const char* const snapshot =
#include "core/dispatch_snapshot.inc"
    ;

struct Layer {
  const char* name;
  int64_t channels;
  std::array<Axis, 3> axes;
};

Layer square(const char* name, int64_t channels, const Axis& axis) {
  return {name, channels, {Axis{}, axis, axis}};
}
Layer cube(const char* name, int64_t channels, const Axis& axis) {
  return {name, channels, {axis, axis, axis}};
}
Layer row(const char* name, int64_t channels, const Axis& axis) {
  return {name, channels, {Axis{}, Axis{}, axis}};
}

std::vector<Layer> layers() {
  return {square("2x2/2", 128, axis_of(56, 2, 2)),
          square("3x3/2", 64, axis_of(112, 3, 2, 1)),
          square("3x3/1", 192, axis_of(28, 3, 1, 1)),
          square("3x3/1-small", 160, axis_of(7, 3, 1, 1)),
          square("5x5/1", 256, axis_of(20, 5, 1, 2)),
          square("5x5/3", 48, axis_of(17, 5, 3)),
          square("13x13/1", 512, axis_of(19, 13, 1, 6)),
          square("global", 2048, axis_of(7, 7, 1)),
          square("global-large", 32, axis_of(112, 112, 1)),
          square("adaptive", 96, Axis{.input = 45, .output = 7, .adaptive = true}),
          square("rgb-3x3/2", 3, axis_of(256, 3, 2, 1)),
          square("rgb-51x51/1", 3, axis_of(1000, 51, 1, 25)),
          cube("2x2x2/2", 32, axis_of(32, 2, 2)),
          cube("7x7x7/1", 4, axis_of(24, 7, 1, 3)),
          row("4/4", 128, axis_of(2000, 4, 4)),
          row("rolling", 1, axis_of(100000, 1000, 1))};
}

// One that has every reducer and pass, and so stands in for all with their widths.
Isa complete_isa() { return routines_of(Isa::neon) != nullptr ? Isa::neon : Isa::avx2; }

std::string loops_for(const Problem& problem) {
  std::string names;
  for (const int vector_bytes : {16, 32, 64}) {
    Routines routines = *routines_of(complete_isa());
    routines.vector_bytes = vector_bytes;
    Schedule schedule;
    const Implementation* kernel =
        select_implementation(problem, routines, vector_implementations(complete_isa()), false, schedule);
    names += std::string(" ") + (kernel == nullptr ? "none" : kernel->loop->name);
  }
  return names;
}

std::string describe_dispatch() {
  std::ostringstream text;
  text << "\n# layer, layout, call: the loop for vectors of 16, 32 and 64 bytes\n";
  for (const Layer& layer : layers()) {
    for (const auto& [format, format_name] : {std::pair{Format::plain, "nchw"},
                                              {Format::channels_last, "nhwc"},
                                              {Format::blocked_16, "nChw16c"}}) {
      const auto add = [&, format = format, format_name = format_name](
                           const char* call, Reduction reduction, DataType type,
                           Direction direction, IndexKind indices) {
        Problem problem = dense_problem(reduction, type, format, 1, layer.channels, layer.axes);
        problem.direction = direction;
        if (indices != IndexKind::none) add_indices(problem, indices);
        text << layer.name << " " << format_name << " " << call << ":" << loops_for(problem)
             << "\n";
      };
      using enum Direction;
      add("max", Reduction::max, DataType::f32, forward, IndexKind::none);
      add("max-indices", Reduction::max, DataType::f32, forward, IndexKind::plane);
      add("max-gradient", Reduction::max, DataType::f32, backward, IndexKind::plane);
      add("mean", Reduction::mean, DataType::f32, forward, IndexKind::none);
      add("mean-gradient", Reduction::mean, DataType::f32, backward, IndexKind::none);
      add("mean-u8", Reduction::mean, DataType::u8, forward, IndexKind::none);
    }
  }
  return text.str();
}

TEST(Dispatch, MatchesTheSnapshot) {
  if (routines_of(complete_isa()) == nullptr) GTEST_SKIP() << "neither AVX2 nor NEON runs here";
  const std::string actual = describe_dispatch();
  if (const char* path = std::getenv("POOL_UPDATE_SNAPSHOT")) {
    std::ofstream(path) << "R\"(" << actual << ")\"\n";
  }
  EXPECT_EQ(actual, snapshot);
}

}  // namespace
}  // namespace pool::test
