// Runs with the preload in LD_PRELOAD and both real libraries in one process. `theirs` finds its
// calls by handle, and so bypasses the preload.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <sstream>
#include <thread>

#include "onednn/examples.hpp"
#include "preload/callers.hpp"

namespace pool::test::onednn {
namespace {

// No implementation of upstream's gets this mean right.
bool is_run_by_libpool(const Library& library, int64_t width = 2) {
  Pooling pooling = row_pooling(mean_with_padding, width, 2, 2);
  pooling.source.type = pooling.destination.type = s32;
  const Outcome outcome = Primitive(library, pooling).run({{argument::source, {INT32_MAX - 2}}});
  EXPECT_EQ(outcome.status, success);
  return outcome.output == Values(width / 2, INT32_MAX - 2);
}

bool reorders_correctly(const Library& library) {
  const Primitive reorder(library, TensorSpec{{1, 3, 4}}, TensorSpec{{1, 3, 4}, s8, "8"});
  return reorder.run({{argument::source, ramp(12)}}).output == ramp(12);
}

class Preload : public BothLibraries {
 protected:
  const Library preloaded = preloaded_library(generation);
};

TEST_P(Preload, TakesPoolingHoweverItIsCalled) {
  EXPECT_FALSE(is_run_by_libpool(theirs));
  EXPECT_TRUE(is_run_by_libpool(preloaded));
  EXPECT_TRUE(is_run_by_libpool(preloaded_library(generation, "execute_by_jump")));
}

TEST_P(Preload, SharesItsWorkspaceWithTheRealLibrary) {
  for (const int64_t kernel : {3, 16}) {  // a workspace of u8, and one of s32
    for (const std::string& tag : main_layouts) {
      Pooling pooling = simple_pooling(max, {{2, 19, 20, 20}, f32, tag}, kernel, 2, 1);
      pooling.pass = training;
      const auto train = [&](const Library& first, const Library& second) {
        Inputs inputs = random_inputs(1, first, backward_of(pooling));
        inputs[argument::workspace] =
            Primitive(first, pooling).run(random_inputs(1, first, pooling)).workspace;
        const Primitive hint(second, pooling);
        return Primitive(second, backward_of(pooling), &hint).run(inputs).output;
      };
      const Values expected = train(theirs, theirs);
      ASSERT_EQ(expected.size(), 2 * 19 * 20 * 20);
      EXPECT_EQ(first_difference(train(preloaded, theirs), expected), "") << to_text(pooling);
      EXPECT_EQ(first_difference(train(theirs, preloaded), expected), "") << to_text(pooling);
    }
  }
}

TEST_P(Preload, LeavesBadCallsToTheRealLibrary) {
  const Primitive pooling(preloaded, row_pooling(max, 2, 2, 2));
  std::array<float, 2> data{};
  const Object memory = preloaded.memory(pooling.tensor_descriptor(query::source), data.data());
  EXPECT_EQ(pooling.execute({{argument::source, memory.get()}}), invalid);
  EXPECT_EQ(pooling.execute({}), invalid);
  const Object primitive = preloaded.create("primitive", "primitive_create", pooling.get());
  EXPECT_EQ(preloaded.call("primitive_execute", primitive.get(), nullptr, 0, nullptr), invalid);
  EXPECT_EQ(preloaded.call("primitive_execute", nullptr, preloaded.stream(), 0, nullptr), invalid);
}

TEST_P(Preload, WorksOnSeveralThreadsAndAfterAFork) {
  constexpr int64_t wide = 400000;
  ASSERT_TRUE(is_run_by_libpool(preloaded, wide));
  const Primitive pooling(preloaded, simple_pooling(max, {{4, 16, 64, 64}, f32, "last"}, 2, 2));
  const auto is_right = [&] {
    return pooling.run({{argument::source, {5}}}).output == Values(65536, 5);
  };
  ASSERT_TRUE(is_right());
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(is_right() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

POOL_FOR_GENERATIONS(Preload, compared_generations(2));

// Each primitive is freed before the next is made, so their addresses are reused across kinds and
// across libraries.
TEST(ManyThreads, MixPoolingAndReordersOfEveryLoadedGeneration) {
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([&] {
      std::vector<Library> libraries;
      for (const int generation : compared_generations(2))
        libraries.push_back(preloaded_library(generation));
      for (int round = 0; round < 40; ++round) {
        for (const Library& library : libraries)
          wrong += is_run_by_libpool(library) && reorders_correctly(library) ? 0 : 1;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);
}

class SwitchedOff : public Preload {};

TEST_P(SwitchedOff, TakesNothing) {
  EXPECT_FALSE(is_run_by_libpool(preloaded));
  EXPECT_TRUE(reorders_correctly(preloaded));
}

POOL_FOR_GENERATIONS(SwitchedOff, compared_generations(2));

class Verbose : public Preload {
 protected:
  struct Logged {
    Outcome outcome;
    std::vector<std::string> lines;  // of executions, without their times
  };

  static Logged run(const Primitive& primitive, const Inputs& inputs) {
    testing::internal::CaptureStdout();
    Logged logged{primitive.run(inputs), {}};
    std::istringstream output(testing::internal::GetCapturedStdout());
    for (std::string line; std::getline(output, line);) {
      if (line.find(",exec,") != std::string::npos)
        logged.lines.push_back(line.substr(0, line.rfind(',')));
    }
    return logged;
  }

  // Returns the workspace.
  Values expect_as_relinked(const Primitive& real, const Primitive& relinked, const Inputs& inputs,
                            double tolerance) {
    const Logged logged = run(real, inputs);
    const Outcome expected = run(relinked, inputs).outcome;
    EXPECT_EQ(logged.outcome.status, success);
    EXPECT_TRUE(logged.outcome.is_tidy);
    EXPECT_EQ(first_difference(logged.outcome.output, expected.output, tolerance), "");
    EXPECT_EQ(logged.outcome.workspace, expected.workspace);
    EXPECT_TRUE(logged.lines.size() == 1 && logged.lines[0].find(",libpool:") != std::string::npos);
    ++taken;
    return expected.workspace;
  }

  int taken = 0;
};

TEST_P(Verbose, EverySeededPoolingRunsInLibpool) {
  for (uint64_t seed = 0; seed < 500 && !has_failed_enough(); ++seed) {
    Choices choices(seed);
    Pooling pooling = random_pooling(choices, generation);
    pooling.destination.corner.assign(pooling.destination.corner.size(), 0);
    if (choices.one_in(3)) add_random_post_ops(choices, ours, pooling);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + to_text(pooling));
    const Primitive real(preloaded, pooling);
    if (real.status() != success) continue;
    const Primitive relinked(ours, pooling);
    const Values workspace =
        expect_as_relinked(real, relinked, random_inputs(seed, ours, pooling), tolerance(pooling));
    pooling = backward_of(pooling);
    const Primitive real_backward(preloaded, pooling, &real);
    if (real_backward.status() != success || (pooling.algorithm == max && workspace.empty()))
      continue;
    Inputs inputs = random_inputs(seed, ours, pooling);
    inputs[argument::workspace] = workspace;
    expect_as_relinked(real_backward, Primitive(ours, pooling, &relinked), inputs,
                       tolerance(pooling));
  }
  EXPECT_GT(taken, 350);
}

TEST_P(Verbose, LineIsUpstreamsWithOurKernel) {
  Pooling pooling = simple_pooling(max, {{1, 8, 4, 4}, f32, "last"}, 2, 2, 1);
  pooling.pass = training;
  pooling.post_ops = {{"eltwise_relu"}};
  const Inputs inputs{{argument::source, {1}}};
  const Primitive real(theirs, pooling);
  std::vector<std::string> expected = run(real, inputs).lines;
  ASSERT_EQ(expected.size(), 1);
  const std::string name = real.implementation();
  expected[0].replace(expected[0].find(name), name.size(),
                      Primitive(ours, pooling).implementation());
  EXPECT_EQ(run(Primitive(preloaded, pooling), inputs).lines, expected);
}

TEST_P(Verbose, WorkspaceWithAnOffsetIsLeftToTheRealLibrary) {
  Pooling pooling = simple_pooling(max, {{1, 8, 4, 4}, f32, "last"}, 2, 2);
  pooling.pass = training;
  pooling.destination.parent = {2, 8, 2, 2};
  pooling.destination.corner = {1, 0, 0, 0};
  const Logged logged = run(Primitive(preloaded, pooling), {{argument::source, {3}}});
  EXPECT_EQ(logged.outcome.output, Values(32, 3));
  ASSERT_EQ(logged.lines.size(), 1);
  EXPECT_EQ(logged.lines[0].find("libpool"), std::string::npos);
}

POOL_FOR_GENERATIONS(Verbose, compared_generations(2));

}  // namespace
}  // namespace pool::test::onednn
