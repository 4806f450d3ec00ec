// Every function in the tables of passes against the reference, in each of its cells.
#include <gtest/gtest.h>

#include <cstdlib>
#include <numeric>
#include <set>

#include "core/comparison.hpp"
#include "core/describe.hpp"
#include "core/every_kernel/aimed_problem.hpp"
#include "core/every_kernel/spies.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "cpu/base/float_environment.hpp"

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
void plant_nan(TensorData& tensor, Random& random) {
  Dims position{};
  for (int axis = 0; axis < tensor.layout.rank; ++axis)
    position[axis] = random.between(0, tensor.layout.sizes[axis] - 1);
  tensor.set(position, NAN);
}

// The engine learns whether NaN raises a flag on its first need, which must be from a real pass.
void let_engine_probe(Isa isa, Random& random) {
  const IsaScope scope(isa);
  Problem problem = dense_problem(Reduction::max, DataType::f32, Format::plain, 1, 1,
                                  {Axis{}, Axis{}, axis_of(4, 2, 2)});
  problem.nan_rule = NanRule::propagate;
  Trial(problem, random).run(Plan(problem));
}

class Survey {
 public:
  Survey(const Routines& routines, uint64_t seed)
      : routines_(routines),
        functions_(routines),
        spies_(routines),
        random_(seed),
        aimer_(routines, random_) {
    let_engine_probe(routines.isa, random_);
  }

  // Three rounds of all functions, or as many of those turns as POOL_TEST_ROUNDS leaves.
  void run() {
    std::vector<int> order(functions_.count());
    std::iota(order.begin(), order.end(), 0);
    random_.shuffle(order);
    const int64_t count = std::ssize(order);
    const int64_t turns = scaled_rounds(3 * count);
    int64_t cells = 0;
    std::set<int> failed;
    for (int64_t turn = 0; turn < turns; ++turn) {
      round_ = turn / count;
      if (turn % count == 0) compared_.clear();
      const int function = order[turn % count];
      const std::vector<Cell> wanted = functions_.cells_of(function);
      EXPECT_FALSE(wanted.empty()) << functions_.describe(function) << " has no variants";
      if (failed.contains(function)) continue;
      for (const Cell& cell : wanted) {
        if (!check(cell)) failed.insert(function);
      }
      if (round_ == 0) cells += std::ssize(wanted);
    }
    std::cout << isa_name(routines_.isa) << ": "
              << (turns < count ? "ONLY A SAMPLE, " + std::to_string(turns) + " of " : "all ")
              << count << " functions; " << cells << " cells; " << trials_ << " trials\n";
  }

 private:
  bool check(const Cell& cell) {
    constexpr int most_draws = 50'000;
    const std::vector<Slot>& slots = functions_.slots_of(cell.function);
    for (int draw = 0; !compared_.contains(cell); ++draw) {
      if (draw == most_draws) {
        ADD_FAILURE() << "Never compared: " << functions_.describe(cell);
        return false;
      }
      const Slot& slot = slots[random_.between(0, std::ssize(slots) - 1)];
      const std::optional<AimedProblem> aimed = aimer_.draw(slot, cell.length, random_);
      if (aimed && would_reach(*aimed, cell) && !agrees(*aimed, cell)) return false;
    }
    return true;
  }

  // A first attempt, which a NaN may throw away, has no cell.
  std::optional<Cell> cell_of(const AimedProblem& aimed, const Slot& slot, const Area& area) const {
    if (slot.reducer != final_reducer(aimed.schedule.task.recipe)) return std::nullopt;
    return functions_.cell_of(slot, area);
  }

  // Runs all but the passes, on no data.
  bool would_reach(const AimedProblem& aimed, const Cell& cell) {
    const Problem& problem = aimed.problem;
    const size_t size =
        std::max(problem.source.layout.extent(), problem.destination.layout.extent());
    for (std::vector<double>& blank : blanks_) blank.resize(std::max(blank.size(), size));
    bool reaches = false;
    spies_.run(problem, aimed.schedule, {blanks_[0].data(), blanks_[1].data(), blanks_[2].data()},
               [&](const Slot& slot, const Area& area) {
                 raise_flags(invalid_flag);  // as the NaN will
                 reaches = reaches || cell_of(aimed, slot, area) == cell;
               });
    return reaches;
  }

  bool agrees(const AimedProblem& aimed, const Cell& cell) {
    const Problem& problem = aimed.problem;
    const CrashNote note(functions_.describe(cell) + ", POOL_TEST_SEED=" +
                         std::to_string(first_seed()) + "\n" + describe(problem));
    Trial trial(problem, random_);
    // Other data may make all results alike, or have them worked out again without the pass.
    if (round_ == 0 && !problem.source.is_boolean) trial.input.fill(random_, Flavour::ordinary);
    if (aimed.schedule.task.recipe.nan_reducer >= 0) plant_nan(trial.input, random_);
    const Outcome expected = trial.run(reference_plan(problem));
    poison(trial.output, expected.output);
    if (problem.is_forward() && problem.has_indices()) poison(trial.indices, expected.indices);

    const Placement placement = placements[(round_ + 1) % std::ssize(placements)];
    const Outcome actual = trial.run(placement, [&](const Buffers& buffers) {
      spies_.run(problem, aimed.schedule, buffers, [&](const Slot& slot, const Area& area) {
        routines_.find(slot.pass, slot.reducer, slot.role)(area);
        // Another function's cells wait for problems that were drawn for them.
        const std::optional<Cell> reached = cell_of(aimed, slot, area);
        if (reached && reached->function == cell.function) compared_.insert(*reached);
      });
    });
    ++trials_;
    const std::string error = actual.surroundings_are_intact
                                  ? compare(trial, actual, expected)
                                  : "bytes next to a tensor were written";
    if (!error.empty()) ADD_FAILURE() << note.text() << error;
    return error.empty();
  }

  const Routines& routines_;
  const Functions functions_;
  const Spies spies_;
  Random random_;
  const Aimer aimer_;
  std::vector<double> blanks_[3];
  std::set<Cell> compared_;  // in this round

  int64_t round_ = 0;
  int64_t trials_ = 0;
};

TEST(EveryKernel, AgreesWithTheReferenceAtEveryLength) {
  std::set<std::string> surveyed;
  for (const Isa isa : available_isas()) {
    const Routines* const routines = routines_of(isa);
    if (routines == nullptr || !is_selected(isa_name(isa))) continue;
    Survey(*routines, first_seed()).run();
    surveyed.insert(isa_name(isa));
  }
  const char* const expected = std::getenv("POOL_EXPECT_ISA");
  if (expected != nullptr && *expected != '\0') {
    ASSERT_TRUE(surveyed.contains(expected)) << expected << " did not run";
  }
  ASSERT_TRUE(!surveyed.empty() || is_selected("")) << "POOL_TEST_KERNEL names no instruction set";
  if (surveyed.empty()) GTEST_SKIP() << "only the scalar reference runs here";
}

}  // namespace
}  // namespace pool::test
