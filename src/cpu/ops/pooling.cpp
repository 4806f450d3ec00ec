#include "cpu/ops/pooling.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "common/error.hpp"
#include "common/overlap.hpp"
#include "cpu/base/float_environment.hpp"
#include "cpu/base/large_scratch.hpp"
#include "cpu/base/threading.hpp"
#include "cpu/exec/slices.hpp"
#include "cpu/exec/split_window.hpp"
#include "cpu/exec/tiles.hpp"
#include "cpu/ops/norm_gradient.hpp"
#include "cpu/ops/verbose.hpp"
#include "cpu/plan/select.hpp"

namespace pool {
namespace {

bool is_norm_gradient(const Problem& problem) { return !problem.is_forward() && problem.is_norm(); }

Range bytes_of(const Tensor& tensor) {
  const int64_t bytes = traits(tensor.type).bytes;
  return {tensor.layout.offset * bytes, (tensor.layout.offset + tensor.layout.extent()) * bytes};
}

bool lie_apart(const void* first, Range first_bytes, const void* second, Range second_bytes) {
  const auto at = [](const void* base, int64_t offset) {
    return reinterpret_cast<uintptr_t>(base) + offset;
  };
  return first != nullptr && second != nullptr &&
         (at(first, first_bytes.end) <= at(second, second_bytes.begin) ||
          at(second, second_bytes.end) <= at(first, first_bytes.begin));
}

void check_buffers(const Problem& problem, const Buffers& buffers) {
  const PlacedTensor output{problem.output().layout, problem.output().type, buffers.output};
  const PlacedTensor indices{problem.indices.layout, problem.indices.type, buffers.indices};
  const bool writes_indices = problem.has_indices() && problem.is_forward();
  const auto check_input = [&](const PlacedTensor& input, const char* name) {
    require_data(input, name);
    POOL_REQUIRE(!may_overlap(input, output), "the output overlaps %s", name);
    POOL_REQUIRE(!writes_indices || !may_overlap(input, indices), "the indices overlap %s", name);
  };

  require_data(output, "the output");
  check_input({problem.input().layout, problem.input().type, buffers.input}, "the input");
  if (is_norm_gradient(problem))
    check_input({problem.source.layout, problem.source.type, buffers.forward_input},
                "the forward input");
  if (problem.has_indices()) {
    require_data(indices, "the workspace or index tensor");
    POOL_REQUIRE(!may_overlap(indices, output), "the output overlaps the indices");
  }
  for (size_t step = 0; step < problem.post_ops.size(); ++step) {
    const PostOp& post_op = problem.post_ops[step];
    if (!takes_operand(post_op.operation)) continue;
    POOL_REQUIRE(buffers.operands != nullptr, "the post-ops' operands are missing");
    const OperandBuffers& data = buffers.operands[step];
    check_input({post_op.operand.layout, post_op.operand.type, data.operand},
                "a post-op's operand");
    if (post_op.operation == Operation::select) {
      check_input({post_op.condition.layout, post_op.condition.type, data.condition},
                  "a post-op's condition");
    }
  }
}

struct Call {
  const Plan& plan;
  Buffers buffers;
};

Job job_of(const Call& call) {
  const Schedule& schedule = call.plan.schedule();
  if (call.plan.implementation().strategy == nullptr) {
    const auto run = [](const void* context, int64_t begin, int64_t end) {
      const auto& [plan, buffers] = *static_cast<const Call*>(context);
      plan.schedule().run(plan.problem(), plan.schedule(), buffers, begin, end);
    };
    return {schedule.items, schedule.cost, run, &call};
  }
  const auto run = [](const void* context, int64_t begin, int64_t end) {
    const auto& [plan, buffers] = *static_cast<const Call*>(context);
    run_slices(plan.problem(), plan.schedule(), buffers, begin, end);
  };
  const auto find_place = [](const void* context, int64_t item, int64_t slack) {
    return find_slice(static_cast<const Call*>(context)->plan.schedule(), item, slack);
  };
  return {volume_of(schedule.lowered.geometry.written()), schedule.cost, run, &call,
          schedule.items * schedule.tiling.slice_count,   find_place};
}

// The one whose strategy POOL_STRATEGY names, if any.
std::span<const Implementation> forced_among(std::span<const Implementation> implementations) {
  static const char* const name = std::getenv("POOL_STRATEGY");
  if (name == nullptr || *name == '\0') return {};
  for (const Implementation& each : implementations) {
    if (std::strcmp(name, each.strategy->name) == 0) return {&each, 1};
  }
  if (!implementations.empty()) print_note("POOL_STRATEGY is ignored: it names no strategy");
  return {};
}

}  // namespace

Plan::Plan(Problem problem) : problem_(std::move(problem)) {
  const DefaultFloatEnvironment environment;
  validate(problem_);
  reach_.input = bytes_of(problem_.input());
  reach_.output = bytes_of(problem_.output());
  if (problem_.has_indices()) reach_.indices = bytes_of(problem_.indices);
  const bool explains = verbosity() >= 2;
  for (Isa isa = effective_isa(); isa != Isa::scalar; isa = next_narrower(isa)) {
    const std::span<const Implementation> implementations = vector_implementations(isa);
    if (choose(forced_among(implementations), explains) || choose(implementations, explains))
      return;
  }
  take_reference();
}

std::optional<Plan> Plan::with_implementation(const Implementation& implementation) const {
  const DefaultFloatEnvironment environment;
  Plan plan = *this;
  if (&implementation == &reference_implementation) {
    plan.take_reference();
  } else if (!plan.choose({&implementation, 1}, false)) {
    return std::nullopt;
  }
  return plan;
}

bool Plan::choose(std::span<const Implementation> candidates, bool explains) {
  if (candidates.empty() || !is_available(candidates[0].isa) ||
      problem_.output().layout.element_count() == 0 || is_norm_gradient(problem_))
    return false;
  implementation_ = select_implementation(problem_, candidates, explains, schedule_);
  if (implementation_ == nullptr) return false;
  if (schedule_.tiling.scratch.bytes > scratch_bytes) LargeScratch::reserve();
  schedule_.run = run_tiles;
  schedule_.window_blocks = count_window_blocks(schedule_);
  if (schedule_.window_blocks > 1)
    schedule_.tiling.slicing_count = 0, schedule_.tiling.slice_count = 1;
  return true;
}

void Plan::record(Replay& replay) {
  const DefaultFloatEnvironment environment;
  replay.take_over(problem_, schedule_);
}

void Plan::take_reference() {
  const bool is_norm = is_norm_gradient(problem_);
  implementation_ = is_norm ? &norm_gradient_implementation : &reference_implementation;
  schedule_.items = 0;
  if (problem_.output().layout.element_count() != 0)
    (is_norm ? schedule_norm_gradient : schedule_reference)(problem_, schedule_);
}

void Plan::execute(const Buffers& buffers, const Threads& threads) const {
  if (schedule_.items == 0) return;
  check(buffers);
  Call call = {*this, buffers};
  // The threads go either to the tiles, or to each one's window in turn.
  const bool shares_windows = schedule_.window_blocks > 1 && schedule_.items % threads.count() != 0;
  call.buffers.threads = shares_windows ? threads : Threads(1, nullptr);
  execute_and_report(problem_, implementation_->name, [&] {
    parallel_for(job_of(call), shares_windows ? Threads(1, nullptr) : threads);
  });
}

void Plan::check(const Buffers& buffers) const {
  // The usual case, without the 40 ns that finding the extents takes.
  const bool is_plainly_good =
      problem_.post_ops.empty() && !is_norm_gradient(problem_) &&
      lie_apart(buffers.input, reach_.input, buffers.output, reach_.output) &&
      (!problem_.has_indices() ||
       (lie_apart(buffers.indices, reach_.indices, buffers.input, reach_.input) &&
        lie_apart(buffers.indices, reach_.indices, buffers.output, reach_.output)));
  if (schedule_.items != 0 && !is_plainly_good) check_buffers(problem_, buffers);
}

int64_t Plan::part_count() const { return count_parts(job_of({*this, {}})); }

void Plan::execute_part(const Buffers& buffers, int64_t part) const {
  if (schedule_.items == 0) return;
  check(buffers);
  const Call call = {*this, buffers};
  const Job job = job_of(call);
  execute_and_report(problem_, implementation_->name,
                     [&] { run_part(job, part, count_parts(job)); });
}

}  // namespace pool
