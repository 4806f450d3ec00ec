#include "api/onednn/primitive.hpp"

#include "api/onednn/reorder.hpp"
#include "api/onednn/verbose.hpp"
#include "api/onednn/verbose_format.hpp"
#include "common/error.hpp"
#include "cpu/ops/pooling.hpp"

namespace pool::onednn {
namespace {

const Memory& find_memory(std::span<const Argument> arguments, int role, const char* name) {
  const Memory* memory = nullptr;
  for (const Argument& argument : arguments) {
    if (argument.role != role || argument.memory == nullptr) continue;
    POOL_REQUIRE(memory == nullptr, "argument %d, %s, is given twice", role, name);
    memory = argument.memory;
  }
  POOL_REQUIRE(memory != nullptr, "argument %d, %s, is missing", role, name);
  return *memory;
}

// As in oneDNN, the bytes are read by the primitive's descriptor whatever the memory's own says:
// frameworks rely on that. So only a buffer that we allocated can be found too small.
template <class CountBytes>
void* find_data(std::span<const Argument> arguments, int role, const char* name,
                const CountBytes& reached) {
  const Memory& memory = find_memory(arguments, role, name);
  POOL_REQUIRE(!memory.is_allocated() || memory.allocated_bytes() >= reached(),
               "the buffer of argument %d, %s, is too small", role, name);
  return memory.data();
}

void* find_tensor(const Generation& generation, const MemoryDesc& desc,
                  std::span<const Argument> arguments, int role, const char* name) {
  return find_data(arguments, role, name, [&] { return reached_bytes(generation, desc); });
}

class PoolingTask final : public Task {
 public:
  PoolingTask(const Generation& generation, const PoolingDesc& desc, const Attributes* attributes,
              const Tensors* hint)
      : Task(generation, attributes, [&] { return choose_tensors(generation, desc, hint); }),
        desc_(desc),
        plan_(make_problem()) {
    plan_.record(replay_);
  }

  const char* kernel_name() const override { return plan_.implementation().name; }
  const PoolingDesc* pooling() const override { return &desc_; }

  std::shared_ptr<const Task> next() const override {
    const std::optional<Plan> plan = plan_.with_implementation(reference_implementation);
    if (!plan || &plan_.implementation() == &reference_implementation) return nullptr;
    auto task = std::make_shared<PoolingTask>(*this);
    task->plan_ = *plan;
    return task;
  }

  void execute(const Execution& execution, std::span<const Argument> arguments) const override {
    const auto data = [&](int role, const char* name) {
      return find_tensor(generation, tensor(role), arguments, role, name);
    };
    const auto planned = [&](int role, const char* name, Range bytes) {
      return find_data(arguments, role, name,
                       [&] { return static_cast<size_t>(size_of(bytes) == 0 ? 0 : bytes.end); });
    };
    const Problem& problem = plan_.problem();
    const auto& [input, output, indices] = plan_.reach();
    std::array<OperandBuffers, max_post_ops> operands;
    Buffers buffers{.operands = operands.data()};
    buffers.input = problem.is_forward()
                        ? planned(argument::source, "src", input)
                        : planned(argument::destination_gradient, "diff_dst", input);
    buffers.output = problem.is_forward() ? planned(argument::destination, "dst", output)
                                          : planned(argument::source_gradient, "diff_src", output);
    if (problem.has_indices())
      buffers.indices = planned(argument::workspace, "the workspace", indices);
    for (size_t step = 0; step < problem.post_ops.size(); ++step) {
      const Operation operation = problem.post_ops[step].operation;
      if (takes_operand(operation))
        operands[step].operand =
            data(operand_role(step, argument::source_1), "a post-op's operand");
      if (operation == Operation::select)
        operands[step].condition =
            data(operand_role(step, argument::source_2), "a post-op's condition");
    }
    execution.run(plan_, buffers);
  }

  std::string verbose_fields(std::span<const Argument> /*arguments*/) const override {
    return format_pooling(generation, desc_, tensors, attributes, kernel_name());
  }

 private:
  Problem make_problem() {
    choose_operand_layouts(attributes.post_ops, tensors.destination);
    return to_problem(generation, desc_, tensors, attributes);
  }

  PoolingDesc desc_;
  Replay replay_;
  Plan plan_;
};

class ReorderTask final : public Task {
 public:
  ReorderTask(const Generation& generation, const MemoryDesc& source, const MemoryDesc& destination,
              const Attributes* given)
      : Task(generation, given, [&] {
          return Tensors{source, destination, no_tensor};
        }) {
    const Reorder reorder = to_reorder(generation, source, destination, attributes);
    if (!has_runtime_sizes(source) && !has_runtime_sizes(destination)) plan_.emplace(reorder);
  }

  const char* kernel_name() const override {
    return plan_ ? plan_->kernel_name() : "libpool:any:reorder";
  }

  void execute(const Execution& execution, std::span<const Argument> arguments) const override {
    if (!plan_) return plan_and_execute(execution, arguments);
    run(execution, *plan_, tensors.source, tensors.destination, arguments);
  }

  std::string verbose_fields(std::span<const Argument> arguments) const override {
    const bool shows_actual = generation.verbose.shows_runtime_sizes && !arguments.empty();
    return format_reorder(
        generation, tensors, attributes, kernel_name(),
        shows_actual ? actual(arguments, argument::source, "src") : tensors.source);
  }

 private:
  // As in oneDNN, a tensor with run-time sizes or strides is read by its memory's descriptor.
  const MemoryDesc& actual(std::span<const Argument> arguments, int role, const char* name) const {
    if (!has_runtime_sizes(tensor(role))) return tensor(role);
    const MemoryDesc& given = find_memory(arguments, role, name).desc();
    POOL_REQUIRE(fills_in(given, tensor(role)),
                 "argument %d, %s, differs from the primitive's in type, rank or a fixed size",
                 role, name);
    return given;
  }

  // Out of line, so that other reorders do not pay for its stack frame.
  [[gnu::noinline]] void plan_and_execute(const Execution& execution,
                                          std::span<const Argument> arguments) const {
    const MemoryDesc& source = actual(arguments, argument::source, "src");
    const MemoryDesc& destination = actual(arguments, argument::destination, "dst");
    const ReorderPlan plan(to_reorder(generation, source, destination, attributes));
    run(execution, plan, source, destination, arguments);
  }

  void run(const Execution& execution, const ReorderPlan& plan, const MemoryDesc& source,
           const MemoryDesc& destination, std::span<const Argument> arguments) const {
    const Layout& layout = plan.reorder().source;
    const auto scales = [&](int key) {
      return values(attributes.scales, key, generation.scales_argument, layout, arguments,
                    "scales");
    };
    const auto zero_points = [&](int key) {
      return values(attributes.zero_points, key, generation.zero_points_argument, layout, arguments,
                    "zero points");
    };
    execution.run(
        plan, ReorderBuffers{
                  .source = find_tensor(generation, source, arguments, argument::source, "src"),
                  .destination =
                      find_tensor(generation, destination, arguments, argument::destination, "dst"),
                  .source_scales = scales(generation.source_scales_key),
                  .destination_scales = scales(argument::destination),
                  .source_zero_points = zero_points(argument::source),
                  .destination_zero_points = zero_points(argument::destination)});
  }

  template <class Value>
  const Value* values(const std::vector<Quantization<Value>>& entries, int key, int family,
                      const Layout& layout, std::span<const Argument> arguments,
                      const char* name) const {
    const Quantization<Value>* entry = find(entries, key);
    if (entry == nullptr) return nullptr;
    if (!entry->is_deferred) return entry->values.data();
    const Memory& memory = find_memory(arguments, family | key, name);
    const int64_t count = value_count(entry->mask, layout);
    POOL_REQUIRE(
        memory.desc().type == entry->type &&
            static_cast<int64_t>(reached_bytes(generation, memory.desc()) / sizeof(Value)) >= count,
        "argument %d holds too few %s, or another type than %s", family | key, name,
        generation.data_types[entry->type]);
    return static_cast<const Value*>(memory.data());
  }

  std::optional<ReorderPlan> plan_;  // empty if sizes or strides come with each execution
};

}  // namespace

const MemoryDesc& Task::tensor(int role) const {
  if (role == (is_forward() ? argument::source : argument::source_gradient)) return tensors.source;
  if (role == (is_forward() ? argument::destination : argument::destination_gradient))
    return tensors.destination;
  if (role == argument::workspace) return tensors.workspace;
  const std::vector<PostOpEntry>& entries = attributes.post_ops.entries;
  for (size_t step = 0; step < entries.size(); ++step) {
    if (role == operand_role(step, argument::source_1)) return entries[step].operand;
    if (role == operand_role(step, argument::source_2)) return entries[step].condition;
  }
  return no_tensor;
}

PrimitiveDesc create_pooling(const Generation& generation, const PoolingArguments& arguments,
                             int primitive_kind, const Attributes* attributes,
                             const PrimitiveDesc* hint) {
  PoolingDesc desc = describe_pooling(generation, arguments);
  desc.primitive_kind = primitive_kind;
  POOL_REQUIRE(hint == nullptr || desc.is_forward() || hint->task->pooling() != nullptr,
               "the hint is not pooling");
  return {std::make_shared<PoolingTask>(generation, desc, attributes,
                                        hint != nullptr ? &hint->task->tensors : nullptr)};
}

PrimitiveDesc create_reorder(const Generation& generation, const MemoryDesc& source,
                             const MemoryDesc& destination, const Attributes* attributes) {
  return {std::make_shared<ReorderTask>(generation, source, destination, attributes)};
}

Primitive::Primitive(const PrimitiveDesc& original) : desc(original) {
  const Task& task = *original.task;
  // The descriptor did all the work, so there is nothing to time.
  if (is_logged(task.generation, Event::creation, task.subject()))
    log_primitive(task.generation, Event::creation, task.verbose_fields({}), verbose_clock(), 0);
}

void Primitive::execute(const Stream& stream, std::span<const Argument> arguments) const {
  const Task& task = *desc.task;
  Execution execution{task.generation, stream, {}};
  if (is_logged(task.generation, Event::execution, task.subject()))
    execution.fields = task.verbose_fields(arguments);
  task.execute(execution, arguments);
}

}  // namespace pool::onednn
