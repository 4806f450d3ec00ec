// A view's long gaps need not be mapped, so no kernel may touch them.
#include <gtest/gtest.h>

#include "common/arithmetic.hpp"
#include "core/describe.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "core/trial.hpp"

namespace pool::test {
namespace {

const int64_t page_bytes = sysconf(_SC_PAGESIZE);

// Moves the slices along one axis whole pages apart, with at least a page between them. If one of
// them starts or ends with a page, so do all.
void add_long_gaps(Random& random, Tensor& tensor) {
  Layout& layout = tensor.layout;
  const int64_t stride = layout.strides[random.between(0, 4)];
  if (layout.extent() == 0 || layout.extent() / stride > 200) return;
  const int64_t page = page_bytes / traits(tensor.type).bytes;
  const int64_t wider = round_up(stride, page) + 2 * page;
  for (int64_t& other : layout.strides) {
    if (other >= stride) other = divide_up(other, stride) * wider;
  }
}

// Makes the pages that hold no element unreadable.
void hide_gaps(const Tensor& tensor, const void* base, int protection) {
  const Layout& layout = tensor.layout;
  if (base == nullptr || layout.extent() == 0) return;
  const auto page_of = [&](int64_t offset, int64_t byte) {
    return (reinterpret_cast<intptr_t>(base) + offset * traits(tensor.type).bytes + byte) /
           page_bytes;
  };
  const int64_t first = page_of(layout.offset, 0);
  std::vector<bool> is_used(page_of(layout.offset + layout.extent(), -1) - first + 1);
  for_each_position(layout.rank, layout.padded_sizes, [&](const Dims& position) {
    is_used[page_of(layout.offset_of_padded(position), 0) - first] = true;
  });
  for (int64_t page = 0; page < std::ssize(is_used); ++page) {
    if (is_used[page]) continue;
    ASSERT_EQ(
        mprotect(reinterpret_cast<void*>((first + page) * page_bytes), page_bytes, protection), 0);
  }
}

Outcome run_with_hidden_gaps(const Trial& trial, const Plan& plan, Placement placement) {
  return trial.run(placement, [&](const Buffers& buffers) {
    const auto protect = [&](int protection) {
      hide_gaps(trial.problem.input(), buffers.input, protection);
      hide_gaps(trial.problem.output(), buffers.output, protection);
      hide_gaps(trial.problem.indices, buffers.indices, protection);
    };
    protect(PROT_NONE);
    plan.execute(buffers, {1, nullptr});
    protect(PROT_READ);
  });
}

// Few rows, which are often shorter than a vector.
Problem problem_with_long_gaps(Random& random) {
  const int64_t kernel = random.pick({1, 2, 2, 3, 3, 5});
  const int64_t stride = random.between(1, kernel);
  const auto axis = [&](int64_t most) {
    return axis_of(random.between(kernel, kernel + most), kernel, stride,
                   random.one_in(2) ? kernel / 2 : 0);
  };
  const Shape shape = {random.between(1, 2),
                       random.pick<int64_t>({1, 1, 2, 3, 5, 9, 20}),
                       {Axis{}, axis(9), axis(random.pick({1, 4, 40}))}};
  Problem problem = random.one_in(3) ? broad_problem(random) : common_problem(random, shape);
  const Random choices(random.bits());
  for (Tensor* tensor : {&problem.source, &problem.destination, &problem.indices}) {
    Random same = choices;
    if (!random.one_in(4) && tensor->layout.rank == 5) add_long_gaps(same, *tensor);
  }
  return problem;
}

TEST(LongGaps, AreNeverTouched) {
  for (int64_t round = 0; round < scaled_rounds(400); ++round) {
    const uint64_t seed = first_seed() + round;
    Random random(seed);
    const Trial trial(problem_with_long_gaps(random), random);
    const Plan any_plan(trial.problem);
    for (const Isa isa : available_isas()) {
      for (const Implementation& kernel : vector_implementations(isa)) {
        const std::optional<Plan> plan = any_plan.with_implementation(kernel);
        if (!plan) continue;
        const CrashNote note(kernel.name + (", POOL_TEST_SEED=" + std::to_string(seed)) + "\n" +
                             describe(trial.problem));
        ASSERT_TRUE(run_with_hidden_gaps(trial, *plan, Placement::at_end)
                        .has_same_bits(run_with_hidden_gaps(trial, *plan, Placement::at_start)))
            << note.text();
      }
    }
  }
}

}  // namespace
}  // namespace pool::test
