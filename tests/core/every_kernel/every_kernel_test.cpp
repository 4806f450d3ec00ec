// Every function in the kernels' tables against the reference, in each of its cells.
#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <set>

#include "core/comparison.hpp"
#include "core/describe.hpp"
#include "core/every_kernel/aimed_problem.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "cpu/base/float_environment.hpp"
#include "cpu/stages/context.hpp"

namespace pool::test {
namespace {

// Makes each element differ from the expected one in every bit.
void poison(TensorData& tensor, const TensorData& expected) {
  const int64_t size = traits(tensor.type).bytes;
  for_each_position(tensor.layout, [&](const Dims& position) {
    const int64_t first = tensor.index_of(position) * size;
    for (int64_t byte = first; byte < first + size; ++byte)
      tensor.bytes[byte] = ~expected.bytes[byte];
  });
}

// Only one, so that most windows still have a number.
void plant_nan(TensorData& tensor, bool is_signalling, Random& random) {
  Dims position{};
  for (int axis = 0; axis < tensor.layout.rank; ++axis)
    position[axis] = random.between(0, tensor.layout.sizes[axis] - 1);
  tensor.set_nan(position, is_signalling);
}

// The engine learns whether NaN raises a flag on its first need, which must be from a real kernel.
void let_engine_probe(Isa isa, Random& random) {
  const IsaScope scope(isa);
  Problem problem = dense_problem(Reduction::max, DataType::f32, Format::plain, 1, 1,
                                  {Axis{}, Axis{}, axis_of(4, 2, 2)});
  problem.nan_rule = NanRule::propagate;
  Trial(problem, random).run(Plan(problem));
}

// Runs a schedule, and hands each call of a kernel to the listener instead of making it.
class Spy final : CallObserver {
 public:
  using Listener = std::function<void(AnyKernelFunction, const Operands&)>;

  static void run(AimedProblem aimed, const Buffers& buffers, const Listener& listener) {
    Spy spy(listener);
    aimed.schedule.observer = &spy;
    aimed.schedule.run(aimed.problem, aimed.schedule, buffers, 0, aimed.schedule.items);
  }

 private:
  explicit Spy(const Listener& listener) : listener_(listener) {}
  const void* keep(const void* list, size_t /*bytes*/) override { return list; }
  void add(AnyKernelFunction kernel, const Operands& arguments, size_t /*bytes*/) override {
    listener_(kernel, arguments);
  }

  const Listener& listener_;
};

class Survey {
 public:
  Survey(Isa isa, uint64_t seed) : isa_(isa), random_(seed), aimer_(isa, random_) {
    let_engine_probe(isa, random_);
  }

  // Three rounds of all functions, or as many of those turns as POOL_TEST_ROUNDS leaves.
  void run() {
    std::vector<Function> functions = functions_of(isa_);
    random_.shuffle(functions);
    const int64_t count = std::ssize(functions);
    const int64_t turns = scaled_rounds(3 * count);
    int64_t cells = 0;
    std::set<AnyKernelFunction> failed;
    for (int64_t turn = 0; turn < turns; ++turn) {
      round_ = turn / count;
      compared_.clear();
      const Function& function = functions[turn % count];
      const std::vector<Cell> wanted = function.cells();
      EXPECT_FALSE(wanted.empty()) << function.describe() << " has no variants";
      if (failed.contains(function.address)) continue;
      for (const Cell& cell : wanted) {
        AnyKernel* const rival = cell.variant->rival;
        if (rival != nullptr) rival->is_off = true;
        if (!check(function, cell)) failed.insert(function.address);
        if (rival != nullptr) rival->is_off = false;
      }
      if (round_ == 0) cells += std::ssize(wanted);
    }
    std::cout << isa_name(isa_) << ": "
              << (turns < count ? "ONLY A SAMPLE, " + std::to_string(turns) + " of " : "all ")
              << count << " functions; " << cells << " cells; " << trials_ << " trials\n";
  }

 private:
  bool check(const Function& function, const Cell& cell) {
    constexpr int most_draws = 50'000;
    for (int draw = 0; !compared_.contains(cell); ++draw) {
      if (draw == most_draws) {
        ADD_FAILURE() << "Never compared: " << function.describe(cell);
        return false;
      }
      const Slot& slot = function.slots[random_.between(0, std::ssize(function.slots) - 1)];
      const std::optional<AimedProblem> aimed = aimer_.draw(slot, cell, random_);
      if (aimed && would_reach(*aimed, function, cell) && !agrees(*aimed, function, cell))
        return false;
    }
    return true;
  }

  // Runs all but the kernels, on no data.
  bool would_reach(const AimedProblem& aimed, const Function& function, const Cell& cell) {
    const Problem& problem = aimed.problem;
    const size_t size =
        std::max(problem.source.layout.extent(), problem.destination.layout.extent());
    for (std::vector<double>& blank : blanks_) blank.resize(std::max(blank.size(), size));
    bool reaches = false;
    Spy::run(aimed, {blanks_[0].data(), blanks_[1].data(), blanks_[2].data()},
             [&](AnyKernelFunction kernel, const Operands& call) {
               if (aimed.needs_second_attempt) raise_flags(invalid_flag);  // as the NaN will
               reaches = reaches || (kernel == function.address && function.cell_of(call) == cell);
             });
    return reaches;
  }

  bool agrees(const AimedProblem& aimed, const Function& function, const Cell& cell) {
    const Problem& problem = aimed.problem;
    const CrashNote note(function.describe(cell) + ", POOL_TEST_SEED=" +
                         std::to_string(first_seed()) + "\n" + describe(problem));
    Trial trial(problem, random_);
    // Other data may make all results alike, or have them worked out again without the kernel.
    const bool has_second_attempt = aimed.schedule.lowered.numerics.nan_reducer >= 0;
    if ((round_ == 0 && !problem.source.is_boolean) ||
        has_second_attempt != aimed.needs_second_attempt)
      trial.input.fill(random_, Flavour::ordinary);
    if (has_second_attempt || problem.sum_skips_nan) {
      plant_nan(trial.input, aimed.needs_second_attempt && problem.nan_rule == NanRule::skip,
                random_);
    }
    const Outcome expected = trial.run(reference_plan(problem));
    poison(trial.output, expected.output);
    if (problem.is_forward() && problem.has_indices()) poison(trial.indices, expected.indices);

    const Placement placement = placements[(round_ + 1) % std::ssize(placements)];
    const Outcome actual = trial.run(placement, [&](const Buffers& buffers) {
      Spy::run(aimed, buffers, [&](AnyKernelFunction kernel, const Operands& call) {
        kernel(call);
        if (kernel != function.address) return;
        if (const std::optional<Cell> reached = function.cell_of(call)) compared_.insert(*reached);
      });
    });
    ++trials_;
    const std::string error = actual.surroundings_are_intact
                                  ? compare(trial, actual, expected)
                                  : "bytes next to a tensor were written";
    if (!error.empty()) ADD_FAILURE() << note.text() << error;
    return error.empty();
  }

  const Isa isa_;
  Random random_;
  const Aimer aimer_;
  std::vector<double> blanks_[3];
  std::set<Cell> compared_;  // in this turn

  int64_t round_ = 0;
  int64_t trials_ = 0;
};

TEST(EveryKernel, AgreesWithTheReferenceAtEveryLength) {
  const char* const only = std::getenv("POOL_TEST_ISA");
  std::set<std::string> surveyed;
  for (const Isa isa : available_isas()) {
    if (isa == Isa::scalar || (only != nullptr && std::string_view(only) != isa_name(isa)))
      continue;
    Survey(isa, first_seed()).run();
    surveyed.insert(isa_name(isa));
  }
  const char* const expected = std::getenv("POOL_EXPECT_ISA");
  if (expected != nullptr && *expected != '\0') {
    ASSERT_TRUE(surveyed.contains(expected)) << expected << " did not run";
  }
  ASSERT_TRUE(!surveyed.empty() || only == nullptr) << "POOL_TEST_ISA names no instruction set";
  if (surveyed.empty()) GTEST_SKIP() << "only the scalar reference runs here";
}

}  // namespace
}  // namespace pool::test
