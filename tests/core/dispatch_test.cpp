// Pins what each instruction set runs, down to kernels and tiles, so that a change of dispatch
// shows in a diff. After a deliberate one, run this test with POOL_UPDATE_SNAPSHOT set.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/describe.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "cpu/ops/pooling.hpp"
#include "cpu/plan/select.hpp"

namespace pool::test {
namespace {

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

struct Call {
  const char* name;
  Reduction reduction;
  DataType type;
  Direction direction;
  IndexKind indices;
};

using enum Direction;
constexpr Call calls[] = {
    {"max", Reduction::max, DataType::f32, forward, IndexKind::none},
    {"max-workspace", Reduction::max, DataType::f32, forward, IndexKind::tap},
    {"max-workspace-gradient", Reduction::max, DataType::f32, backward, IndexKind::tap},
    {"max-indices", Reduction::max, DataType::f32, forward, IndexKind::plane},
    {"max-indices-gradient", Reduction::max, DataType::f32, backward, IndexKind::plane},
    {"mean", Reduction::mean, DataType::f32, forward, IndexKind::none},
    {"mean-gradient", Reduction::mean, DataType::f32, backward, IndexKind::none},
    {"mean-u8", Reduction::mean, DataType::u8, forward, IndexKind::none}};

// Selecting runs no vector code, so this CPU need not have the instruction set.
std::string choice_for(const Problem& problem, Isa isa) {
  Schedule schedule;
  const Implementation* const chosen =
      select_implementation(problem, vector_implementations(isa), false, schedule);
  if (chosen == nullptr) return "none";
  return chosen->strategy->name + (", " + describe_kernels(schedule));
}

std::string describe_dispatch(Isa isa) {
  std::ostringstream text;
  for (const Layer& layer : layers()) {
    for (const auto& [format, format_name] : {std::pair{Format::plain, "nchw"},
                                              {Format::channels_last, "nhwc"},
                                              {Format::blocked_8, "nChw8c"}}) {
      for (const Call& call : calls) {
        if (call.indices == IndexKind::tap && layer.axes[2].adaptive) continue;
        Problem problem =
            dense_problem(call.reduction, call.type, format, 1, layer.channels, layer.axes);
        problem.direction = call.direction;
        if (call.indices != IndexKind::none) add_indices(problem, call.indices);
        text << layer.name << " " << format_name << " " << call.name << ": "
             << choice_for(problem, isa) << "\n";
      }
    }
  }
  return text.str();
}

TEST(Dispatch, MatchesTheSnapshot) {
  for (const Isa isa : {Isa::neon, Isa::sse42, Isa::avx2, Isa::avx512}) {
    if (!is_compiled(isa)) continue;
    const std::string path = std::string(POOL_SNAPSHOTS "/") + isa_name(isa) + ".txt";
    const std::string actual = describe_dispatch(isa);
    if (std::getenv("POOL_UPDATE_SNAPSHOT") != nullptr) std::ofstream(path) << actual;
    std::ostringstream expected;
    expected << std::ifstream(path).rdbuf();
    EXPECT_EQ(actual, expected.str()) << path;
  }
}

// Whether a plan is replayed changes no result, so no other test would miss it.
TEST(Dispatch, ReplaysTheUsualLayers) {
  for (const Isa isa : available_isas()) {
    if (isa == Isa::scalar) continue;
    const IsaScope scope(isa);
    for (const Format format : {Format::plain, Format::channels_last, Format::blocked_8}) {
      for (const Axis& axis : {axis_of(28, 2, 2), axis_of(28, 3, 2, 1), axis_of(7, 7, 1)}) {
        for (const Direction direction : {forward, backward}) {
          Problem problem =
              dense_problem(Reduction::mean, DataType::f32, format, 2, 64, {Axis{}, axis, axis});
          problem.direction = direction;
          Plan plan(problem);
          Replay replay;
          plan.record(replay);
          EXPECT_NE(plan.schedule().replay, nullptr)
              << describe(problem) << describe_kernels(plan.schedule());
        }
      }
    }
  }
}

}  // namespace
}  // namespace pool::test
