// The stack that pool.h says a call needs, in every strategy.
#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <map>
#include <memory>

#include "core/edge_shape.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "core/strategies.hpp"
#include "core/trial.hpp"
#include "native/array_case.hpp"
#include "pool/arrays.hpp"

namespace pool::test {
namespace {

constexpr int64_t stated_bytes = 112 << 10;
// A front end's frames hold a problem and a plan, and the preload's a request too.
constexpr int64_t front_end_bytes = 14 << 10;

// Includes what the C library keeps at the top of a thread's stack.
int64_t stack_taken_by(std::function<void()> action) {
  constexpr std::byte paint{0xA5};
  std::vector<std::byte> stack(4 * stated_bytes, paint);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  EXPECT_EQ(pthread_attr_setstack(&attributes, stack.data(), stack.size()), 0);
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  pthread_t thread = {};
  EXPECT_EQ(pthread_create(&thread, &attributes, start, &action), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return stack.end() - std::ranges::find_if(stack, [](std::byte byte) { return byte != paint; });
}

Problem problem_for(int64_t round, Random& random) {
  if (round % 8 == 0) return common_problem(random, edge_shape(random));
  return round % 2 == 0 ? common_problem(random) : broad_problem(random);
}

TEST(Stack, StaysWithinTheStatedFigure) {
  std::map<const Implementation*, int64_t> deepest;
  for (int64_t round = 0; round < 1200; ++round) {
    Random random(first_seed() + round);
    const Trial trial(problem_for(round, random), random);
    const auto measure = [&](const Plan& plan, const Buffers& buffers) {
      // Front ends keep a replay on the heap, and their plan is counted above.
      const auto made = std::make_unique<Plan>(plan);
      const auto replay = std::make_unique<Replay>();
      const int64_t to_plan = stack_taken_by(
          [&] { *made = Plan(trial.problem).with_implementation(plan.implementation()).value(); });
      const int64_t to_run = stack_taken_by([&] {
        made->execute(buffers, 1);
        made->record(*replay);
        made->execute(buffers, 1);
      });
      deepest[&plan.implementation()] =
          std::max({deepest[&plan.implementation()], to_plan, to_run});
    };
    const Plan reference = reference_plan(trial.problem);
    trial.run(Placement::at_end, [&](const Buffers& buffers) {
      if (round % 16 == 1) measure(reference, buffers);
      for (const Isa isa : available_isas()) {
        for (const Implementation& kernel : vector_implementations(isa)) {
          if (const auto plan = reference.with_implementation(kernel)) measure(*plan, buffers);
        }
      }
    });
  }
  for (const Isa isa : available_isas()) {
    for (const Implementation& kernel : vector_implementations(isa)) {
      EXPECT_TRUE(deepest.contains(&kernel) || !has_kernels(kernel)) << kernel.name << " never ran";
    }
  }
  for (const auto& [kernel, bytes] : deepest) {
    std::cout << kernel->name << ": " << bytes << " bytes\n";
    EXPECT_LE(bytes, stated_bytes - front_end_bytes) << kernel->name;
  }
}

TEST(Stack, OfJobsOnArraysStaysWithinIt) {
  int64_t deepest = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    ArrayCase each(random, 100'000, seed % 2 == 0);
    deepest = std::max(deepest, stack_taken_by([&] { EXPECT_EQ(each.run(), POOL_SUCCESS); }));
  }
  // The deepest calls are those of a layer whose windows are large enough to be split.
  constexpr int64_t length = 1 << 18;
  const std::vector<float> samples(2 * length);
  for (const auto placement : {libpool::Placement::blocks, libpool::Placement::centred}) {
    const bool has_blocks = placement == libpool::Placement::blocks;
    std::vector<float> results(has_blocks ? 2 : samples.size());
    const auto reduce = [&] {
      libpool::reduce({.size = {length, 1},
                       .placement = placement,
                       .border = has_blocks ? libpool::Border::absent : libpool::Border::wrap},
                      libpool::Array<const float>(samples, {length, 2}),
                      libpool::Array<float>(results, {has_blocks ? 1 : length, 2}));
    };
    deepest = std::max(deepest, stack_taken_by(reduce));
  }
  std::cout << "arrays: " << deepest << " bytes\n";
  EXPECT_LE(deepest, stated_bytes);
}

}  // namespace
}  // namespace pool::test
