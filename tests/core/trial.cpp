#include "core/trial.hpp"

#include <deque>

namespace pool::test {
namespace {

TensorData random_operand(const Operand& operand, Random& random, Flavour flavour) {
  TensorData data(operand.type, operand.layout, random);
  data.fill(random, flavour);
  return data;
}

// What the forward pass gives, at times with entries that name another element or none.
TensorData indices_for_backward(Problem problem, Random& random) {
  problem.direction = Direction::forward;
  TensorData indices(problem.indices.type, problem.indices.layout, random);
  const TensorData found = Trial(problem, random).run(reference_plan(problem)).indices;
  const bool is_damaged = random.one_in(4);
  for_each_position(indices.layout, [&](const Dims& position) {
    if (!is_damaged || !random.one_in(8)) {
      indices.set(position, found.at(position));
    } else if (random.one_in(2)) {
      indices.set(position, found.at(position) + random.between(-3, 30));
    }
  });
  return indices;
}

}  // namespace

Trial::Trial(const Problem& problem, Random& random)
    : problem(problem),
      input(problem.input().type, problem.input().layout, random),
      output(problem.output().type, problem.output().layout, random) {
  input.fill(random, random_flavour(random));
  if (problem.input().is_boolean) {
    const int64_t rarity = random.pick({2, 10, 200});
    const bool is_mostly_true = random.one_in(2);
    for_each_position(input.layout, [&](const Dims& position) {
      input.set(position, random.one_in(rarity) == is_mostly_true ? 0 : random.between(1, 255));
    });
  }
  if (problem.has_indices()) {
    indices = problem.is_forward()
                  ? TensorData(problem.indices.type, problem.indices.layout, random)
                  : indices_for_backward(problem, random);
  }
  for (const PostOp& post_op : problem.post_ops) {
    const Flavour flavour = random.pick({Flavour::ordinary, Flavour::ties, Flavour::spiked});
    operands.push_back(random_operand(post_op.operand, random, flavour));
    conditions.push_back(random_operand(post_op.condition, random, Flavour::ties));
  }
}

Outcome Trial::run(Placement placement, const std::function<void(const Buffers&)>& execute) const {
  std::deque<GuardedBuffer> inputs;
  const auto place_input = [&](const TensorData& tensor) -> void* {
    if (tensor.bytes.empty()) return nullptr;
    inputs.emplace_back(guarded_copy(tensor, placement)).make_read_only();
    return tensor.base_for(inputs.back().data());
  };
  std::vector<OperandBuffers> operand_buffers(operands.size());
  for (size_t step = 0; step < operands.size(); ++step) {
    operand_buffers[step] = {place_input(operands[step]), place_input(conditions[step])};
  }
  const GuardedBuffer output_buffer = guarded_copy(output, placement);
  const GuardedBuffer index_buffer = guarded_copy(indices, placement);
  if (!problem.is_forward()) index_buffer.make_read_only();
  execute({place_input(input), output.base_for(output_buffer.data()),
           problem.has_indices() ? indices.base_for(index_buffer.data()) : nullptr,
           operand_buffers.data()});

  Outcome outcome{
      output, indices,
      output_buffer.surroundings_are_intact() && index_buffer.surroundings_are_intact()};
  std::copy_n(output_buffer.data(), output_buffer.size(), outcome.output.bytes.data());
  std::copy_n(index_buffer.data(), index_buffer.size(), outcome.indices.bytes.data());
  return outcome;
}

Outcome Trial::run(const Plan& plan, Placement placement, int threads) const {
  return run(placement, [&](const Buffers& buffers) { plan.execute(buffers, threads); });
}

Plan reference_plan(const Problem& problem) {
  return Plan(problem).with_implementation(reference_implementation).value();
}

}  // namespace pool::test
